"""The values that a form is likeliest to accept."""

from collections.abc import Iterable

from appwalker.forms.choices import group_values, groups_of, list_value
from appwalker.forms.meanings import LISTS, MOMENTS, NUMBERS
from appwalker.forms.moments import moments_for
from appwalker.forms.numbers import numbers_for
from appwalker.forms.samples import sample_names
from appwalker.forms.slots import Slot, Values
from appwalker.forms.texts import texts_for


def valid_values(slots: list[Slot], given: Values | None = None) -> Values:
    """`given` values stay, and the fields that confirm or follow them agree with them."""
    values: Values = {}
    for group in groups_of(slots):
        values |= group_values(group, given or {})
    values |= given or {}
    for slot in slots:
        if slot.index in values:
            continue
        if slot.field.kind in LISTS:
            alike = (other for other in slots[: slot.index] if other.field.options == slot.field.options)
            values |= list_value(slot, [values.get(other.index) for other in alike])
        elif slot.is_typed or slot.field.kind == "file":
            values |= _typed_value(slot, slots, values)
    return values


def candidates(slot: Slot, start: str | None = None) -> Iterable[str]:
    """What may be typed in or uploaded, the best first. Never empty."""
    if slot.field.kind == "file":
        return sample_names(slot.field.accept, f"{slot.control.name} {slot.field.name} {slot.field.help}")
    if slot.meaning in MOMENTS:
        return moments_for(slot, start)
    if slot.meaning in NUMBERS or slot.rules.low is not None or slot.rules.high is not None:
        return numbers_for(slot, start)
    return texts_for(slot)


def start_of(slot: Slot, slots: list[Slot], values: Values) -> str | None:
    return None if slot.follows is None else values.get(slot.follows, slots[slot.follows].field.value)


def _typed_value(slot: Slot, slots: list[Slot], values: Values) -> Values:
    if slot.pinned is not None:
        return {slot.index: slot.pinned}
    if slot.repeats is not None and slot.repeats in values:
        return {slot.index: values[slot.repeats]}
    if slot.is_prefilled or slot.meaning == "trap":
        return {}
    if slot.repeats is not None and slots[slot.repeats].is_prefilled:
        return {} if slot.meaning == "password" else {slot.index: slots[slot.repeats].field.value}
    # No voucher that is made up is valid, and a wrong one would stop the rest of the form.
    if slot.meaning == "voucher" and not slot.field.required and sum(other.is_typed for other in slots) > 1:
        return {}
    if _narrows_a_list(slot, slots):
        return {}
    return {slot.index: next(iter(candidates(slot, start_of(slot, slots, values))))}


def _narrows_a_list(slot: Slot, slots: list[Slot]) -> bool:
    """Such a box is not sent, and what is typed into it hides the options of the list after it."""
    is_helper = slot.meaning == "search" and not (slot.field.name or slot.field.required)
    following = slots[slot.index + 1 : slot.index + 2]
    return is_helper and any(one.field.kind == "select" and one.field.multiple for one in following)
