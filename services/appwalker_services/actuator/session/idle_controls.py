"""Tells a control with nothing to do from a dead one: the tab that is shown, "Previous" on the first page."""

from appwalker.records.surface import Control, Observation
from appwalker.text.words import says
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.after_action import Capture
from appwalker_services.actuator.session.session import Session

MAX_NEIGHBOURS = 2
_SAME_LINE_PX = 6


def may_be_idle(acted: Acted) -> bool:
    """Whether a click was heard, and changed nothing."""
    evidence, control, reach = acted.evidence, acted.evidence.control, acted.evidence.reach
    is_clicked = acted.result == "done" and acted.step.action_type == "click"
    if not (is_clicked and control and reach) or evidence.errors:
        return False
    heard = reach.listener == "own" or (reach.listener == "delegated" and not control.placeholder)
    return heard and not (evidence.effects or control.selected or control.field or control.href)


def works_after_a_neighbour(session: Session, acted: Acted, page: Observation) -> bool:
    for neighbour in neighbours(page, acted.step.selector):
        moved = session.act(neighbour.step("click"), Capture.PAGE)
        if not session.surface.driver.is_fit or moved.evidence.new_document:
            return False
        if moved.page and moved.page.dialog != page.dialog:
            return False
        if moved.result == "done" and moved.evidence.effects:
            again = session.act(acted.step, Capture.PAGE)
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

    near = [page.controls[i] for i in (at + 1, at - 1, at + 2, at - 2) if 0 <= i < len(page.controls)]
    return [other for other in near if belongs(other)][:MAX_NEIGHBOURS]
