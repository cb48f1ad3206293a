"""Carries out the steps of one `Replay` in a fresh driver, or in a warm one for a trial."""

import contextlib
from collections.abc import Callable
from functools import partial
from itertools import takewhile

import structlog

from appwalker.records.exploration import Run
from appwalker.records.page_condition import OF_A_FORM, PageCondition
from appwalker.records.step import Step
from appwalker.runtime.messages import Replay
from appwalker.text.masking import digest
from appwalker.traces import Picture, Recording, trace_zip
from appwalker_services.actuator.driver import DriverError
from appwalker_services.actuator.jobs import accessibility
from appwalker_services.actuator.jobs.fault_place import with_fault_place
from appwalker_services.actuator.jobs.page_content import note_content
from appwalker_services.actuator.jobs.screens_seen import note_home, note_screen
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.after_action import Capture
from appwalker_services.actuator.session.assertions import note_asserted
from appwalker_services.actuator.session.form_watch import FormWatch, form_reading
from appwalker_services.actuator.session.idle_controls import may_be_idle, try_again
from appwalker_services.actuator.session.pacing import Disturbed
from appwalker_services.actuator.session.session import Session
from appwalker_services.actuator.session.step_loop import run_steps
from appwalker_services.actuator.session.tracing import Tracer

MAX_DISTURBANCES = 3

log = structlog.get_logger()


