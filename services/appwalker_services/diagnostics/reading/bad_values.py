"""The rules that any owner would expect a form's fields to keep, and the values that break them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from typing import Literal

from appwalker.forms.meanings import LISTS, NUMBERS
from appwalker.forms.moments import moment_in, written
from appwalker.forms.numbers import nearest
from appwalker.forms.numbers import written as written_number
from appwalker.forms.rules import number_in
from appwalker.forms.slots import PinnedValues, Slot, slots_of
from appwalker.records.config import WalkConfig
from appwalker.records.step import Step
from appwalker.records.surface import Control
from appwalker.text.days import day_at, with_days
from appwalker.text.masking import UNIQUE
from appwalker.text.phrases import plain
from appwalker.text.words import says, words

BrokenRule = Literal[
    "blank", "mail", "link", "phone", "date", "order", "negative", "past", "elapsed", "future"
]
"""`elapsed` is an earlier hour of today."""

NEGATIVE = "-37"
"""Unlike the numbers that a page shows anyway."""
YEARS_AHEAD = 60
_EARLY_HOURS = ("00:15", "00:45")
_LABEL_WORDS = 6
_SHORTEST_PHONE = 5
_CLOCK = re.compile(r"(?<![\d:])(\d{1,2})(?::(\d\d)(?::\d\d)? ?([ap])?| ?([ap])(?=\.?m\b))", re.IGNORECASE)


@dataclass(frozen=True)
class BadValue:
    rule: BrokenRule
    fills: list[Step]
    """Each takes the place of its field's valid value."""
    label: str


