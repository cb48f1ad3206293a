"""The browser's side of a walkthrough: does its steps, traces them, and tells all that the page shows."""

import base64
import contextlib
import time

from appwalker.records.evidence import Evidence, Request
from appwalker.records.inspection import BrowserCall, BrowserView, Done, FormCall, FormView
from appwalker.records.step import Step
from appwalker.traces import Picture
from appwalker_services.actuator.drivers.chromium.cdp import CdpError, NoAnswer, result_of
from appwalker_services.actuator.drivers.chromium.settling import Patience, settle
from appwalker_services.actuator.drivers.chromium.traffic import Exchange
from appwalker_services.actuator.jobs.remote.form_details import adopt_toggles, notices_of, values_of
from appwalker_services.actuator.session.after_action import Capture
from appwalker_services.actuator.session.evidence import MAX_BODY_CHARS, collect_evidence
from appwalker_services.actuator.session.job_log import JobLog
from appwalker_services.actuator.session.reachability import check_opened
from appwalker_services.actuator.session.session import Session
from appwalker_services.actuator.session.surface import Acted
from appwalker_services.actuator.session.tracing import Tracer

ANSWER_WITHIN_S = 30.0
"""For what a submit sends."""
MAX_TEXT_CHARS = 30_000
_LINGER_S = 0.5
_READS = 3
_CALLS = ("document", "xhr", "fetch")


class FormVisit:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._surface = session.surface
        self._tracer = Tracer(session.surface)

    def serve(self, call: BrowserCall, form: FormCall) -> BrowserView:
        """Steps end at the first that is not done."""
        surface, seen, steps = self._surface, FormView(), call.steps
        if call.job:
            self._session.login_manager = self._session.login_manager if form.logs_in else None
            self._session.reset()
            steps = [Step(action_type="open_url", value=call.job.app_url), *steps]
        if form.lingers:
            seen.done.append(self._linger())
        for step in steps:
            seen.done.append(self._do(step, form.pictures))
            if seen.done[-1].result != "done" or not surface.context.is_fit:
                break
        self._read(seen)
        recording = self._tracer.take()
        tally, surface.job_log = surface.job_log.tally(), JobLog()
        seen.writes, values, seen.values = tally.writes, seen.values, {}
        view = BrowserView(url=surface.context.tab.url, held=tally.held, notes=tally.notes, form=seen)
        view = surface.cache.redactor.record(view)
        assert view.form
        view.form.recording = recording
        view.form.values = {selector: surface.cache.redactor.text(text) for selector, text in values.items()}
        return view

    def _do(self, step: Step, with_picture: bool) -> Done:
        sends = step.action_type in ("click", "press")
        self._tracer.before(step)
        acted = self._session.act(
            step, Capture.ARRIVE if sends or step.action_type == "open_url" else Capture.PASS
        )
        if step.action_type == "open_url" and acted.result != "leashed":
            check_opened(acted)
        if sends:
            self._await_answers(acted)
        self._tracer.after(acted, self._pictures() if with_picture else [])
        return self._done(acted)

    def _linger(self) -> Done:
        acted = Acted([Step(action_type="focus")], Evidence(steps=[]))
        self._surface.work.cancelled.wait(_LINGER_S)
        with contextlib.suppress(CdpError, NoAnswer):
            self._surface.linger()
        self._take_more(acted)
        self._await_answers(acted)
        return self._done(acted)

    def _await_answers(self, acted: Acted) -> None:
        """A server may take longer over a form than a walk would wait."""
        context = self._surface.context

        def is_answered() -> bool:
            sent = (one for one in acted.exchanges if one.is_call and one.request.method != "GET")
            return all(one.finished or one.answered_at for one in sent) or not context.is_fit

        if not is_answered() and context.wait_until(is_answered, ANSWER_WITHIN_S) and context.is_fit:
            with contextlib.suppress(CdpError, NoAnswer):
                self._surface.frames.probe_all("resume")
                settle(self._surface.frames, Patience(quiet_ms=100))
            self._take_more(acted)

    def _take_more(self, acted: Acted) -> None:
        more, evidence = Evidence(steps=[]), acted.evidence
        acted.exchanges += collect_evidence(self._surface.context, more, acted.step, self._surface.job_log)
        evidence.errors += more.errors
        evidence.console += more.console
        evidence.appeared += more.appeared
        evidence.held += more.held

    def _done(self, acted: Acted) -> Done:
        sent = [one for one in acted.exchanges if one.is_call and one.request.kind in _CALLS]
        return Done(
            step=acted.step.model_copy(update={"value": None} if acted.step.action_type == "fill" else {}),
            result=acted.result,
            reason=acted.reason,
            evidence=acted.evidence.model_copy(update={"audit": None, "requests": []}),
            calls=[_with_answer(one) for one in sent if one.request.source != "frame" or acted.step.frames],
            outside=acted.outside,
            stored=acted.stored,
        )

    def _pictures(self) -> list[Picture]:
        if self._surface.context.is_fit:
            with contextlib.suppress(CdpError, NoAnswer):
                shot = self._surface.frames.send(
                    "Page.captureScreenshot", format="png", optimizeForSpeed=True
                )
                return [Picture(data=base64.b64decode(shot["data"]), format="png", at=time.time())]
        return []

    def _read(self, seen: FormView) -> None:
        """The page may move on by itself while it is read."""
        for _ in range(_READS):
            if not self._surface.context.is_fit:
                return
            frames = self._surface.frames
            try:
                page, seen.text = frames.observe(), frames.text()[:MAX_TEXT_CHARS]
                adopt_toggles(frames, page)
                seen.page, seen.values, seen.notices = page, values_of(frames, page), notices_of(frames)
                return
            except NoAnswer:
                self._surface.context.spoiled = True
            except CdpError:
                settle(frames, Patience())


def _with_answer(exchange: Exchange) -> Request:
    """An app may refuse a form under status 200."""
    request = exchange.request.model_copy(update={"pending": not (exchange.finished or exchange.answered_at)})
    is_data = request.method != "GET" and not request.is_page and request.kind != "document"
    if request.body is None and is_data and exchange.finished and exchange.size <= MAX_BODY_CHARS:
        with contextlib.suppress(CdpError, NoAnswer):
            reply = result_of(exchange.session.post("Network.getResponseBody", requestId=exchange.id), 1)
            request.body = None if reply["base64Encoded"] else reply["body"]
    return request
