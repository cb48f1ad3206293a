"""Which option, radio and checkbox to take. None that destroys, or picks a record for a bulk action."""

from collections.abc import Sequence

from appwalker.forms.meanings import field_says
from appwalker.forms.slots import TICK, UNTICK, Slot, Values
from appwalker.records.surface import Option
from appwalker.text.danger import is_harmless_choice
from appwalker.text.phrases import plain
from appwalker.text.words import says
from appwalker.web.rows import picks_record

YES = frozenset({"true", "yes", "on", "1", "checked", "check"})


def options_of(slot: Slot, *, plain_only: bool = False) -> list[str]:
    """The labels that may be chosen, the best first. `plain_only` leaves out such as "Other" and "Admin"."""
    options = [
        option for option in slot.field.options if not option.disabled and not _is_prompt(slot, option)
    ]
    labels = [option.label for option in options if is_harmless_choice(option.label)]
    if len(labels) > 5 and all(label.isdigit() and len(label) == 4 for label in labels):
        # The first of a list of years makes a card expired or a person newborn.
        labels.insert(0, labels.pop(len(labels) // 2))
    return sorted(
        (label for label in labels if not (plain_only and _is_last_resort(label))), key=_is_last_resort
    )


def first_usable(options: list[Option]) -> str | None:
    """For a dropdown whose options show only once it is open. The leash has not seen them."""
    labels = [one.label for one in options if plain(one.label) and not one.disabled]
    labels = [one for one in labels if is_harmless_choice(one) and not says("option_prompt", one)]
    ranked = sorted(labels, key=lambda label: (says("create", label), _is_last_resort(label)))
    return next((label for label in ranked if not says("mail", label)), None)


def list_value(slot: Slot, taken: list[str | None]) -> Values:
    """For a select or a combobox. `taken` keeps "From" and "To" apart."""
    field = slot.field
    if slot.pinned is not None:
        named = (option.label for option in field.options if _names(slot.pinned, option.label, option.value))
        return {slot.index: next(named, slot.pinned)}
    if field.kind == "combobox":
        if slot.is_prefilled and not says("option_prompt", field.value):
            return {}
        if not field.options:
            return {slot.index: None}
    chosen = [option for option in field.options if option.selected and not _is_prompt(slot, option)]
    if chosen and all(is_harmless_choice(option.label) for option in chosen):
        return {}
    labels = options_of(slot)
    return {slot.index: next((label for label in labels if label not in taken), labels[0])} if labels else {}


def groups_of(slots: list[Slot]) -> list[list[Slot]]:
    """Radios and checkboxes, by their name."""
    groups: dict[tuple[str, str], list[Slot]] = {}
    for slot in slots:
        if slot.field.kind == "radio":
            groups.setdefault(("radio", slot.field.name or slot.control.section), []).append(slot)
        elif slot.field.kind == "checkbox":
            groups.setdefault(("checkbox", slot.field.name or str(slot.index)), []).append(slot)
    return list(groups.values())


def tickable(group: list[Slot], *, plain_only: bool = False, rows: bool = False) -> list[Slot]:
    """The members that may be ticked, the best first. `rows` admits those that pick a record."""
    free = [slot for slot in group if slot.pinned is None and slot.meaning != "trap"]
    free = [slot for slot in free if is_harmless_choice(slot.control.name or slot.field.name)]
    free = [slot for slot in free if rows or not _picks_row(slot)]
    free = [slot for slot in free if not (plain_only and _is_last_resort(slot.control.name))]
    return sorted(free, key=lambda slot: _is_last_resort(slot.control.name))


def group_values(group: list[Slot], given: Values) -> Values:
    if pinned := _pinned(group):
        return pinned
    free, is_radio = tickable(group), group[0].field.kind == "radio"
    if is_radio and any(slot.index in given for slot in group):
        return {}
    wanted = [
        slot for slot in free if not is_radio and (_is_required(slot) or field_says("consent", slot.control))
    ]
    if not wanted and (is_radio or len(group) > 1) and not any(slot.field.checked for slot in group):
        wanted = free[:1]
    return {slot.index: TICK for slot in wanted if not slot.field.checked}


def _pinned(group: list[Slot]) -> Values:
    """A pin says yes or no to one member, or names a member of the group."""
    pins = [(slot, slot.pinned) for slot in group if slot.pinned is not None]
    named = [slot for slot, pin in pins if _names(pin, slot.control.name, slot.field.value)]
    ticks = named or [slot for slot, pin in pins if pin.lower() in YES]
    if group[0].field.kind == "radio":
        return {slot.index: TICK for slot in ticks[:1]}
    return {slot.index: TICK if slot in ticks else UNTICK for slot, _ in pins}


def _names(pin: str, label: str, value: str) -> bool:
    return pin.strip().casefold() in (label.casefold(), value.casefold())


def _picks_row(slot: Slot) -> bool:
    is_asked_for = _is_required(slot) or field_says("consent", slot.control)
    return slot.field.kind == "checkbox" and not is_asked_for and picks_record(slot.control)


def _is_required(slot: Slot) -> bool:
    return slot.field.required or slot.control.name.rstrip().endswith("*")


def _is_last_resort(label: str) -> bool:
    return says("last_resort", label)


def _is_prompt(slot: Slot, option: Option) -> bool:
    """Such as "Choose one" or "---"."""
    label = plain(option.label)
    has_values = any(other.value for other in slot.field.options)
    is_first = option is slot.field.options[0]
    return not label or (has_values and not option.value) or (is_first and says("option_prompt", label))


def option_called(wanted: str, labels: Sequence[str]) -> str | None:
    """By its label, in any case and with any marks, or by words that only it has."""
    exact = [one for one in labels if one == wanted] or [one for one in labels if plain(one) == plain(wanted)]
    holding = [one for one in labels if f" {plain(wanted)} " in f" {plain(one)} "]
    return exact[0] if exact else holding[0] if len(holding) == 1 else None
