"""Chooses, from a page, the controls whose use may give an idle one something to do."""

from collections.abc import Iterable

from appwalker.forms.meanings import LISTS, TOGGLES
from appwalker.records.base import Box
from appwalker.records.surface import Control, Observation
from appwalker.text.words import says

MAX_SIBLINGS = 3
MAX_OTHERS = 3
MAX_FIELDS = 12
MAX_TELLING_FIELDS = 2
_BESIDE_PX = 40


def siblings_of(control: Control, page: Observation) -> list[Control]:
    """The nearest of its own kind, in the same element or the same list. One that adds data comes last."""

    def is_sibling(other: Control) -> bool:
        shares_parent = bool(control.parent) and control.parent == other.parent
        shares_list = bool(control.pattern) and control.pattern == other.pattern
        return other.tag == control.tag and (shares_parent or shares_list) and not other.href

    siblings = [other for other in _by_nearness(control, page) if is_sibling(other)]
    return sorted(siblings[:MAX_SIBLINGS], key=may_add)


def others_of(control: Control, page: Observation) -> list[Control]:
    """One of each other kind: first what is beside it, then a list's item, which leads away from a crumb."""
    siblings = siblings_of(control, page)
    kinds = {one.shape: one for one in reversed(_by_nearness(control, page)) if one not in siblings}
    others = [one for one in _by_nearness(control, page) if kinds.get(one.shape) is one and not may_add(one)]
    buttons = [one for one in others if not one.href]
    beside = [one for one in buttons if _is_beside(control.box, one.box)][:2]
    items = [one for one in others if one.pattern and not one.in_menu and not one.region][:2]
    return _distinct([*beside, *items, *buttons])[:MAX_OTHERS]


def fields_of(control: Control, page: Observation) -> list[Control]:
    """Those of its form, or else the one beside it. None where there are too many to fill on the side."""
    fields = page.fields_of(control.form)
    beside = (one for one in page.controls if one.field and _is_beside(control.box, one.box))
    return [] if len(fields) > MAX_FIELDS else fields or list(beside)[:1]


def needs_only_text(control: Control, page: Observation) -> bool:
    """A tick, a list or another button in its form may set a value that it waits for, such as a rating.
    In a longer form, a silent handler is likelier to refuse one value than to be broken."""
    form = [one for one in page.controls if control.form and one.form == control.form]
    fields = [one.field for one in form if one.field]
    is_text = len(fields) <= MAX_TELLING_FIELDS and all(field.kind not in TOGGLES | LISTS for field in fields)
    return is_text and all(
        one.field or one.selector == control.selector or says("dismiss", one.name) for one in form
    )


def may_add(control: Control) -> bool:
    return control.submits or says("create", control.name)


def _by_nearness(control: Control, page: Observation) -> list[Control]:
    """The others that can be clicked, by how far from it they stand in the document."""
    controls = [one for one in page.controls if one.frames == control.frames]
    at = next((index for index, one in enumerate(controls) if one.selector == control.selector), None)
    if at is None:
        return []
    order = sorted(range(len(controls)), key=lambda index: (abs(index - at), -index))
    return [controls[index] for index in order[1:] if _is_usable(controls[index])]


def _is_usable(control: Control) -> bool:
    is_free = not (control.field or control.disabled or control.obscured) and "click" in control.gestures
    return is_free and not says("save", control.name) and not says("cancel", control.name)


def _is_beside(one: Box | None, other: Box | None) -> bool:
    if one is None or other is None:
        return False
    across = max(one.x - other.x - other.width, other.x - one.x - one.width)
    down = max(one.y - other.y - other.height, other.y - one.y - one.height)
    return max(across, down) <= _BESIDE_PX


def _distinct(controls: Iterable[Control]) -> list[Control]:
    return list({one.selector: one for one in controls}.values())
