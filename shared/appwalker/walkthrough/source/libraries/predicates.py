"""Turns the conditions under which code complains into rules, of a plain kind where one fits."""

import math
from collections.abc import Iterator

from appwalker.text.words import says
from appwalker.walkthrough.source.files.syntax import SourcePosition
from appwalker.walkthrough.source.js_regex import compiled
from appwalker.walkthrough.source.operations import as_text
from appwalker.walkthrough.source.records import Rule, RuleKind, Term
from appwalker.walkthrough.source.script.calls import call
from appwalker.walkthrough.source.script.complaints import Convention, failures
from appwalker.walkthrough.source.script.interpreter import ErrorReport, Interpreter
from appwalker.walkthrough.source.script.symbols import Function, Value, literal
from appwalker.walkthrough.source.terms import (
    NOTHING,
    TRUE,
    all_of,
    applied,
    conjuncts,
    field,
    fields_in,
    negated,
    parts_of,
    unknown,
    unknown_in,
)

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "===": "===", "==": "=="}
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_BOUNDS: dict[str, RuleKind] = {">=": "min", "<=": "max", ">": "above", "<": "below"}


def complaints_of(
    interpreter: Interpreter,
    check: Value,
    arguments: list[Value],
    convention: Convention | None,
    place: SourcePosition,
    this: Value | None = None,
) -> list[ErrorReport]:
    """With no `convention` the result does not count, as for `superRefine`."""
    with interpreter.watching() as noticed:
        result = call(interpreter, check, arguments, this)
    if convention is None:
        unread = ErrorReport((unknown("a function"),), "", place)
        return noticed.complaints if isinstance(check, Function) and noticed.complaints else [unread]
    return [ErrorReport(conditions, message, place) for conditions, message in failures(result, convention)]


def rules_from(complaints: list[ErrorReport], origin: str, owner: str = "") -> Iterator[tuple[str, Rule]]:
    """Each rule with its field: the one complained of, or else the `owner`, or else one that is tested."""
    for complaint in complaints:
        conditions = _own_conditions(complaint, complaints)
        last = next((c for c in reversed(conditions) if fields_in(c)), conditions[-1] if conditions else None)
        if last is None:
            continue
        named = fields_in(last)
        repeats = (name for name in named if says("second_entry", name.lower()))
        name = complaint.about or owner or next(repeats, named[-1] if named else "")
        guards = [part for condition in conditions if condition is not last for part in conjuncts(condition)]
        sides = conjuncts(last) or [TRUE]
        tested = [side for side in sides if name in fields_in(side) and not _is_filled(side, name)]
        tested = tested or sides[-1:]
        guards += [side for side in sides if side not in tested]
        either = tested[0] if len(tested) == 1 else all_of(tested)
        for test in conjuncts(negated(either)):
            if _is_not_null(test):
                continue
            own = fields_in(test)
            about = own[0] if len(own) == 1 and name in named and not (complaint.about or owner) else name
            rule = rule_for(test, about, guards)
            place = {"file": complaint.place.file, "line": complaint.place.line}
            yield about, rule.model_copy(update={"message": complaint.message, "origin": origin, **place})


def _own_conditions(complaint: ErrorReport, everything: list[ErrorReport]) -> list[Term]:
    """Without the `else` of another complaint: where that one applies, the value is refused anyway."""
    own = [condition for condition in complaint.conditions if condition != TRUE]
    excused = []
    for other in everything[:200]:
        if other is not complaint and other.conditions:
            excused.append(negated(all_of(other.conditions)))
            if all(condition in own for condition in other.conditions[:-1]):
                excused.append(negated(other.conditions[-1]))
    return [condition for condition in own[:-1] if condition not in excused] + own[-1:]


def rule_for(test: Term, name: str, guards: list[Term]) -> Rule:
    if what := unknown_in(test) or _bad_regex(test):
        return Rule(kind="unknown", argument=what)
    rule = _plain(test, name) or Rule(kind="condition", test=test)
    rest = [guard for guard in guards if not _is_filled(guard, name)]
    return rule.model_copy(update={"when": all_of(rest) if rest else None, "skips_empty": rest != guards})


def _bad_regex(test: Term) -> str:
    sources = (part.terms for part in parts_of(test) if part.op == "regex")
    is_bad = any(compiled(str(source.value), str(flags.value)) is None for source, flags in sources)
    return "a regular expression that is malformed or too large" if is_bad else ""


def _is_own(term: Term, name: str) -> bool:
    """The field's value, perhaps tidied."""
    if term.op in ("||", "??"):
        return literal(term.terms[1]) == "" and _is_own(term.terms[0], name)
    return _is_own(term.terms[0], name) if term.op in ("trim", "String", "toString") else term == field(name)


def _is_not_null(term: Term) -> bool:
    """An empty text passes this, so it does not make a field required."""
    compared = term.terms[0].terms if term.op == "!" and term.terms[0].op in ("===", "==") else []
    return NOTHING in compared and any(side.op == "field" for side in compared)


def _is_filled(term: Term, name: str) -> bool:
    if term.op == "!" and term.terms[0].op in ("===", "=="):
        value, empty = term.terms[0].terms
        return _is_own(value, name) and empty.op == "value" and empty.value in ("", None)
    return _is_own(term.terms[0] if term.op == "length" else term, name)


def _plain(test: Term, name: str) -> Rule | None:
    is_denied = test.op == "!"
    core = test.terms[0] if is_denied else test
    op, terms = core.op, core.terms
    if _is_filled(test, name):
        is_trimmed = any(part.op == "trim" for part in parts_of(test))
        return Rule(kind="required", subject=applied("trim", field(name)) if is_trimmed else None)
    if op in ("test", "match") and not is_denied:
        pattern, value = terms if op == "test" else terms[::-1]
        if pattern.op == "regex" and fields_in(value) == [name]:
            source, flags = (str(part.value) for part in pattern.terms)
            return Rule(kind="pattern", argument=source, flags=flags, subject=_subject(value, name))
    if op == "includes" and terms[0].op == "list" and all(item.op == "value" for item in terms[0].terms):
        choices = [as_text(item.value) for item in terms[0].terms]
        kind: RuleKind = "none_of" if is_denied else "one_of"
        return Rule(kind=kind, choices=choices, subject=_subject(terms[1], name))
    if op not in _MIRRORED:
        return None
    value, other = terms
    if name not in fields_in(value):
        op, value, other = _MIRRORED[op], other, value
    if op in _OPPOSITE:
        return _bound(_OPPOSITE[op] if is_denied else op, value, other, name)
    if value == field(name) and other.op == "field":
        return Rule(kind="differs" if is_denied else "equals", other=str(other.value))
    is_ticked = value == field(name) and other == TRUE and not is_denied
    return Rule(kind="checked") if is_ticked else None


def _bound(op: str, value: Term, other: Term, name: str) -> Rule | None:
    limit = literal(other)
    if not isinstance(limit, float) or not math.isfinite(limit):
        return None
    if value.op == "length" and _is_own(value.terms[0], name):
        size = as_text(limit + {">": 1, "<": -1}.get(op, 0))
        kind: RuleKind = "min_length" if ">" in op else "max_length"
        return Rule(kind=kind, argument=size, subject=_subject(value.terms[0], name))
    if _is_own(value.terms[0] if value.op in ("Number", "parseInt", "parseFloat") else value, name):
        return Rule(kind=_BOUNDS[op], argument=as_text(limit), subject=_subject(value, name))
    return None


def _subject(value: Term, name: str) -> Term | None:
    return None if value == field(name) else value
