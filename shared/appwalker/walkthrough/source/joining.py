"""Finds the source of a live form, and of each of its fields."""

import re
from collections.abc import Callable, Iterator
from typing import Literal

from appwalker.forms.meanings import TOGGLES
from appwalker.forms.rules import number_in
from appwalker.records.surface import Control, FormField, Observation
from appwalker.text.phrases import plain
from appwalker.walkthrough.source.meaning import gist, renamed
from appwalker.walkthrough.source.names import is_tail, key_of, segments
from appwalker.walkthrough.source.records import (
    JoinedField,
    JoinedForm,
    Rule,
    RuleKind,
    SourceAnalysis,
    SourceField,
    SourceForm,
)
from appwalker.walkthrough.source.terms import TRUE, all_of, field, unknown

Match = Literal["name", "id", "label", "placeholder"]
_NOT_FILLED = frozenset({"submit", "button", "image", "reset", "hidden"})


def join(analysis: SourceAnalysis, page: Observation, form_key: str) -> JoinedForm:
    """A source form is taken only if it explains half of the live fields, or a third near the entry file."""
    groups = _groups(page.fields_of(form_key))
    best: tuple[SourceForm | None, dict[int, tuple[SourceField, Match]]] = (None, {})
    best_score = 0.0
    for form in analysis.forms:
        pairs = _pairs(form, groups)
        if (score := _score(form, pairs, len(groups))) > best_score:
            best, best_score = (form, pairs), score
    source, pairs = best
    if source:
        source = _among_neighbours(source, analysis.forms, groups, form_key)
        pairs = _pairs(source, groups)
    fields: dict[str, JoinedField] = {}
    for index, group in enumerate(groups):
        joined = _joined(group, *pairs[index]) if index in pairs else _joined(group, None, "")
        name = joined.name if joined.name not in fields else f"{joined.name} ({index + 1})"
        fields[name] = joined.model_copy(update={"name": name})
    found = {id(known) for known, _ in pairs.values()}
    elsewhere = [known for known in source.fields if id(known) not in found] if source else []
    return JoinedForm(form_key=form_key, source=source, fields=list(fields.values()), elsewhere=elsewhere)


def field_of(control: Control) -> FormField:
    return control.field or FormField(kind="text")


def _groups(controls: list[Control]) -> list[list[Control]]:
    groups: dict[object, list[Control]] = {}
    for index, control in enumerate(controls):
        live = field_of(control)
        if live.kind in _NOT_FILLED or live.readonly or control.disabled or not control.visible:
            continue
        shared = live.name or (f" {control.section}" if live.kind == "radio" else "")
        key = (live.kind, shared) if live.kind in TOGGLES and shared else index
        groups.setdefault(key, []).append(control)
    return list(groups.values())


def _among_neighbours(
    chosen: SourceForm, forms: list[SourceForm], groups: list[list[Control]], form_key: str
) -> SourceForm:
    """Of forms in one file that the page does not tell apart, only the rules that all have are sure."""

    def fit(form: SourceForm) -> tuple[int, bool, int, int]:
        pairs = _pairs(form, groups)
        signs = sum(_signs(known, groups[index][0]) for index, (known, _) in pairs.items())
        return len(pairs), form.name in re.findall(r"#([\w-]+)", form_key), signs, -len(form.fields)

    def stated(form: SourceForm) -> set[tuple[int, str]]:
        return {(at, gist(rule)) for at, (known, _) in _pairs(form, groups).items() for rule in known.rules}

    others = [form for form in forms if form.file == chosen.file and form.line != chosen.line]
    if not others:
        return chosen
    # The entry file tells apart components, but not the forms within one.
    fits = [(fit(form), form) for form in (chosen, *others) if form.distance == chosen.distance]
    most = max(found for found, _ in fits)
    first, *twins = (form for found, form in fits if found == most)
    twins = [twin for twin in twins if twin.line != first.line]
    if not twins:
        return first
    sure, first = set.intersection(*map(stated, twins)), first.model_copy(deep=True)
    for at, (known, _) in _pairs(first, groups).items():
        for rule in known.rules:
            if rule.kind != "unknown" and rule.origin != "markup" and (at, gist(rule)) not in sure:
                doubt = unknown("the page shows this one of the file's forms")
                rule.when = all_of([doubt, rule.when or TRUE])
    return first


def _signs(known: SourceField, control: Control) -> int:
    live = field_of(control)
    worded = _same_words(known.label, control.name) + _same_words(known.placeholder, live.placeholder)
    return _same_name(known.id, live.id) + worded


