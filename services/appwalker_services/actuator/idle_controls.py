"""Tells a control with nothing to do from a dead one: the tab that is shown, "Previous" on the first page."""

from appwalker.leash.labels import says
from appwalker.records.surface import Control, Observation
from appwalker_services.actuator.aftermath import Care
from appwalker_services.actuator.surface import Acted
from appwalker_services.actuator.visitor import Visitor

MAX_NEIGHBOURS = 2
_SAME_LINE_PX = 6


def may_be_idle(acted: Acted) -> bool:
    """Whether a click was heard, and changed nothing."""
    evidence, control, reach = acted.evidence, acted.evidence.control, acted.evidence.reach
    if (
        acted.result != "done"
        or acted.step.action_type != "click"
        or evidence.errors
        or not (control and reach)
    ):
        return False
    heard = reach.listener == "own" or (reach.listener == "delegated" and not control.placeholder)
    return heard and not (evidence.effects or control.selected or control.field or control.href)


def works_after_a_neighbour(visitor: Visitor, acted: Acted, page: Observation) -> bool:
    for neighbour in neighbours(page, acted.step.selector):
        moved = visitor.act(neighbour.step("click"), Care.ARRIVE)
        if not visitor.surface.context.is_fit or moved.evidence.new_document:
            return False
        if moved.page and moved.page.dialog != page.dialog:
            return False
        if moved.result == "done" and moved.evidence.effects:
            again = visitor.act(acted.step, Care.ARRIVE)
            if again.result != "done" or set(again.evidence.effects) - {"focus"}:
                return again.result == "done"
    return False


def neighbours(page: Observation, selector: str | None) -> list[Control]:
    """The nearest buttons of the same menu or line. None that adds data, and none of another record."""
    at = next((index for index, one in enumerate(page.controls) if one.selector == selector), None)
    if at is None:
        return []
    own = page.controls[at]

    def belongs(other: Control) -> bool:
        in_line = bool(own.box and other.box and abs(own.box.y - other.box.y) <= _SAME_LINE_PX)
        in_menu = own.in_menu and bool(own.pattern) and own.pattern == other.pattern
        is_plain = not (other.href or other.field or other.submits or other.disabled or other.obscured)
        return (in_line or in_menu) and is_plain and other.tag == own.tag and not says("create", other.name)

    near = (
        page.controls[index] for index in (at + 1, at - 1, at + 2, at - 2) if 0 <= index < len(page.controls)
    )
    return [other for other in near if belongs(other)][:MAX_NEIGHBOURS]
