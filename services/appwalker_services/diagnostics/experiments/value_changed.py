"""A value comes back as it was typed, even where it is zero, negative, accented or a date far from UTC.

The control is the ordinary value that exploration gave the same field: only a field that gave that back
is tried.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal

from appwalker.checks import Context, Evidence, Inconclusive, Proposal, Sighting, Step, Traits
from appwalker.forms.meanings import field_says, meaning_of
from appwalker.forms.rules import number_in
from appwalker.records.evidence import RecordStage
from appwalker.records.surface import Control
from appwalker.text.masking import UNIQUE, UNIQUE_TOKEN, mask
from appwalker.text.phrases import plain
from appwalker.views.steps import UNIQUE_IN_WORDS
from appwalker.web.own_rows import selector_of_own
from appwalker_services.diagnostics.actions import action_of, brief
from appwalker_services.diagnostics.reading.bad_values import label_of
from appwalker_services.diagnostics.reading.days import day_in, day_typed
from appwalker_services.diagnostics.reading.fields import folded, held_in, lone_number, same_field
from appwalker_services.diagnostics.reading.read_page import ReadPage
from appwalker_services.diagnostics.reading.sent_form import FormEntry, SentForm
from appwalker_services.diagnostics.reading.stages import (
    FILLED,
    lies_before,
    on_to,
    read_at,
    record_kind,
    sending,
    tagged,
    unread,
    view_of,
)

WRITES = True

WEST, EAST = "America/Los_Angeles", "Asia/Tokyo"
_ACCENTED = "Zoë Ñúñez"
_SECOND_LINE = "A second line."
_STAGES: tuple[RecordStage, ...] = ("listed", "opened", "form")
_KINDS = {
    "zero": "zero",
    "decimal": "a decimal",
    "negative": "a negative number",
    "accents": "a text with accents",
    "lines": "a text of two lines",
    "day": "a date",
}
_Values = dict[FormEntry, Step]


def propose(evidence: Evidence, context: Context) -> Iterator[Proposal]:
    form = SentForm.of(evidence)
    if not form or context.config.fuzz == "off" or form.is_login or form.is_edit:
        return
    if not (last := next((one for one in reversed(_STAGES) if view_of(form, one)), None)):
        return
    stages = [one for one in _STAGES if lies_before(form, one, last)]
    pages = {stage: page for stage in stages if (page := view_of(form, stage))}
    pinned = context.config.values.values()
    fills = [one for one in form.entries if one.step.action_type == "fill" and one.step.value not in pinned]
    read = [one for one in fills if _comes_back(one, form, pages)]
    days = {one: tagged(one.step, "day") for one in read if day_typed(one.step.value or "")}
    # An app may refuse any one of these, so what is likely to be refused is kept apart.
    rounds = [
        ("zero", _zeros(read), ""),
        ("west", days | _decimals(read), WEST * bool(days)),
        ("east", days | _negatives(read), EAST * bool(days)),
    ]
    rounds = [one for one in rounds if one[1]]
    # Text that stays in the page's memory meets no encoding.
    if texts := _texts(read) if form.submit.wrote else {}:
        name, values, zone = rounds.pop(0) if rounds else ("text", {}, "")
        rounds.insert(0, (name, values | texts, zone))
    for name, values, zone in rounds:
        steps = on_to(sending(form.filling(values), form.submit), form, *stages)
        moving = [Step(action_type="time_zone", value=zone, page_url=steps[0].page_url)] if zone else []
        # An app encodes all of its text in one way, so text alone is not worth a run for each form.
        kinds = ", ".join(sorted({step.tags[-1] for step in values.values()}))
        subject = kinds if name == "text" else f"{record_kind(form)}: {name}"
        yield Proposal(subject=subject, path=form.path, steps=[*unread(moving), *steps])


def judge(run: Sequence[Evidence], context: Context) -> Iterator[Sighting | Proposal]:
    last, filled = ReadPage(run[-1]), read_at(run, FILLED)
    if not filled or not last.has(last.content.unique):
        raise Inconclusive("the record was not found again")
    pages = {stage: page for stage in _STAGES if (page := read_at(run, stage))}
    zone = next((step.value or "" for step in map(action_of, run) if step.action_type == "time_zone"), "")
    seen: dict[str, Sighting] = {}
    for one in run:
        step, control = action_of(one), one.control
        kind = next((tag for tag in step.tags if tag in _KINDS), "")
        # A mask or a limit may have changed it as it was typed, in plain sight.
        if not (kind and control) or kind in seen or not _went_in(kind, step, filled):
            continue
        for stage, page in reversed(pages.items()):
            if wrong := _wrong_on(page, stage, kind, step, control):
                if page.evidence is not run[-1]:  # a test asserts after its last step
                    steps = [action_of(done) for done in run[: run.index(page.evidence) + 1]]
                    yield Proposal(subject=f"{kind} where {stage}", path=[], steps=steps)
                else:
                    seen[kind] = _sighting(kind, step, control, zone, *wrong)
                break
    yield from seen.values()


def _comes_back(entry: FormEntry, form: SentForm, pages: dict[RecordStage, ReadPage]) -> bool:
    typed = form.after.value_of(entry.step)
    if (page := pages.get("form")) and (field := same_field(entry.control, page)):
        held = held_in(field, page)
        number = number_in(typed)
        return folded(typed) in folded(held) if number is None else number == lone_number(held)
    texts = [_text_of(page, stage) for stage, page in pages.items() if stage != "form"]
    if day := day_typed(typed):
        return any(day_in(text, day) for text in texts)
    if number_in(typed) is not None:
        cells = (_cell_of(entry.control, page) for page in pages.values())
        return any(cell and lone_number(cell[1]) == number_in(typed) for cell in cells)
    return UNIQUE in (entry.step.value or "") and any(folded(typed) in folded(text) for text in texts)


def _numbers(entries: Sequence[FormEntry]) -> list[tuple[FormEntry, Decimal, str]]:
    """With their ordinary values and meanings."""
    found = ((one, number_in(one.step.value or ""), meaning_of(one.control, one.field)) for one in entries)
    counted = ("number", "count", "measure", "latitude", "longitude")
    plain_fields = (one for one in found if one[2] in counted and not one[0].control.widget)
    return [(entry, number, meaning) for entry, number, meaning in plain_fields if number]


def _allows(entry: FormEntry, number: Decimal) -> bool:
    low, high = number_in(entry.field.min), number_in(entry.field.max)
    step = number_in(entry.field.step) or (Decimal(1) if entry.field.kind == "number" else None)
    is_on_step = entry.field.step == "any" or not step or not (number - (low or 0)) % step
    return is_on_step and (low is None or low <= number) and (high is None or number <= high)


def _typing(entry: FormEntry, kind: str, value: object) -> Step:
    return tagged(entry.step.model_copy(update={"value": str(value)}), kind)


def _zeros(entries: Sequence[FormEntry]) -> _Values:
    """A price of nothing is often refused, and would keep a count of none from being tried."""
    fit = [(entry, meaning) for entry, _, meaning in _numbers(entries) if _allows(entry, Decimal(0))]
    counts = [entry for entry, meaning in fit if meaning != "measure"]
    return {entry: _typing(entry, "zero", 0) for entry in counts or [entry for entry, _ in fit]}


def _decimals(entries: Sequence[FormEntry]) -> _Values:
    halves = ((entry, int(number) + Decimal("0.5"), meaning) for entry, number, meaning in _numbers(entries))
    return {
        entry: _typing(entry, "decimal", half)
        for entry, half, meaning in halves
        if _allows(entry, half) and (entry.field.kind == "number" or meaning == "measure")
    }


def _negatives(entries: Sequence[FormEntry]) -> _Values:
    return {
        entry: _typing(entry, "negative", -abs(number))
        for entry, number, _ in _numbers(entries)
        if _allows(entry, -abs(number)) and (entry.field.min or field_says("may_be_negative", entry.control))
    }


def _texts(entries: Sequence[FormEntry]) -> _Values:
    values = {}
    for entry in entries:
        field, value = entry.field, entry.step.value or ""
        has_room = len(value) + len(_SECOND_LINE) < (field.max_length or 200)
        if " " not in value or field.pattern or not has_room or entry.control.widget:
            continue
        if field.kind == "textarea" and meaning_of(entry.control, field) == "prose":
            values[entry] = _typing(entry, "lines", f"{value}\n{_SECOND_LINE}")
        elif field.kind == "text" and UNIQUE in value:
            values[entry] = _typing(entry, "accents", f"{_ACCENTED} {UNIQUE}")
    return values


def _went_in(kind: str, step: Step, filled: ReadPage) -> bool:
    held = filled.content.values.get(step.selector or "")
    return kind == "day" or held is None or folded(held) == folded(filled.value_of(step))


def _text_of(page: ReadPage, stage: RecordStage) -> str:
    return " | ".join(
        [cell for row in page.own_rows[:1] for cell in row.cells] if stage == "listed" else page.cells
    )


def _cell_of(control: Control, page: ReadPage) -> tuple[str, str] | None:
    """The selector and the text of the record's cell in the column that is named like the field."""
    for row in page.own_rows[:1]:
        names = [plain(one) for one in row.columns]
        if len(names) == len(row.cells) and plain(control.name) in filter(None, names):
            index = names.index(plain(control.name))
            return f"{selector_of_own(row)} > :nth-child({index + 1})", row.cells[index]
    return None


