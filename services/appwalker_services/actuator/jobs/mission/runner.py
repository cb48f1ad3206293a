"""Carries out one mission: the card's own steps, or those that a model chooses."""

import contextlib
import time
from functools import partial
from itertools import dropwhile

from appwalker.missions.card_steps import problem_of
from appwalker.missions.conditions import cannot_tell
from appwalker.missions.log import Ended, MissionLog
from appwalker.missions.targets import names_on, text_on
from appwalker.model import Model
from appwalker.records.evidence import Evidence
from appwalker.records.exploration import Fatal
from appwalker.records.mission import MissionCard, MissionResult
from appwalker.records.page_condition import PageCondition, subjects_of
from appwalker.records.step import Step
from appwalker.views.steps import in_words
from appwalker_services.actuator.driver import DriverError, Impossible, PageHung
from appwalker_services.actuator.jobs.mission.card_steps import CardSteps, RightlyStopped
from appwalker_services.actuator.jobs.mission.steering import Steering
from appwalker_services.actuator.jobs.mission.steps import MissionActor
from appwalker_services.actuator.jobs.mission.submitting import Submitting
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
        self._wanted = ""
        """The name that was last looked for."""
        self._nearest: list[str] = []
        self._page_text = ""
        self._is_stopped = False
        """The app has refused a value, so the rest of its form is passed over."""
        self._began = time.monotonic()
        if card.needs_model and not model:
            self._ended = Ended("model_failed", "It has no steps of its own, and the walk has no model.")

    @property
    def can_begin(self) -> bool:
        return not self._card.needs_model or self._steering is not None

    def result(self, fatal: Fatal | None) -> MissionResult:
        result = self.log.result(Ended("error", fatal.message) if fatal else self._ended)
        result.screenshot, result.duration_s = self._screenshot, round(time.monotonic() - self._began, 1)
        result.nearest, result.page_text = self._nearest, self._page_text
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
            self._follow(CardSteps(actor))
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
                self._nearest = names_on(actor.page, self._wanted)
                first = next((one.text for one in self.log.evidence if one.text), "")
                texts = map(session.surface.cache.redactor.text, (self.log.text, first))
                self._page_text = text_on(actor.page, *texts)
                actor.check_login()
        return ended

    def _follow(self, doer: CardSteps) -> None:
        """The start page, then the card's steps."""
        card, actor = self._card, doer.actor
        steps = [*card.steps]
        first = steps[0] if steps else Step(action_type="focus")
        if card.start or not (first.action_type == "open_url" or (first.intent and first.intent.flow)):
            steps.insert(0, Step(action_type="open_url", value=card.start or actor.surface.cache.job.app_url))

        def named(index: int) -> str:
            number = index + 1 - (len(steps) - len(card.steps))
            return f"Step {number} ({in_words([steps[index]])[0]})" if number else "Opening the start page"

        def act(index: int, step: Step) -> Acted:
            actor.check_time()
            self._wanted = step.target_label or ""
            following = [*steps[index + 1 :], *self.log.assertions]
            if step.is_input:  # a value is refused by the step that sends it, or before
                following = list(dropwhile(lambda one: one.is_input, following))[1:]
            if not self._is_stopped:
                doer.begin(subjects_of(following))
                try:
                    return self._do(doer, step, is_last=bool(card.steps) and index == len(steps) - 1)
                except RightlyStopped:
                    self._is_stopped = True
            return Acted([step], Evidence(steps=[]))

        for index, step in enumerate(steps):
            if lack := problem_of(step):
                raise Ended("blocked", f"{named(index)} needs {lack}.")
        done = run_steps(actor.surface, steps, act, check=partial(self._unmet, doer))
        if done.stopped_at is not None and steps[done.stopped_at].is_assertion:
            raise Ended("unmet", f"{named(done.stopped_at)} failed. {done.obstacle}")
        if done.stopped_at is not None:
            raise Ended("blocked", f"{named(done.stopped_at)} could not be done: {done.obstacle}.")
        if card.steps:
            self.log.assertions = [self._read(doer, one) for one in self.log.assertions]

    def _do(self, doer: CardSteps, step: Step, *, is_last: bool) -> Acted:
        intent = step.intent
        if step.action_type == "open_url":
            # A card that ends on a missing page means to test it.
            by_link = doer.actor.surface.reads_conditions and bool(self.log.path)
            return doer.open(step.value or "", by_link=by_link, may_be_missing=is_last)
        if intent is None or intent.values is None:
            return doer.named(step, is_given=step.is_input and doer.actor.surface.reads_conditions)
        if not intent.flow:
            return Submitting(doer, step).submit()
        if intent.flow not in self._card.flows:
            raise Impossible("only an expectation can reuse a flow, since it follows the walk that found it")
        return Submitting(doer, step).follow(self._card.flows[intent.flow])

    def _read(self, doer: CardSteps, assertion: Step) -> Step:
        assertion, self._is_stopped = doer.read(assertion), False
        self._wanted = condition.name if (condition := PageCondition.of(assertion)) else ""
        if cannot_tell(assertion, self.log.page):
            said = in_words([assertion])[0].removeprefix("Check that ")
            raise Ended("blocked", f"It cannot be told whether {said}. {self.log.unmet(assertion)}")
        return assertion

    def _unmet(self, doer: CardSteps, assertion: Step) -> str | None:
        assertion = self._read(doer, assertion)
        if lack := self.log.unmet(assertion):
            self.log.failed = assertion
        else:
            self.log.did([assertion])
        return lack