def _score(form: SourceForm, pairs: dict[int, tuple[SourceField, Match]], live_count: int) -> float:
    if not pairs or len(pairs) / live_count < (0.5 if form.distance is None else 0.33):
        return 0
    found = {id(known) for known, _ in pairs.values()}
    ruled = [known for known in form.fields if known.rules]
    return (
        6 * len(pairs) / live_count
        + len(found) / len(form.fields)
        + sum(id(known) in found for known in ruled) / max(len(ruled), 1)
        + (0 if form.distance is None else 1.5 + 0.5 / (1 + form.distance))
        + sum(bool(known.label or known.placeholder or known.type) for known, _ in pairs.values()) / 100
    )


def _pairs(form: SourceForm, groups: list[list[Control]]) -> dict[int, tuple[SourceField, Match]]:
    pairs: dict[int, tuple[SourceField, Match]] = {}
    taken: set[int] = set()
    for match, fits in _WAYS:
        for index, group in enumerate(groups):
            free = (known for known in form.fields if id(known) not in taken or "*" in known.name)
            if index not in pairs and (known := next((k for k in free if fits(k, group[0])), None)):
                pairs[index] = (known, match)
                taken.add(id(known))
    return pairs


def _same_name(a: str, b: str) -> bool:
    return bool(key_of(a)) and key_of(a) == key_of(b)


def _same_words(a: str, b: str) -> bool:
    first, second = (plain(re.sub(r"\(.*\)", "", text)).replace(" ", "") for text in (a, b))
    return bool(first) and first == second


def _same_options(known: SourceField, control: Control) -> bool:
    return any(_same_words(option.label, control.name) for option in known.options)


_WAYS: tuple[tuple[Match, Callable[[SourceField, Control], bool]], ...] = (
    ("name", lambda known, live: bool(known.name) and known.name == field_of(live).name),
    ("name", lambda known, live: _same_name(known.name, field_of(live).name)),
    ("id", lambda known, live: _same_name(known.id or known.name, field_of(live).id)),
    ("label", lambda known, live: _same_words(known.label, live.name)),
    ("placeholder", lambda known, live: _same_words(known.placeholder, field_of(live).placeholder)),
    ("name", lambda known, live: is_tail(known.name, field_of(live).name or field_of(live).id)),
    ("label", lambda known, live: _same_words(known.name.rpartition(".")[2], live.name)),
    ("label", lambda known, live: field_of(live).kind == "radio" and _same_options(known, live)),
)


def _joined(group: list[Control], source: SourceField | None, match: Match | Literal[""]) -> JoinedField:
    control, live = group[0], field_of(group[0])
    indexes = [part for part in segments(live.name or live.id) if part.isdigit()]

    def placed(name: str) -> str:
        for index in indexes:
            name = name.replace("*", index, 1)
        return name

    name = placed(source.title) if source else live.name or live.id or control.name or live.kind
    rules = [renamed(rule, lambda other: field(placed(other))) for rule in source.rules] if source else []
    if live.kind == "checkbox" and len(group) == 1:
        rules = [
            rule.model_copy(update={"kind": "checked"}) if rule.kind == "required" else rule for rule in rules
        ]
    shown = list(_page_rules(group))
    # An attribute that did not reach the page was in another branch, or only decorates a component.
    in_force = {(rule.kind, rule.argument) for rule in shown}
    rules = [rule for rule in rules if rule.origin != "markup" or (rule.kind, rule.argument) in in_force]
    stated = {(rule.kind, rule.argument) for rule in rules if not rule.when}
    rules += [rule for rule in shown if (rule.kind, rule.argument) not in stated]
    label = control.name if len(group) == 1 else source.label if source else ""
    return JoinedField(
        name=name, label=label or name, controls=group, source=source, matched_by=match, rules=rules
    )


def _page_rules(group: list[Control]) -> Iterator[Rule]:
    live = field_of(group[0])
    if any(field_of(control).required for control in group):
        is_box = live.kind == "checkbox" and len(group) == 1
        yield Rule(kind="checked" if is_box else "required", origin="page")
    yield from (rule.model_copy(update={"origin": "page"}) for rule in attribute_rules(live))


def attribute_rules(live: FormField) -> Iterator[Rule]:
    """What a browser enforces on a value that is not empty."""
    is_number = live.kind in ("number", "range")
    is_ordered = is_number or live.kind in ("date", "datetime-local", "month", "week", "time")
    step, base = number_in(live.step), number_in(live.min) or number_in(live.value) or 0
    arguments: dict[RuleKind, object] = {
        "format": live.kind in ("email", "url") and not live.multiple and live.kind,
        "min_length": not is_ordered and live.min_length,
        "max_length": not is_ordered and live.max_length,
        "pattern": not is_ordered and live.pattern and f"^(?:{live.pattern})$",
        "min": is_ordered and live.min,
        "max": is_ordered and live.max,
        "step": is_number and step and step > 0 and not float(base) % float(step) and live.step,
    }
    for kind, argument in arguments.items():
        if argument:
            yield Rule(kind=kind, argument=str(argument), flags="u" * (kind == "pattern"), skips_empty=True)
