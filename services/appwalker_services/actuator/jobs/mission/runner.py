"""Carries out one mission: the card's own steps, or those that a model chooses."""

import contextlib
import time
from urllib.parse import urljoin

from appwalker.missions.log import Ended, MissionLog
from appwalker.missions.targets import near_names, resolved
from appwalker.model import Model
from appwalker.records.exploration import Fatal
from appwalker.records.mission import MissionCard, MissionResult
from appwalker.records.step import Step
from appwalker.storage.scenario_files import step_problem
from appwalker.views.steps import in_words
from appwalker_services.actuator.driver import DriverError, Impossible, PageHung
from appwalker_services.actuator.jobs.mission.steering import Steering
from appwalker_services.actuator.jobs.mission.steps import MissionActor
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.pacing import Disturbed
from appwalker_services.actuator.session.session import Session
from appwalker_services.actuator.session.step_loop import run_steps

MAX_STARTS = 3
_CALLED_OFF = "The walk's time ran out, or it was stopped, before the mission ended."


class MissionRunner:
    def __init__(self, card: MissionCard, model: Model | None) -> None:
        self.log = MissionLog(card)
        self._ended = Ended("called_off", _CALLED_OFF)
        self._card = card
        self._steering = Steering(card, model) if model else None
        self._screenshot: str | None = None
        self._began = time.monotonic()
        if card.needs_model and not model:
            self._ended = Ended("model_failed", "It has no steps of its own, and the walk has no model.")

    @property
    def can_begin(self) -> bool:
        return not self._card.needs_model or self._steering is not None

    def result(self, fatal: Fatal | None) -> MissionResult:
        result = self.log.result(Ended("error", fatal.message) if fatal else self._ended)
        result.screenshot, result.duration_s = self._screenshot, round(time.monotonic() - self._began, 1)
        result.model_calls = self._steering.calls if self._steering else 0
        return result

    def carry_out(self, session: Session) -> None:
        """It starts again after a disturbance, unless that would repeat a write."""
        for start in range(1, MAX_STARTS + 1):
            try:
                self._ended = self._go(session)
                return
            except Disturbed as disturbance:
                if start == MAX_STARTS or session.surface.job_log.writes:
                    self._ended = Ended("error", f"It was broken off: {disturbance}.")
                    return

    def _go(self, session: Session) -> Ended:
        session.reset()
        self.log = MissionLog(self._card, session.surface.placeholders.unique)
        actor = MissionActor(session, self.log)
        try:
            self._follow(actor)
            if self._card.needs_model and self._steering:
                self._steering.steer(actor)
            ended = Ended("unmet", lack) if (lack := self.log.lack) else Ended("success")
        except Ended as early:
            ended = early
        except PageHung:
            return Ended("blocked", "The page hung.")
        with contextlib.suppress(DriverError):
            self._screenshot = actor.photograph()
            if ended.end != "success":
                actor.check_login()
        return ended

    def _follow(self, actor: MissionActor) -> None:
        """The start page, then the card's steps."""
        card, app_url = self._card, actor.surface.cache.job.app_url
        steps = [*card.steps]
        if card.start or not steps or steps[0].action_type != "open_url":
            steps.insert(0, Step(action_type="open_url", value=card.start or app_url))

        def named(index: int) -> str:
            number = index + 1 - (len(steps) - len(card.steps))
            return f"Step {number} ({in_words([steps[index]])[0]})" if number else "Opening the start page"

        def act(index: int, step: Step) -> Acted:
            actor.check_time()
            if step.action_type != "open_url":
                return self._do(actor, step)
            # A card that ends on a missing page means to test it.
            is_last = bool(card.steps) and index == len(steps) - 1
            opening = step.model_copy(update={"value": urljoin(app_url, step.value)})
            return actor.do(opening, may_be_missing=is_last)

        for index, step in enumerate(steps):
            if lack := step_problem(step):
                raise Ended("blocked", f"{named(index)} needs {lack}.")
        done = run_steps(actor.surface, steps, act, check=self._unmet)
        if done.stopped_at is not None and steps[done.stopped_at].is_assertion:
            raise Ended("unmet", f"{named(done.stopped_at)} failed. {done.obstacle}")
        if done.stopped_at is not None:
            raise Ended("blocked", f"{named(done.stopped_at)} could not be done: {done.obstacle}.")

    def _unmet(self, assertion: Step) -> str | None:
        if not (lack := self.log.unmet(assertion)):
            self.log.did([assertion])
        return lack

    def _do(self, actor: MissionActor, step: Step) -> Acted:
        before = self.log.actions[-1:]
        if step.action_type == "press" and not (step.selector or step.target_label) and before:
            # The key goes to the field that was just filled, and the leash has to know which that is.
            typed_in = before[0].model_copy(update={"action_type": "press", "value": step.value})
            step = typed_in if before[0].action_type == "fill" else step
        if not (found := resolved(step, actor.page)):
            actor.surface.linger()
            found = resolved(step, actor.page)
        try:
            return actor.do(found or step)
        except Impossible as obstacle:
            if not found and (near := near_names(step.target_label or "", actor.page)):
                raise Impossible(f"""{obstacle}, which has "{'", "'.join(near)}\"""") from None
            raise
