"""Changes the values that a page has rejected, by what it says about them."""

import re
from dataclasses import replace

from appwalker.forms import moments, numbers
from appwalker.forms.choices import groups_of, options_of, tickable
from appwalker.forms.meanings import LISTS, MOMENTS, NUMBERS, PROGRAMS, TOGGLES, field_says, meaning_in
from appwalker.forms.messages import is_taken, kind_asked_for, limits_value, read_rules
from appwalker.forms.rules import TOKEN, Rules, number_in
from appwalker.forms.samples import endings_in, sample_names
from appwalker.forms.slots import TICK, Slot, Values
from appwalker.forms.texts import ADDRESSES, bend, shaped_like
from appwalker.forms.valid import candidates, start_of, valid_values
from appwalker.text.phrases import plain
from appwalker.text.words import says

_TELLING = frozenset(
    {"email", "password", "username", "phone", "url", "postcode", "date", "birth", "card", "slug"}
)
"""Meanings by which a message can name a field whose label is another."""


def corrected(slots: list[Slot], tried: Values, alerts: list[str], attempt: int) -> Values:
    """All values, with those mended that the page objects to."""
    said = {slot.index: [slot.field.complaint] if slot.field.complaint else [] for slot in slots}
    rejected = {index for index, messages in said.items() if messages}
    for alert in alerts:
        named = named_by(alert, slots)
        for slot in named or _suspects(alert, slots):
            said[slot.index].append(alert)
            # Alerts include standing advice, so only a plain refusal condemns a value that keeps the rules.
            if is_taken(alert) or (says("invalid", alert) and (named or len(slots) == 1)):
                rejected.add(slot.index)
    for slot in slots:
        # Django, for one, puts what is wrong with a password at the field that repeats it.
        objections = [one for one in said[slot.index] if not (says("differs", one) or says("missing", one))]
        if slot.repeats is not None and objections and not said[slot.repeats]:
            said[slot.repeats] = objections
            rejected |= {slot.repeats} if slot.index in rejected else set()
    values = dict(tried)
    for slot in slots:
        if slot.pinned is not None or slot.field.kind in TOGGLES:
            continue
        start = start_of(slot, slots, values)
        if slot.repeats is not None and slot.repeats in values:
            values[slot.index] = values[slot.repeats]
        elif said[slot.index]:
            values |= _mended(slot, said[slot.index], values, start, slot.index in rejected, attempt)
        elif slot.index in tried and start != start_of(slot, slots, tried):
            values[slot.index] = next(iter(candidates(slot, start)))
    # Beside a list of actions, ticked rows are what the action is done to.
    rows = not any(slot.field.kind in LISTS for slot in slots)
    for group in groups_of(slots):
        messages = [text for slot in group for text in said[slot.index]]
        values = _with_tick(group, values, messages, rejected, rows=rows)
    if values != tried or rejected:
        # A choice may have brought up fields that were not there before.
        values = valid_values(slots, values)
    return values


def named_by(alert: str, slots: list[Slot]) -> list[Slot]:
    words = f" {plain(alert)} "

    def mention(slot: Slot) -> int:
        names = (plain(re.sub(r"\(.*\)", "", slot.control.name)), plain(slot.field.name))
        found = (name for name in names if f" {name} " in words or (not name.isascii() and name in words))
        return max(map(len, found), default=0)

    longest = max(map(mention, slots), default=0)
    if longest > 1:
        return [slot for slot in slots if mention(slot) == longest]
    if beside := [slot for slot in slots if alert in slot.field.help]:
        return beside
    if says("consent", alert):
        return [one for one in slots if one.field.kind == "checkbox" and field_says("consent", one.control)]
    meaning = "email" if re.search(r"@[\w-]+\.\w", alert) else meaning_in(alert)
    return [slot for slot in slots if slot.meaning == meaning and meaning in _TELLING]


def _suspects(alert: str, slots: list[Slot]) -> list[Slot]:
    """The fields that a message may be about, if it names none."""
    typed = [slot for slot in slots if slot.is_typed and slot.repeats is None]
    if says("asks_for_choice", alert):
        return [one for one in slots if not (one.is_typed or one.is_prefilled) or one.field.kind in TOGGLES]
    if "password" in plain(alert).split():
        return []
    if len(typed) == 1:
        return typed
    rules = read_rules(alert, Rules(), numeric=False)
    if rules.tense or rules.date_format or rules.earliest or rules.latest:
        meanings = [{"date"}, {"birth"}]
    elif is_taken(alert):
        meanings = [{"username", "email", "slug", "name", "title", "code"}]
    elif rules.needs or rules.min_length or rules.example or rules.alphabet or rules.prefix:
        secret = [] if rules.example or rules.alphabet or rules.prefix else [{"password"}, {"prose"}]
        meanings = [*secret, {"code"}, {"text"}, {"username"}]
    else:
        meanings = [set(NUMBERS)]
    return next(filter(None, ([slot for slot in typed if slot.meaning in some] for some in meanings)), [])


