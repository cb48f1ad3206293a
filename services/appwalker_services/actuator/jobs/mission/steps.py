"""Does a mission's steps in the browser, and enters each in its log."""

import contextlib
import time

from appwalker.missions.log import Ended, MissionLog, held_back, outcome_of
from appwalker.records.mission import Turn
from appwalker.records.step import Step
from appwalker.records.surface import Observation
from appwalker.views.steps import in_words
from appwalker_services.actuator.driver import DriverError, Impossible
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.after_action import Capture
from appwalker_services.actuator.session.assertions import note_asserted
from appwalker_services.actuator.session.idle_controls import may_be_idle
from appwalker_services.actuator.session.session import Session

_MISSING = (404, 410)


class MissionActor:
    def __init__(self, session: Session, log: MissionLog) -> None:
        self.surface = session.surface
        self.log = log
        self._session = session
        asserted = [*(step for step in log.card.steps if step.is_assertion), *log.assertions]
        # A card with steps has those read in their turn.
        self._asserted = [one for one in asserted if log.card.needs_model or one.action_type != "assert_that"]
        self.surface.reads_conditions = len(self._asserted) < len(asserted)
        self.undone: Acted | None = None
        """The last step that could not be done."""
        self._began = time.monotonic()
        self._last: Acted | None = None

    @property
    def page(self) -> Observation:
        return self.surface.observed()

    def check_time(self) -> None:
        limit_s = self.log.card.budget.time_s
        if limit_s and time.monotonic() - self._began > limit_s:
            raise Ended("out_of_time", f"Its budget of {limit_s:g} s ran out.")

    def check_login(self) -> None:
        """Raises `Disturbed` where the login was lost, which is no fault of the app's."""
        if self._last:
            self._session.check_login(self._last)

    def photograph(self) -> str | None:
        if not self.surface.driver.is_fit or self.log.shows_password(self.page):
            return None
        shot = self.surface.camera.shot(self.surface.driver)
        return shot.key if shot else None

    def do(self, step: Step, *, may_be_missing: bool = False) -> Acted:
        """Raises `Impossible` where it could not be done."""
        surface, log = self.surface, self.log
        if step.action_type == "open_url" and not surface.scope.may_open(step.value or ""):
            raise self._not_done(step, f"{step.value} is outside the app, or excluded")
        # In real time, as a replay will watch it: a timer that ran early could finish the mission.
        is_on_the_way = surface.reads_conditions and step.is_input and not step.is_given
        acted = self._session.act(step, Capture.NONE if is_on_the_way else Capture.PROOF)
        evidence = acted.evidence
        if step.action_type == "open_url" and evidence.status in _MISSING and not may_be_missing:
            raise self._not_done(step, f"the page answered {evidence.status}")
        if obstacle := acted.obstacle:
            self.undone = acted
            log.did(acted.steps[:-1])
            if acted.is_covered:
                log.was_covered(acted.step, evidence)
            if acted.result == "leashed":
                flags = (one.flag for one in surface.job_log.held[-1:] if one.reason == acted.reason)
                obstacle = held_back(acted.reason, next(flags, None))
            raise self._not_done(step, obstacle)
        if surface.driver.is_fit:
            with contextlib.suppress(DriverError):
                note_asserted(surface, evidence, self._asserted)
        is_guess = step.action_type == "open_url" or step.point is not None
        evidence.speculative = is_guess or (may_be_idle(acted) and not log.entered)
        if evidence.control and not acted.step.selector:
            acted.step.selector, acted.step.role = evidence.control.selector, evidence.control.role or None
        log.did(acted.steps, evidence)
        outcome = outcome_of(surface.cache.redactor.record(evidence), step)
        log.turns.append(Turn(action=in_words([step])[0], outcome=outcome))
        self._last = acted
        if not surface.driver.is_fit:
            raise Ended("blocked", f"The page hung or crashed at this step: {in_words([step])[0]}.")
        return acted

    def _not_done(self, step: Step, obstacle: str) -> Impossible:
        self.log.turns.append(Turn(action=in_words([step])[0], outcome=obstacle, done=False))
        return Impossible(obstacle)
