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
from appwalker.text.masking import UNIQUE
from appwalker.views.steps import in_words
from appwalker_services.actuator.drivers.chromium.cdp import CdpError, NoAnswer
from appwalker_services.actuator.jobs.mission.steering import Steering
from appwalker_services.actuator.jobs.mission.steps import MissionSteps
from appwalker_services.actuator.session.pacing import Disturbed
from appwalker_services.actuator.session.session import Session

MAX_STARTS = 3


class MissionRunner:
    def __init__(self, card: MissionCard, model: Model | None) -> None:
        self.mission_log = MissionLog(card)
        self._ended = Ended(
            "called_off", "The walk's time ran out, or it was stopped, before the mission ended."
        )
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
        result = self.mission_log.result(Ended("error", fatal.message) if fatal else self._ended)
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
        self.mission_log = MissionLog(
            self._card, session.surface.value_of(Step(action_type="fill", value=UNIQUE))
        )
        mission_steps = MissionSteps(session, self.mission_log)
        try:
            self._follow(mission_steps)
            if self._card.needs_model and self._steering:
                self._steering.steer(mission_steps)
            ended = Ended("unmet", lack) if (lack := self.mission_log.lack) else Ended("success")
        except Ended as early:
            ended = early
        except NoAnswer:
            return Ended("blocked", "The page hung.")
        with contextlib.suppress(CdpError, NoAnswer):
            self._screenshot = mission_steps.photograph()
            if ended.end != "success":
                mission_steps.check_login()
        return ended

    def _follow(self, mission_steps: MissionSteps) -> None:
        """The start page, then the card's steps."""
        card, app_url = self._card, mission_steps.surface.cache.job.app_url
        steps = list(enumerate(card.steps, 1))
        if card.start or not steps or card.steps[0].action_type != "open_url":
            steps.insert(0, (0, Step(action_type="open_url", value=card.start or app_url)))
        for number, step in steps:
            mission_steps.check_time()
            named = f"Step {number} ({in_words([step])[0]})" if number else "Opening the start page"
            if lack := step_problem(step):
                raise Ended("blocked", f"{named} needs {lack}.")
            if step.is_assertion:
                if lack := self.mission_log.unmet(step):
                    raise Ended("unmet", f"{named} failed. {lack}")
                self.mission_log.did([step])
                continue
            if step.action_type == "open_url":
                # A card that ends on a missing page means to test it.
                is_last = number == len(card.steps) > 0
                opening = step.model_copy(update={"value": urljoin(app_url, step.value)})
                obstacle = mission_steps.do(opening, may_be_missing=is_last)
            else:
                obstacle = self._do(mission_steps, step)
            if obstacle:
                raise Ended("blocked", f"{named} could not be done: {obstacle}.")

    def _do(self, mission_steps: MissionSteps, step: Step) -> str | None:
        """Returns why it could not be done."""
        before = self.mission_log.actions[-1:]
        if step.action_type == "press" and not (step.selector or step.target_label) and before:
            # The key goes to the field that was just filled, and the leash has to know which that is.
            typed_in = before[0].model_copy(update={"action_type": "press", "value": step.value})
            step = typed_in if before[0].action_type == "fill" else step
        if not (found := resolved(step, mission_steps.page)):
            mission_steps.surface.linger()
            found = resolved(step, mission_steps.page)
        obstacle = mission_steps.do(found or step)
        if obstacle and not found and (near := near_names(step.target_label or "", mission_steps.page)):
            return f"""{obstacle}, which has "{'", "'.join(near)}\""""
        return obstacle
