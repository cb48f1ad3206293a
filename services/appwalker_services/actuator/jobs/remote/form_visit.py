"""The browser's side of a walkthrough: does its steps, traces them, and tells all that the page shows."""

import contextlib
import time

from appwalker.records.inspection import BrowserCall, BrowserView, Done, FormCall, FormView
from appwalker.records.step import Step
from appwalker.traces import Picture
from appwalker_services.actuator.driver import DriverError, Patience
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.after_action import Capture
from appwalker_services.actuator.session.job_log import JobLog
from appwalker_services.actuator.session.reachability import check_opened
from appwalker_services.actuator.session.session import Session
from appwalker_services.actuator.session.step_loop import run_steps
from appwalker_services.actuator.session.submits import done_of, read_form
from appwalker_services.actuator.session.tracing import Tracer

ANSWER_WITHIN_S = 30.0
"""For what a submit sends."""
_LINGER_S = 0.5


class FormVisit:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._surface = session.surface
        self._tracer = Tracer(session.surface)

    def serve(self, call: BrowserCall, form: FormCall) -> BrowserView:
        """Steps end at the first that is not done."""
        surface, seen, steps = self._surface, FormView(), call.steps
        if call.job:
            self._session = self._session if form.logs_in else Session(surface)
            self._session.tolerant = True
            self._session.reset()
            steps = [Step(action_type="open_url", value=call.job.app_url), *steps]
        if form.lingers:
            seen.done.append(self._linger())
        run_steps(surface, steps, lambda _, step: self._do(step, seen, form.pictures))
        seen = read_form(surface.driver).model_copy(update={"done": seen.done})
        recording = self._tracer.take()
        tally, surface.job_log = surface.job_log.tally(), JobLog()
        seen.writes, values, seen.values = tally.writes, seen.values, {}
        view = BrowserView(url=surface.driver.window.url, held=tally.held, notes=tally.notes, form=seen)
        view = surface.cache.redactor.record(view)
        assert view.form
        view.form.recording = recording
        view.form.values = {selector: surface.cache.redactor.text(text) for selector, text in values.items()}
        return view

    def _do(self, step: Step, seen: FormView, with_picture: bool) -> Acted:
        sends, opens = step.action_type in ("click", "press"), step.action_type == "open_url"
        self._tracer.before(step)
        acted = self._session.act(step, Capture.PAGE if sends or opens else Capture.NONE)
        if opens and acted.result != "leashed":
            check_opened(acted)
        if sends:
            self._await_answers(acted)
        self._tracer.after(acted, self._pictures() if with_picture else [])
        seen.done.append(done_of(self._surface.driver, acted))
        return acted

    def _linger(self) -> Done:
        self._surface.work.cancelled.wait(_LINGER_S)
        with contextlib.suppress(DriverError):
            self._surface.linger()
        acted = self._surface.collect()
        self._await_answers(acted)
        return done_of(self._surface.driver, acted)

    def _await_answers(self, acted: Acted) -> None:
        """A server may take longer over a form than a walk would wait."""
        driver = self._surface.driver
        sent = (one for one in acted.exchanges if one.request.is_call and one.request.method != "GET")
        unanswered = [one for one in sent if not (one.finished or one.answered_at)]
        if unanswered and driver.await_answers(unanswered, ANSWER_WITHIN_S):
            with contextlib.suppress(DriverError):
                driver.resume_action()
                driver.settle(Patience(quiet_ms=100))
            self._surface.collect(acted)

    def _pictures(self) -> list[Picture]:
        png = self._surface.driver.screenshot("png") if self._surface.driver.is_fit else None
        return [Picture(data=png, format="png", at=time.time())] if png else []