def _wrong_on(
    page: ReadPage, stage: RecordStage, kind: str, step: Step, control: Control
) -> tuple[str, str, Traits, str | None, dict[str, str]] | None:
    """Where it came back wrong and as what, and what a test asserts of it."""
    typed, value = page.value_of(step), step.value or ""
    if stage == "form":
        if not (field := same_field(control, page)) or not _differs(
            kind, typed, held := held_in(field, page)
        ):
            return None
        return "its edit form", held, Traits(export="value_held"), field.selector, {"value": value}
    place, text = "its row" if stage == "listed" else "its page", _text_of(page, stage)
    row = selector_of_own(page.own_rows[0]) if stage == "listed" and page.own_rows else None
    if kind == "day" and (day := day_typed(typed)):
        other = _next_day_in(text, day)
        return (place, other, Traits(export="text_absent"), row, {"text": other}) if other else None
    if kind == "accents":
        own = [cell for cell in text.split(" | ") if cell.endswith(page.content.unique)]
        is_wrong = own and folded(typed) not in folded(text) and any(" " in cell for cell in own)
        return (place, own[0], Traits(export="text_shown"), row, {"text": value}) if is_wrong else None
    # A list may round a number, or say "Free" for zero. It may not leave it out.
    if kind == "zero" and (cell := _cell_of(control, page)) and not cell[1]:
        return place, "", Traits(export="text_shown"), cell[0], {"text": "0"}
    return None


