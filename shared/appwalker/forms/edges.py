"""Packs the oddities of a form's fields into a few sets of values."""

from appwalker.forms.choices import groups_of, options_of, tickable
from appwalker.forms.oddities import Oddity, oddities_of, other_values
from appwalker.forms.slots import TICK, Slot, Values
from appwalker.forms.valid import start_of, valid_values

MIN_SETS = 4
MAX_SETS = 14

_FIRST_KINDS = (
    "zero",
    "leap day",
    "decimal",
    "negative",
    "long",
    "emoji",
    "same",
    "reversed",
    "blank",
    "large",
)
"""Doubtful kinds, by how often they find a bug. Those that come first get the sets that there are."""


def edge_sets(slots: list[Slot]) -> list[Values]:
    """Values that an app should accept share sets. A doubtful one gets its own, as far as there is room."""
    valid = valid_values(slots)
    free = [slot for slot in slots if _may_vary(slot)]
    if all(slot.field.kind == "range" for slot in free):
        return []
    found = {
        slot.index: oddities_of(slot, valid.get(slot.index) or slot.field.value, start_of(slot, slots, valid))
        for slot in free
    }
    changes = _shared_sets(found)
    optional = [slot for slot in free if not slot.field.required and not slot.is_prefilled]
    if optional:
        changes.append({slot.index: "" for slot in optional})
    if choices := _other_choices(slots, valid):
        changes.append(choices)
    changes += _doubtful_sets(found, MAX_SETS - len(changes))
    # Many forms check in a script what is required, so that emptying all at once shows only that check.
    for slot in optional[::-1][: MAX_SETS - len(changes)]:
        changes.append({slot.index: ""})
    sets = _distinct(slots, changes, valid)
    if len(sets) < MIN_SETS:
        others = {slot.index: other_values(slot, MIN_SETS * 2) for slot in free}
        sets = _distinct(slots, changes + _doubtful_sets(others, MAX_SETS), valid)[:MIN_SETS]
    return sets[:MIN_SETS] if _is_login(slots) else sets


def _is_login(slots: list[Slot]) -> bool:
    """Many failed logins may lock the walk out."""
    typed = [slot for slot in slots if slot.is_typed]
    return len(typed) <= 2 and sum(slot.field.kind == "password" for slot in typed) == 1


def _may_vary(slot: Slot) -> bool:
    is_fixed = slot.pinned is not None or slot.repeats is not None or slot.holds_document
    is_secret = slot.field.kind == "password" and slot.is_prefilled
    is_exempt = slot.meaning == "trap" or slot.field.kind == "color"
    return slot.is_typed and not (is_fixed or is_secret or is_exempt)


def _distinct(slots: list[Slot], changes: list[Values], valid: Values) -> list[Values]:
    sets = [valid]
    for change in changes:
        if (values := valid_values(slots, change)) not in sets:
            sets.append(values)
    return sets[1:]


def _shared_sets(found: dict[int, list[Oddity]]) -> list[Values]:
    sets: list[Values] = []
    for index, oddities in found.items():
        for position, oddity in enumerate(oddity for oddity in oddities if not oddity.doubtful):
            if position == len(sets):
                sets.append({})
            sets[position][index] = oddity.value
    return sets


def _doubtful_sets(found: dict[int, list[Oddity]], room: int) -> list[Values]:
    """Short of room, fields share a set by kind, since an app tends to take or reject a kind everywhere."""
    by_kind: dict[str, list[tuple[int, str]]] = {kind: [] for kind in _FIRST_KINDS}
    for index, oddities in found.items():
        for position, oddity in enumerate(oddities):
            if oddity.doubtful:
                kind = f"other {position}" if oddity.kind == "other" else oddity.kind
                by_kind.setdefault(kind, []).append((index, oddity.value))
    kinds = [(kind, members) for kind, members in by_kind.items() if members][:room]
    spare = room - sum(kind in _FIRST_KINDS for kind, _ in kinds)
    sets: list[Values] = []
    for _, members in kinds:
        parts = 1 + min(spare, len(members) - 1)
        spare -= parts - 1
        sets += [dict(members[part::parts]) for part in range(parts)]
    return sets[:room]


def _other_choices(slots: list[Slot], valid: Values) -> Values:
    """The far end of each list and group, and the optional checkboxes."""
    changes: Values = {}
    for slot in slots:
        is_free_select = slot.field.kind == "select" and slot.pinned is None
        if is_free_select and (labels := options_of(slot, plain_only=True)):
            changes[slot.index] = labels[-1]
    for group in groups_of(slots):
        free = tickable(group, plain_only=True)
        if free and not free[-1].field.checked and all(slot.pinned is None for slot in group):
            changes[free[-1].index] = TICK
    return {index: value for index, value in changes.items() if valid.get(index) != value}