def _mended(
    slot: Slot, said: list[str], values: Values, start: str | None, rejected: bool, attempt: int
) -> Values:
    text = " ".join(said)
    present = values.get(slot.index) or (slot.field.value if slot.is_prefilled else "")
    if slot.field.kind in LISTS:
        is_unset = slot.index not in values and says("missing", text)
        labels = options_of(slot) if rejected or is_unset else []
        return {slot.index: _after(present, labels)} if labels else {}
    if slot.field.kind == "file":
        names = sample_names(endings_in(text) or slot.field.accept, text)
        return {slot.index: _after(present, names)} if rejected or present not in names else {}
    if slot.meaning == "trap" or (slot.holds_document and slot.index not in values):
        return {}
    if rejected and slot.meaning in ("text", "title", "code", "name") and (kind := kind_asked_for(text)):
        slot, present = replace(slot, meaning=meaning_in(kind)), ""
    rules = slot.rules
    for message in said:
        rules = read_rules(message, rules, numeric=slot.meaning in NUMBERS or limits_value(message))
    field = slot.field.model_copy(update={"complaint": text})
    slot = replace(slot, rules=rules, field=field)
    if not present or slot.meaning in PROGRAMS:
        return {slot.index: next(iter(candidates(slot, start)))} if rejected or says("missing", text) else {}
    value = _by_rules(slot, present, start)
    if value == present and rejected:
        value = _by_guess(slot, present, text, start, attempt)
    return {slot.index: value} if value != present else {}


def _by_rules(slot: Slot, present: str, start: str | None) -> str:
    """The value changed as little as may be, so that it still keeps the rules of earlier messages."""
    rules = slot.rules
    if slot.meaning in MOMENTS:
        if moments.keeps_rules(slot, present):
            return present
        options = [*candidates(slot, start), present]
        return next((text for text in options if moments.keeps_rules(slot, text)), options[0])
    number = number_in(present)
    if slot.meaning in NUMBERS or rules.low is not None or rules.high is not None:
        value = "" if number is None else numbers.written(numbers.nearest(number, rules))
        if number is not None and rules.allows_number(number):
            value = present
        is_shaped = not rules.example or number_in(rules.example) is not None
        if is_shaped:
            return value if value and rules.allows_text(value) else next(iter(candidates(slot, start)))
    if rules.example and slot.meaning not in ADDRESSES | {"password"}:
        value = shaped_like(rules.example, slot.seed)
        return present if _shape(value) == _shape(present) else value
    if rules.allows_text(present) and not (rules.example and slot.meaning == "phone"):
        return present
    if rules.alphabet not in ("", "digits") and len(present) <= rules.max_length:
        # An earlier message may have asked for this length.
        slot = replace(slot, rules=replace(rules, min_length=max(rules.min_length, len(present))))
    value = bend(slot, present)
    keeps_token = TOKEN in value or TOKEN not in present
    is_sound = rules.allows_text(value) and keeps_token and slot.meaning != "phone"
    return value if is_sound else next(iter(candidates(slot)))


def _shape(text: str) -> str:
    return re.sub(r"\d", "0", re.sub("[A-Z]", "A", text))


def _by_guess(slot: Slot, present: str, said: str, start: str | None, attempt: int) -> str:
    """For a value that keeps every rule that is known, and is rejected all the same."""
    is_text = slot.meaning not in NUMBERS | MOMENTS | ADDRESSES
    guesses = []
    if is_taken(said):
        if is_text and TOKEN not in present:
            guesses.append(present + TOKEN)
        if slot.meaning not in MOMENTS | ADDRESSES:
            guesses.append(re.sub(r"\d(?=\D*$)", lambda digit: str((int(digit[0]) + 3) % 10), present))
        guesses.append(next(iter(candidates(replace(slot, seed=f"{slot.seed} {attempt}"), start))))
    elif is_text and says("too_short", said):
        guesses.append(replace(slot.rules, min_length=len(present) * 2 + 4).bend(present))
    elif is_text and says("too_long", said):
        guesses += [TOKEN if len(present) > len(TOKEN) else "", present[: len(present) // 2].strip()]
    elif slot.meaning == "voucher" and not slot.field.required:
        return present
    fitting = (guess for guess in guesses if guess and guess != present and slot.rules.allows_text(guess))
    return next(fitting, None) or _after(present, list(candidates(slot, start)))


def _after(present: str, options: list[str]) -> str:
    """The next of the options, or the present one if it is the last."""
    if present not in options:
        return options[0]
    return options[min(options.index(present) + 1, len(options) - 1)]


def _with_tick(
    group: list[Slot], values: Values, said: list[str], rejected: set[int], *, rows: bool
) -> Values:
    is_rejected = any(slot.index in rejected for slot in group)
    if not (is_rejected or any(says("missing", text) for text in said)) or any(
        slot.pinned is not None for slot in group
    ):
        return values
    ticked = [slot for slot in group if values.get(slot.index) == TICK or slot.field.checked]
    free = [slot for slot in tickable(group, plain_only=not is_rejected, rows=rows) if slot not in ticked]
    wants_more = is_rejected or any(says("asks_for_several", text) for text in said)
    if not free or (ticked and not wants_more):
        return values
    if group[0].field.kind == "radio":
        free = [slot for slot in free if not ticked or slot.index > ticked[-1].index] or free
        values = {at: value for at, value in values.items() if all(slot.index != at for slot in group)}
    return values | {free[0].index: TICK}
