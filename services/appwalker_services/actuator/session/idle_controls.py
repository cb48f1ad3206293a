"""Tells a control with nothing to do from a dead one: moves the state it could act on, and clicks again."""

import contextlib
from collections.abc import Callable

from appwalker.forms import Filler
from appwalker.records.evidence import Evidence, Moved, SecondTry
from appwalker.records.step import Step
from appwalker.records.surface import Control, Observation
from appwalker.text.words import says
from appwalker_services.actuator.driver import DriverError
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.after_action import Capture
from appwalker_services.actuator.session.idle_moves import (
    fields_of,
    may_add,
    needs_only_text,
    others_of,
    siblings_of,
)
from appwalker_services.actuator.session.session import Session

_WEAKEST_FIRST: tuple[Moved | None, ...] = (None, "sibling", "fields", "choice")


def may_be_idle(acted: Acted) -> bool:
    """Whether a click may have been handled, and changed nothing."""
    evidence, control = acted.evidence, acted.evidence.control
    if not (acted.result == "done" and acted.step.action_type == "click" and control and evidence.reach):
        return False
    if evidence.errors or evidence.held or evidence.hung or evidence.crashed or evidence.had_effect:
        return False
    return (
        evidence.may_be_handled
        and evidence.reach.invites == "click"
        and not (control.selected or control.field)
    )


def try_again(session: Session, acted: Acted, has_room: Callable[[int], bool] = bool) -> SecondTry:
    """For a click that `may_be_idle`. It leaves the page in any state. `has_room` grants so many inputs."""
    assert acted.evidence.control
    tries = _Tries(session, acted, acted.evidence.control, has_room)
    with contextlib.suppress(DriverError):
        tries.run()
    return tries.result


class _Tries:
    def __init__(
        self, session: Session, acted: Acted, control: Control, has_room: Callable[[int], bool]
    ) -> None:
        self._session = session
        self._has_room = has_room
        self._surface = session.surface
        self._first = acted
        self._control = control
        self._page = acted.page or Observation(url=acted.evidence.url)
        self._is_lost = False
        """The control could not be reached again."""
        self.result = SecondTry()

    def run(self) -> None:
        control, page = self._control, self._page
        fields = fields_of(control, page)
        takes_input = bool(fields) and may_add(control)
        if takes_input:
            self._fill(fields, settles=needs_only_text(control, page))
        for sibling in siblings_of(control, page):
            if not (may_add(sibling) and self.result.moved):
                self._use(sibling, settles=not takes_input)
        for other in others_of(control, page):
            self._use(other, settles=False)
        if fields and not takes_input:
            self._fill(fields, settles=False)

    @property
    def _is_over(self) -> bool:
        return self.result.responded or self._is_lost or not self._surface.driver.is_fit

    def _fill(self, fields: list[Control], *, settles: bool) -> None:
        config = self._surface.cache.job.config
        if self._is_over or config.fuzz == "off":
            return
        wanted = {field.selector for field in fields}
        steps = [one for one in Filler(config).valid(self._page, fields[0].form) if one.selector in wanted]
        # A list that filters as one types leaves its "Search" nothing to do. Only a new value shows that.
        may_be_live = settles and not says("create", self._control.name)
        blanks = [one.model_copy(update={"value": ""}) for one in steps if one.action_type == "fill"]
        if not self._has_room(len(steps) + len(blanks) * may_be_live + 1):
            return
        for step in blanks if may_be_live else ():
            self._session.act(step, Capture.NONE)
        text = self._surface.driver.text()
        done = [
            self._session.act(step, Capture.TRIAL if step is steps[-1] else Capture.NONE) for step in steps
        ]
        if not any(one.result == "done" for one in done):
            return
        is_whole = all(one.result == "done" and not one.evidence.held for one in done)
        is_live = may_be_live and text != self._surface.driver.text()
        if self._stays_idle() and settles and is_whole and not is_live:
            self._note("fields", [step for one in done for step in one.steps])

    def _use(self, other: Control, *, settles: bool) -> None:
        """`settles`: it is one that the control would have to give way to, were that a choice."""
        step = other.step("double_click" if "double_click" in other.gestures and not settles else "click")
        ruling = self._surface.cache.leash.control(step, other, self._page)
        # What the user has allowed to be changed is for the walk to try once, and not for each replay.
        changes = ruling.permitted or ruling.destroys or (ruling.writes and ruling.cause != "adds")
        if self._is_over or ruling.verdict == "refuse" or changes or not self._has_room(2):
            return
        used = self._session.act(step, Capture.TRIAL)
        if used.result != "done" or not _did_something(used.evidence) or not self._surface.driver.is_fit:
            return
        has_stayed = self._come_back(used)
        locate = self._surface.driver.locate
        is_its_own = self._first.evidence.reach and self._first.evidence.reach.handler != "page"
        if settles and is_its_own and locate(step) and not locate(self._first.step):
            self.result.went_away = self._is_lost = True
            return
        again = self._stays_idle()
        if again and settles and has_stayed:
            before, after = self._first.evidence.reach, again.reach
            is_restyled = before and after and before.styling != after.styling
            self._note("choice" if is_restyled else "sibling", used.steps)

    def _come_back(self, used: Acted) -> bool:
        """To the control, unless it came along, as a crumb does. Returns whether it had never been left."""
        driver = self._surface.driver
        if used.step.opens_popup:
            driver.close_window(driver.window)
            self._surface.page = None
        elif used.page and used.page.dialog != self._page.dialog:
            self._session.act(Step(action_type="press", value="Escape"), Capture.NONE)
        elif used.evidence.url == used.evidence.url_before and not used.evidence.new_document:
            return True
        elif not driver.locate(self._first.step):
            self._session.act(Step(action_type="back"), Capture.NONE)
        return False

    def _stays_idle(self) -> Evidence | None:
        """Clicks the control again. Gives the evidence of a click that was made, and did nothing."""
        again = self._session.act(self._first.step, Capture.TRIAL)
        evidence = again.evidence
        self._is_lost = again.result != "done" or bool(evidence.errors) or again.step.action_type != "click"
        self.result.responded = again.result == "done" and _did_something(evidence)
        return None if self._is_over else evidence

    def _note(self, moved: Moved, steps: list[Step]) -> None:
        if _WEAKEST_FIRST.index(moved) > _WEAKEST_FIRST.index(self.result.moved):
            self.result.moved, self.result.steps = moved, steps


def _did_something(evidence: Evidence) -> bool:
    return bool(evidence.held) or (evidence.had_effect and evidence.effects != ["focus"])