class FormRules:
    """`typed` are the steps that gave the fields valid values, and `about` the names of the form."""

    def __init__(
        self,
        fields: Sequence[Control],
        typed: Sequence[Step],
        about: Sequence[str],
        config: WalkConfig,
        now: datetime,
    ) -> None:
        slots = slots_of(list(fields), None, PinnedValues(config.values), config.seed, now.date())
        repeated = {slot.repeats for slot in slots}
        self._slots = [
            slot
            for slot in slots
            if slot.pinned is None and slot.repeats is None and slot.index not in repeated
            if slot.control.widget not in ("slider", "rating") and not slot.holds_document
        ]
        self._typed: Mapping[str | None, str] = {one.selector: one.value or "" for one in typed}
        self._clicked = [one.target_label or "" for one in typed if not one.is_input]
        self._about, self._now = about, now
        self._dates = [slot for slot in self._slots if slot.meaning in ("date", "birth") and slot.is_typed]
        self._times = [slot for slot in self._slots if self._is_time(slot)]

    def of_formats(self, *, browser_checks: bool) -> Iterator[BadValue]:
        """With `browser_checks`, it leaves out what a field's type or limit keeps from being sent."""
        plain_ones = [slot for slot in self._slots if slot.is_typed and not slot.control.widget]
        for slot in plain_ones:
            field, name = slot.field, _words_of(slot)
            is_guarded = browser_checks and bool(field.pattern or field.kind in ("email", "url"))
            if is_guarded or says("alternative", name):
                continue
            if slot.meaning == "email" and field.kind in ("email", "text"):
                yield _bad("mail", (slot, f"ann.{UNIQUE}.example.com"))
            elif slot.meaning == "url" and field.kind in ("url", "text") and says("web_address", name):
                yield _bad("link", (slot, f"no link {UNIQUE}"))
            elif slot.meaning == "phone" and field.kind in ("tel", "text"):
                yield _bad("phone", (slot, "abc 12"))
            elif slot in self._dates and field.kind == "text":
                form = (slot.rules.date_format or "%Y-%m-%d").replace("%m", "13").replace("%d", "45")
                yield _bad("date", (slot, self._now.strftime(form)))
        for slot in filter(self._is_never_negative, plain_ones):
            if not (browser_checks and (slot.native.low is not None or slot.field.pattern)):
                yield _bad("negative", (slot, NEGATIVE))

    def of_order(self, *, in_other_years: bool = False) -> Iterator[BadValue]:
        """`in_other_years` gives dates so long ago that their years alone show them on a page."""
        for start, end in _pairs(self._dates):
            is_behind = self._tense_of(start) == "past"
            days = (-31 * 365, -33 * 365) if in_other_years else (-14, -16) if is_behind else (30, 28)
            if not in_other_years and start.field.kind in ("month", "week"):
                days = (days[0] + 35, days[1]) if days[0] > 0 else (days[0], days[1] - 35)
            yield _bad("order", (start, self._dated(start, days[0])), (end, self._dated(end, days[1])))
        for start, end in _pairs(self._times) if len(self._dates) < 2 else ():
            if any(says("overnight", text) for text in (*self._about, _words_of(start), _words_of(end))):
                continue
            first, second = (self._typed.get(slot.control.selector, "") for slot in (start, end))
            if start.is_typed and end.is_typed:
                yield _bad("order", (start, "15:00"), (end, "11:00"))
            elif (one := clock_in(first)) and (other := clock_in(second)) and one < other:
                yield _bad("order", (start, second), (end, first))
        numbers = [slot for slot in self._slots if slot.meaning in NUMBERS and slot.is_typed]
        for low, high in pairwise(numbers):
            if _are_bounds(low, high) and (usual := number_in(self._typed.get(low.control.selector, ""))):
                above = written_number(nearest(usual + 5, low.native))
                yield _bad("order", (low, above), (high, written_number(usual)))

    def of_tense(self) -> Iterator[BadValue]:
        for slot in self._dates:
            period = next((pair for pair in _pairs(self._dates) if slot in pair), (slot,))
            tense = self._tense_of(slot)
            if tense == "past":
                first = 35 if slot.control.widget == "calendar" else YEARS_AHEAD * 365
                later = ((one, self._dated(one, first + 2 * at)) for at, one in enumerate(period))
                yield _bad("future", *later, named=slot)
            elif tense == "future":
                days = ((-70, -35) if slot.field.kind == "month" else (-16, -14))[-len(period) :]
                earlier = ((one, self._dated(one, at)) for one, at in zip(period, days, strict=True))
                yield _bad("past", *earlier, named=slot)
                yield from self._of_today(slot) if len(period) == 1 else ()

    def of_blanks(self, *, names_record: bool) -> Iterator[BadValue]:
        """With `names_record`, a name or a title is needed even in a form that marks no field as such."""
        texts = [
            slot
            for slot in self._slots
            if slot.field.kind in ("text", "textarea") and not (slot.control.widget or slot.is_prefilled)
            if slot.meaning in ("title", "name", "person", "first_name", "company", "text", "prose")
            if slot.control.selector in self._typed
            and not says("optional", f"{_words_of(slot)} {slot.field.help}")
        ]
        needed = [slot for slot in texts if is_required(slot.control)]
        if names_record and not any(is_required(slot.control) for slot in self._slots):
            needed = [
                slot for slot in texts[:1] if slot.meaning not in ("text", "prose") or len(self._slots) == 1
            ]
        yield from (_bad("blank", (slot, "   ")) for slot in needed)

    def _of_today(self, day: Slot) -> Iterator[BadValue]:
        today, clocks = self._dated(day, 0), next(_pairs(self._times), self._times[:1])
        if not today.startswith(day_at(0)):
            return
        if day.field.kind == "datetime-local":
            yield _bad("elapsed", (day, f"{day_at(0)}T{_EARLY_HOURS[0]}"))
        elif clocks and all(slot.is_typed for slot in clocks):
            yield _bad("elapsed", (day, today), *zip(clocks, _EARLY_HOURS, strict=False))
        else:
            chosen = [*(self._typed.get(slot.control.selector, "") for slot in clocks), *self._clicked]
            if (at := next(filter(None, map(clock_in, chosen)), None)) and at < self._now.time():
                yield _bad("elapsed", (day, today))

    def _tense_of(self, slot: Slot) -> Literal["past", "future", ""]:
        """Where its date must lie."""
        name = _words_of(slot)
        if slot.meaning == "birth":
            return "past"
        if says("lies_behind", name):
            return "" if says("foresees", name) else "past"
        if any(says("logs_past", text) for text in self._about):
            return ""
        if says("lies_ahead", name):
            return "future"
        if words("plain_moment").strip_from(plain(label_of(slot.control))):
            return ""
        if self._is_about("career") and says("range_start", name):
            return "past"
        if self._is_about("reports"):
            return "" if self._is_about("foresees") else "past"
        return "future" if self._is_about("books") else ""

    def _is_about(self, meaning: str) -> bool:
        return any(says(meaning, text) for text in self._about)

    def _is_time(self, slot: Slot) -> bool:
        if slot.field.kind in LISTS:
            return clock_in(self._typed.get(slot.control.selector, "")) is not None
        return slot.meaning == "time" and slot.is_typed

    def _is_never_negative(self, slot: Slot) -> bool:
        texts = (_words_of(slot), slot.field.help, slot.field.placeholder)
        if any(_allows_a_sign(text) or re.search(r"(?<!\w)-\d", text) for text in texts):
            return False
        is_plain_amount = plain(label_of(slot.control)).startswith("amount") or slot.meaning == "count"
        if (slot.native.low or 0) < 0 or (is_plain_amount and any(map(_allows_a_sign, self._about))):
            return False
        return slot.meaning in NUMBERS and says("never_negative", texts[0])

    def _dated(self, slot: Slot, days: int) -> str:
        """A day that is far off, or that the field does not take in ISO form, is written out."""
        moment = datetime.combine(self._now.date() + timedelta(days=days), time(10))
        text = written(slot, moment)
        return text.replace(moment.date().isoformat(), day_at(days)) if abs(days) < 365 else text