class ReplayJob:
    def __init__(self, session: Session, message: Replay) -> None:
        self._session = session
        self._surface = session.surface
        self._surface.brisk = message.asker == "emitter"
        self._message = message
        steps = message.steps
        self._actions = [index for index, step in enumerate(steps) if not step.is_assertion]
        self._asserted = {index - 1 for index, step in enumerate(steps) if step.is_assertion}
        experimental = (index for index, step in enumerate(steps) if step.experiment and not step.unread)
        self._watched = {*message.watch, *self._asserted, *self._actions[-1:], *experimental}
        self._surface.reads_conditions = any(step.action_type == "assert_that" for step in steps)
        self._capture = Capture.TRIAL if message.is_trial else Capture.PROOF

    def carry_out(self) -> Run:
        for attempt in range(MAX_DISTURBANCES + 1):
            self._session.tolerant = attempt == MAX_DISTURBANCES
            try:
                return self._go_through()
            except Disturbed as disturbance:
                reason = str(disturbance)
        return Run(blocked_at=0, blocked_reason=reason)

    def _go_through(self) -> Run:
        message, run = self._message, Run()
        self._session.reset()
        tracer = Tracer(self._surface) if message.trace else None
        forms = FormWatch(self._surface)

        def act(index: int, step: Step) -> Acted:
            watched = index in self._watched
            photograph = watched and message.screenshots
            if tracer:
                tracer.before(step)
            if watched and step.action_type != "open_url":
                note_screen(self._surface, run.screens.before, index)
            capture = self._capture if watched else Capture.NONE
            do: Callable[[], Acted] = partial(self._session.act, step, capture, photograph=photograph)
            if photograph and message.asker == "deduper":
                do = partial(with_fault_place, self._surface, step, do)
            acted = self._with_form(forms, index, do) if self._surface.reads_conditions else do()
            self._record(run, index, acted, photograph)
            if tracer:
                tracer.after(acted)
            if (
                sooner := [one for one, at in message.show_after.items() if at == index]
            ) and not acted.obstacle:
                self._photograph_marks(run, sooner)
            return acted

        done = run_steps(self._surface, message.steps, act)
        run.blocked_at, run.blocked_reason = done.stopped_at, done.obstacle
        acted = done.acted[-1] if done.acted else None
        run.is_refused = bool(acted and acted.is_refused)
        if tracer:
            tracer.end()
        self._photograph_marks(run, [one for one in message.show if one not in message.show_after])
        if self._surface.driver.is_fit:
            with contextlib.suppress(DriverError):
                if acted:
                    acted.page = acted.page or self._surface.driver.observe()
            if acted:
                self._session.check_login(acted)
        if tracer:
            self._store_trace(run, tracer)
        if acted and done.stopped_at is None and self._is_judged_for_effect() and may_be_idle(acted):
            acted.evidence.second_try = try_again(self._session, acted)
        if not message.is_trial:
            note_home(self._session, message.steps, run.screens)
        return run

    def _with_form(self, forms: FormWatch, index: int, do: Callable[[], Acted]) -> Acted:
        following = takewhile(lambda step: step.is_assertion, self._message.steps[index + 1 :])
        conditions = {step.value or "": PageCondition.of(step) for step in following}
        subjects = {key: one.subject for key, one in conditions.items() if one and one.subject in OF_A_FORM}
        acted = forms.act(self._message.steps[index], do, judged=bool(subjects))
        if forms.sent:
            acted.evidence.readings = {key: form_reading(one, forms.sent) for key, one in subjects.items()}
        return acted

    def _is_judged_for_effect(self) -> bool:
        """Of the last action. After an earlier one, a second try would spoil the steps that follow."""
        last, *assertions = self._message.steps[self._actions[-1] :]
        checks = (step for step in assertions if step.action_type == "assert_check")
        is_asked = any(not step.expect or step.expect.traits.role == "no_effect" for step in checks)
        # An error that is swallowed leaves a dead control, which is a new fault.
        is_asked = is_asked or any(step.expect and step.expect.scene for step in assertions)
        return is_asked or not (assertions or last.experiment)

    def _store_trace(self, run: Run, tracer: Tracer) -> None:
        """Its pictures are those that the replay has taken anyway."""
        files = self._surface.work.files
        try:
            recording = tracer.take()
            for index, traced in zip(self._actions, recording.steps, strict=False):
                for shots, at in ((run.before, traced.started_at), (run.after, traced.ended_at)):
                    if index in shots and (data := files.get(shots[index].key)):
                        traced.pictures.append(Picture(data=data, at=at))
            run.trace = self._put_trace(recording)
            for index in self._message.trace_until:
                steps = recording.steps[: self._actions.index(index) + 1]
                run.traces[index] = self._put_trace(Recording(steps=steps), index)
        except Exception as error:
            log.warning("a trace was not stored", error=type(error).__name__)

    def _put_trace(self, recording: Recording, *until: int) -> str:
        work, key = self._surface.work, f"traces/{digest(self._message.replay_id, *until)}.zip"
        work.files.put(key, trace_zip(recording, work.job.app_name or "App Walker", work.job.config.viewport))
        return key

    def _record(self, run: Run, index: int, acted: Acted, photograph: bool) -> None:
        surface, evidence, covered = self._surface, acted.evidence, acted.is_covered
        if acted.result != "done" and not covered:
            return
        evidence.steps = [*(one for one in self._message.steps[:index] if not one.is_assertion), acted.step]
        evidence.probing = self._message.probing
        run.evidence[index] = evidence
        if acted.steps[:-1]:
            run.cleared[index] = acted.steps[:-1]
        if acted.step.presses is not None:
            run.steered[index] = acted.step
        if acted.before:
            run.before[index] = acted.before
        if not surface.driver.is_fit:
            return
        if index in self._watched:
            note_screen(surface, run.screens.after, index, acted.page)
        if acted.step.experiment and index in self._watched:
            note_content(surface, evidence)
        if index in self._watched and accessibility.is_asked_for(self._message, surface):
            accessibility.note_violations(surface, evidence)
        with contextlib.suppress(DriverError):
            if index in self._asserted:
                note_asserted(surface, evidence, self._message.steps[index + 1 :])
            box = surface.driver.show(acted.step.selector or "") if covered and photograph else None
            if photograph and (shot := surface.camera.shot(surface.driver, box)):
                (run.before if covered else run.after)[index] = shot

    def _photograph_marks(self, run: Run, selectors: list[str]) -> None:
        driver, camera = self._surface.driver, self._surface.camera
        with contextlib.suppress(DriverError):
            for selector in selectors if driver.is_fit else ():
                if (box := driver.show(selector)) and (shot := camera.shot(driver, box)):
                    run.marks[selector] = shot