def _differs(kind: str, typed: str, held: str) -> bool:
    if kind == "day":
        day = day_typed(typed)
        return bool(day and _next_day_in(held, day))
    if kind == "lines":
        return folded(_SECOND_LINE) not in map(folded, re.split(r"\n|<br ?/?>|</?p>", held))
    return folded(typed) not in folded(held) if kind == "accents" else lone_number(held) != number_in(typed)


def _next_day_in(text: str, day: date) -> str:
    """The day before or after, as the text has it in place of this one."""
    beside = (day_in(text, day + timedelta(days=shift)) for shift in (-1, 1))
    return "" if day_in(text, day) else next(filter(None, beside), "")


def _sighting(
    kind: str,
    step: Step,
    control: Control,
    zone: str,
    place: str,
    shown: str,
    traits: Traits,
    selector: str | None,
    facts: dict[str, str],
) -> Sighting:
    label = brief(label_of(control) or "a field", 60)
    typed = (step.value or "").replace(UNIQUE, UNIQUE_IN_WORDS).replace("\n", "⏎")
    back = f'as "{brief(UNIQUE_TOKEN.sub(UNIQUE_IN_WORDS, shown), 120)}"' if shown else "blank"
    where = f" in the time zone {zone}" if kind == "day" else ""
    outcome = "as another day" if kind == "day" else "changed" if shown else "blank"
    return Sighting(
        category="wrong_behaviour",
        severity="major",
        message=f'Value changed: {_KINDS[kind]} that is saved in "{label}"{where} comes back {outcome}',
        cause=mask(f"{kind} {label}"),
        per_route=True,
        expected=f'"{typed}" comes back in {place}: the app took it, and an ordinary value does come back.',
        actual=f"In {place}, it comes back {back}.",
        selector=selector,
        facts=facts,
        traits=traits,
    )