def still_breaks(rule: str, held: Sequence[tuple[Control, str]], now: datetime) -> bool:
    """`held` is what the fields ended up with: a mask, a picker or a script may have corrected them."""
    texts = [text for _, text in held]
    if rule == "blank":
        return not texts[0].strip()
    if rule == "mail":
        return bool(texts[0]) and "@" not in texts[0]
    if rule == "link":
        return " " in texts[0].strip()
    if rule == "phone":
        return 0 < len(re.findall(r"\d", texts[0])) < _SHORTEST_PHONE
    if rule == "negative":
        return (number_in(texts[0]) or 0) < 0
    moments = [_moment_of(control, text, now.date()) for control, text in held]
    if rule == "date":
        return moments[0] is None and "13" in texts[0]
    known = [one for one in moments if one]
    if len(known) < len(held):
        low, high = (number_in(text) for text in (texts[0], texts[-1]))
        return rule == "order" and low is not None and high is not None and high < low
    if rule == "order":
        return known[-1] < known[0]
    if rule == "elapsed":
        return known[0].date() == now.date()
    return known[-1].date() < now.date() if rule == "past" else known[0].date() > now.date()


def clock_in(text: str) -> time | None:
    """The first time of day, as in "9:30 AM - 10:00 AM"."""
    if not (found := _CLOCK.search(text)):
        return None
    hour, minute, half = int(found[1]), int(found[2] or 0), (found[3] or found[4] or "").lower()
    hour = hour % 12 + 12 * (half == "p") if half else hour
    return time(hour, minute) if hour < 24 and minute < 60 else None


def label_of(control: Control) -> str:
    """A field with no label of its own is named for its placeholder, and the words beside it say more."""
    field = control.field
    if field is None:
        return control.name
    beside = field.help if len(field.help.split()) <= _LABEL_WORDS else ""
    own = "" if control.name == field.placeholder else control.name
    return own or beside or control.name or field.name or field.id


def is_required(control: Control) -> bool:
    label = label_of(control)
    return bool(control.field and control.field.required) or "*" in label or says("mandatory", label)


def _allows_a_sign(text: str) -> bool:
    return says("may_be_negative", text) or says("signed", text)


def _words_of(slot: Slot) -> str:
    return f"{label_of(slot.control)} {slot.field.name} {slot.field.id}"


def _bad(rule: BrokenRule, *values: tuple[Slot, str], named: Slot | None = None) -> BadValue:
    fills = [slot.control.step("fill" if slot.is_typed else "select", value) for slot, value in values]
    marked = [step.model_copy(update={"breaks": rule}) for step in fills]
    return BadValue(rule, marked, label_of((named or values[0][0]).control))


def _pairs(slots: Sequence[Slot]) -> Iterator[tuple[Slot, Slot]]:
    for start, end in pairwise(slots):
        first, second = _words_of(start), _words_of(end)
        begins = says("range_start", first) or says("period_start", first)
        ends = says("range_end", second) or says("period_end", second)
        is_alike = start.field.kind == end.field.kind and not start.field.multiple
        if begins and ends and is_alike and not says("range_start", second):
            yield start, end


def _are_bounds(low: Slot, high: Slot) -> bool:
    first, second = plain(label_of(low.control)), plain(label_of(high.control))
    is_one_measure = words("lower_bound").strip_from(first) == words("upper_bound").strip_from(second)
    return is_one_measure and says("lower_bound", first) and says("upper_bound", second)


def _moment_of(control: Control, text: str, today: date) -> datetime | None:
    slots = slots_of([control], None, PinnedValues({}), 0, today)
    text = with_days(text, today)
    if not re.search(r"\d{4}", text) and (clock := clock_in(text)):
        return datetime.combine(today, clock)
    return moment_in(slots[0], text[:10] if control.widget == "calendar" else text) if slots else None
