"""Carries out the steps of one `Replay` in a fresh browser context."""

import contextlib

import structlog

from appwalker.records.exploration import Run
from appwalker.runtime.messages import Replay
from appwalker.text.masking import digest
from appwalker.traces import Picture, trace_zip
from appwalker_services.actuator.drivers.chromium.cdp import CdpError, NoAnswer
from appwalker_services.actuator.session.after_action import Capture
from appwalker_services.actuator.session.assertions import note_asserted
from appwalker_services.actuator.session.pacing import Disturbed
from appwalker_services.actuator.session.session import Session
from appwalker_services.actuator.session.surface import Acted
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
        self._watched = {*message.watch, *self._asserted, *self._actions[-1:]}
        self.run = Run(blocked_at=0, blocked_reason="the replay was called off")

    def carry_out(self) -> None:
        for attempt in range(MAX_DISTURBANCES + 1):
            self._session.tolerant = attempt == MAX_DISTURBANCES
            try:
                self._go_through()
                return
            except Disturbed as disturbance:
                self.run = Run(blocked_at=0, blocked_reason=str(disturbance))

    def _go_through(self) -> None:
        message, run = self._message, Run()
        self._session.reset()
        acted, tracer = None, Tracer(self._surface) if message.trace else None
        for index in self._actions:
            if not self._surface.context.is_fit:
                run.blocked_at, run.blocked_reason = index, "the page hung or crashed at the step before"
                break
            watched = index in self._watched
            capture, photograph = Capture.WATCH if watched else Capture.PASS, watched and message.screenshots
            if tracer:
                tracer.before(message.steps[index])
            acted = self._session.act(message.steps[index], capture, photograph=photograph)
            self._record(run, index, acted, photograph)
            if tracer:
                tracer.after(acted)
            if reason := why_blocked(acted):
                run.blocked_at, run.blocked_reason = index, reason
                break
        if tracer:
            tracer.end()
        if self._surface.context.is_fit:
            with contextlib.suppress(CdpError, NoAnswer):
                self._photograph_marks(run)
                if acted:
                    acted.page = acted.page or self._surface.frames.observe()
            if acted:
                self._session.check_login(acted)
        if tracer:
            self._store_trace(run, tracer)
        self.run = run

    def _store_trace(self, run: Run, tracer: Tracer) -> None:
        """Its pictures are those that the replay has taken anyway."""
        job, files = self._surface.work.job, self._surface.work.files
        try:
            recording = tracer.take()
            for index, traced in zip(self._actions, recording.steps, strict=False):
                for shots, at in ((run.before, traced.started_at), (run.after, traced.ended_at)):
                    if index in shots and (data := files.get(shots[index].key)):
                        traced.pictures.append(Picture(data=data, at=at))
            key = f"traces/{digest(self._message.replay_id)}.zip"
            files.put(key, trace_zip(recording, job.app_name or "App Walker", job.config.viewport))
            run.trace = key
        except Exception as error:
            log.warning("a trace was not stored", error=type(error).__name__)

    def _record(self, run: Run, index: int, acted: Acted, photograph: bool) -> None:
        surface, evidence = self._surface, acted.evidence
        covered = bool(evidence.reach and evidence.reach.covered_by)
        if acted.result != "done" and not covered:
            return
        evidence.steps = [step for step in self._message.steps[:index] if not step.is_assertion] + [
            acted.step
        ]
        evidence.probing = self._message.probing
        run.evidence[index] = evidence
        if acted.steps[:-1]:
            run.cleared[index] = acted.steps[:-1]
        if acted.before:
            run.before[index] = acted.before
        if not surface.context.is_fit:
            return
        with contextlib.suppress(CdpError, NoAnswer):
            if index in self._asserted:
                note_asserted(surface, evidence, self._message.steps[index + 1 :])
            box = surface.frames.read("show", acted.step.selector) if covered and photograph else None
            if photograph and (shot := surface.camera.shot(surface.context, box)):
                (run.before if covered else run.after)[index] = shot

    def _photograph_marks(self, run: Run) -> None:
        surface = self._surface
        for selector in self._message.show:
            if (box := surface.frames.read("show", selector)) and (
                shot := surface.camera.shot(surface.context, box)
            ):
                run.marks[selector] = shot


def why_blocked(acted: Acted) -> str | None:
    if acted.result == "leashed":
        return f"the leash holds it back: {acted.reason}"
    if acted.result != "done":
        return acted.reason
    document = acted.document
    if acted.step.action_type == "open_url" and not acted.evidence.hung and not acted.evidence.crashed:
        if acted.outside and not acted.evidence.new_document:
            return f"{acted.outside[0]} is outside the app"
        if document and document.held:
            return "the leash holds its request back"
        if document and document.status is None and document.failure not in ("redirect_loop", "bad_redirect"):
            return f"{acted.step.value} could not be opened: {document.error or 'no answer came'}"
    return None
