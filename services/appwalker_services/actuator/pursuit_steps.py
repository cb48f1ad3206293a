"""Does a mission's steps in the browser, and enters each in its journey."""

import contextlib
import time

from appwalker.missions.journey import Ended, Journey, held_back, outcome_of
from appwalker.records.mission import Turn
from appwalker.records.step import Step
from appwalker.records.surface import Observation
from appwalker.wording import in_words
from appwalker_services.actuator.aftermath import Care
from appwalker_services.actuator.asserted import note_asserted
from appwalker_services.actuator.cdp import CdpError, NoAnswer
from appwalker_services.actuator.idle_controls import may_be_idle
from appwalker_services.actuator.replaying import why_blocked
from appwalker_services.actuator.surface import Acted
from appwalker_services.actuator.visitor import Visitor

_MISSING = (404, 410)


class Walker:
    def __init__(self, visitor: Visitor, journey: Journey) -> None:
        self.surface = visitor.surface
        self.journey = journey
        self._visitor = visitor
        self._asserted = [*(step for step in journey.card.steps if step.is_assertion), *journey.assertions]
        self._began = time.monotonic()
        self._last: Acted | None = None

    @property
    def page(self) -> Observation:
        with contextlib.suppress(CdpError):
            self.surface.page = self.surface.page or self.surface.frames.observe()
        return self.surface.page or Observation(url=self.surface.context.tab.url)

    def check_time(self) -> None:
        limit_s = self.journey.card.budget.time_s
        if limit_s and time.monotonic() - self._began > limit_s:
            raise Ended("out_of_time", f"Its budget of {limit_s:g} s ran out.")

    def check_login(self) -> None:
        """Raises `Disturbed` where the login was lost, which is no fault of the app's."""
        if self._last:
            self._visitor.check_login(self._last)

    def photograph(self) -> str | None:
        if not self.surface.context.is_fit or self.journey.shows_password(self.page):
            return None
        shot = self.surface.camera.shot(self.surface.context)
        return shot.key if shot else None

    def do(self, step: Step, *, may_be_missing: bool = False) -> str | None:
        """Returns why it could not be done."""
        surface, journey = self.surface, self.journey
        if step.action_type == "open_url" and not surface.context.gate.scope.may_open(step.value or ""):
            return self._not_done(step, f"{step.value} is outside the app, or excluded")
        # In real time, as a replay will watch it: a timer that ran early could finish the mission.
        acted = self._visitor.act(step, Care.WATCH)
        evidence = acted.evidence
        if step.action_type == "open_url" and evidence.status in _MISSING and not may_be_missing:
            return self._not_done(step, f"the page answered {evidence.status}")
        if obstacle := why_blocked(acted):
            journey.did(acted.steps[:-1])
            if evidence.reach and evidence.reach.covered_by:
                journey.was_covered(acted.step, evidence)
            flags = [one.flag for one in surface.notebook.held[-1:] if one.reason == acted.reason]
            is_held = acted.result == "leashed"
            return self._not_done(
                step, held_back(acted.reason, next(iter(flags), None)) if is_held else obstacle
            )
        if surface.context.is_fit:
            with contextlib.suppress(CdpError, NoAnswer):
                note_asserted(surface, evidence, self._asserted)
        if step.action_type == "open_url":
            journey.excused[len(journey.evidence)] = "broken_link"
        elif step.point or (may_be_idle(acted) and not journey.entered):
            journey.excused[len(journey.evidence)] = "dead_control"
        if evidence.control and not acted.step.selector:
            acted.step.selector, acted.step.role = evidence.control.selector, evidence.control.role or None
        journey.did(acted.steps, evidence)
        outcome = outcome_of(surface.stay.redactor.record(evidence), step)
        journey.turns.append(Turn(action=in_words([step])[0], outcome=outcome))
        self._last = acted
        if not surface.context.is_fit:
            raise Ended("blocked", f"The page hung or crashed at this step: {in_words([step])[0]}.")
        return None

    def _not_done(self, step: Step, obstacle: str) -> str:
        self.journey.turns.append(Turn(action=in_words([step])[0], outcome=obstacle, done=False))
        return obstacle
