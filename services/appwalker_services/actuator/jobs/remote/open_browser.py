"""One user's browser context, open between calls. It is a surface like a walk's, leash and all."""

import contextlib
import copy
import threading
import time
from collections.abc import Sequence

from appwalker.errors import AppWalkerError
from appwalker.records.evidence import Evidence
from appwalker.records.inspection import BrowserCall, BrowserView, Diagnostics, FormCall
from appwalker.records.job import WalkJob
from appwalker.records.login import Login
from appwalker.records.scenario import Scenario
from appwalker.records.step import Step
from appwalker.records.walk import EndReason, Walk
from appwalker.runtime.service import Work
from appwalker.views.steps import in_words
from appwalker_services.actuator.drivers.chromium.browser import Browser
from appwalker_services.actuator.drivers.chromium.cdp import CdpError, NoAnswer
from appwalker_services.actuator.drivers.chromium.context import MAX_LINES, BrowserContext
from appwalker_services.actuator.drivers.chromium.frames import Frames
from appwalker_services.actuator.drivers.chromium.tab import value_of
from appwalker_services.actuator.jobs.remote.form_visit import FormVisit
from appwalker_services.actuator.login.manager import LoginManager
from appwalker_services.actuator.session.after_action import Capture
from appwalker_services.actuator.session.evidence import collect_evidence
from appwalker_services.actuator.session.job_log import JobLog
from appwalker_services.actuator.session.reachability import check_opened
from appwalker_services.actuator.session.session import Session
from appwalker_services.actuator.session.surface import Surface
from appwalker_services.actuator.session.walk_cache import WalkCache

_JPEG_QUALITY = 65
_TIMINGS = "performance.getEntriesByType('navigation')[0]?.toJSON() ?? {}"
_TIMING_NAMES = {
    "responseStart": "first_byte_ms",
    "domContentLoadedEventEnd": "dom_content_loaded_ms",
    "loadEventEnd": "load_ms",
}
_METRIC_NAMES = {"Nodes": "dom_nodes", "JSEventListeners": "listeners", "JSHeapUsedSize": "js_heap_bytes"}


class _NoFiles:
    """The open browser belongs to no walk, and stores nothing."""

    def put(self, path: str, data: bytes) -> None:
        pass

    def get(self, path: str) -> bytes | None:
        return None

    def publish(self, walk: Walk, scenarios: Sequence[Scenario]) -> None:
        pass


class _OwnBoard:
    """Shared with no other browser."""

    def __init__(self) -> None:
        self._values: dict[str, str] = {}

    def first(self, name: str) -> bool:
        return True

    def get(self, name: str) -> str | None:
        return self._values.get(name)

    def set(self, name: str, value: str) -> None:
        self._values[name] = value

    def lock(self, name: str) -> contextlib.nullcontext[None]:
        return contextlib.nullcontext()

    def add(self, name: str, amount: int) -> int:
        total = int(self.get(f"count:{name}") or 0) + amount
        self.set(f"count:{name}", str(total))
        return total

    def limit_browsers(self, count: int) -> None:
        pass

    def halt(self, reason: EndReason) -> None:
        pass


class OpenBrowser:
    def __init__(self, browser: Browser, job: WalkJob, login: Login | None) -> None:
        self.job = job
        self.login = login
        self.walk_id: str | None = None
        self._browser = browser
        self._cache = WalkCache(job, login)
        self._work = Work(job, 1, _NoFiles(), _OwnBoard(), login, threading.Event())
        self._context = self._cache.new_context(browser)
        self._surface = Surface(self._cache, self._work, JobLog(), self._fit_context, is_proof=True)
        self._session = Session(self._surface, LoginManager(login) if login else None)
        self._session.tolerant = True
        self._seen = Diagnostics()
        self._documents = 0
        self._form_visit = FormVisit(self._session)

    @property
    def is_fit(self) -> bool:
        return self._context.is_fit

    def close(self) -> None:
        self._work.cancelled.set()
        with contextlib.suppress(Exception):  # its browser may be gone already
            self._context.dispose()

    def open(self, url: str) -> None:
        if not self._surface.trail:
            self._session.reset()
        self._drain()
        acted = self._session.act(Step(action_type="open_url", value=url), Capture.ARRIVE)
        self._keep(acted.evidence)
        check_opened(acted, with_status=False)

    def do(self, steps: Sequence[Step]) -> None:
        """Stops, with a note, at the first step that cannot be done."""
        for number, step in enumerate(steps, 1):
            if step.action_type == "open_url" and not self._context.interceptor.scope.may_open(
                step.value or ""
            ):
                self.note(f"Step {number} was not done, nor any after it: {step.value} is outside the app.")
                return
            self._drain()
            acted = self._session.act(step, Capture.ARRIVE)
            self._keep(acted.evidence)
            if acted.result != "done":
                why = (
                    f"the leash holds it back: {acted.reason}" if acted.result == "leashed" else acted.reason
                )
                self.note(f"Step {number} ({in_words([step])[0]}) was not done, nor any after it: {why}.")
                return
            if acted.outside:
                self.note(f"Step {number} leads to {acted.outside[0]}, which is outside the app.")
            if not self.is_fit:
                return

    def serve_form(self, call: BrowserCall, form: FormCall) -> BrowserView:
        return self._form_visit.serve(call, form)

    def note(self, text: str) -> None:
        self._surface.job_log.notes.append(text)

    def view(self, call: BrowserCall) -> BrowserView:
        if not self.is_fit:
            raise NoAnswer("The page hung or crashed.")
        self._work.cancelled.wait(call.collect_ms / 1000)
        self._drain()
        context, size = self._facing(call.tab_filter), self.job.config.viewport
        frames = Frames(context, self._work.cancelled, is_proof=True)
        began = time.monotonic()
        page = frames.observe()
        view = BrowserView(
            url=context.tab.url,
            title=page.title,
            status=context.statuses.get(context.tab.loader_id),
            tabs=[tab.url for tab in self._context.tabs if not tab.closed],
            walk_id=self.walk_id,
            viewport=(size.width, size.height),
            controls=page.controls if call.wants == "controls" else [],
            milliseconds={"cdp_enumerate_ms": _ms_since(began)},
        )
        if page.cut_off:
            self.note("The page has more controls than are listed.")
        if call.wants == "diagnostics":
            view.diagnostics = self._diagnostics(frames, only_this_tab=bool(call.tab_filter))
        if call.screenshot:
            began = time.monotonic()
            view.screenshot = frames.send("Page.captureScreenshot", format="jpeg", quality=_JPEG_QUALITY)[
                "data"
            ]
            view.milliseconds["screenshot_ms"] = _ms_since(began)
        tally, self._surface.job_log = self._surface.job_log.tally(), JobLog()
        view.held, view.notes = tally.held, tally.notes
        picture, view.screenshot = view.screenshot, None  # base64 would be taken for a token
        return self._cache.redactor.record(view).model_copy(update={"screenshot": picture})

    def _fit_context(self) -> BrowserContext:
        if not self._context.is_fit:
            self._context.dispose()
            self._context = self._cache.new_context(self._browser)
        return self._context

    def _facing(self, tab_filter: str) -> BrowserContext:
        """The context as it would be with the wanted tab in front."""
        if not tab_filter:
            return self._context
        tabs = [tab for tab in self._context.tabs if not tab.closed]
        if not (wanted := [tab for tab in tabs if tab_filter.lower() in tab.url.lower()]):
            raise AppWalkerError(f"tab_filter: it is part of no tab's URL. The browser has {len(tabs)} open.")
        facing = copy.copy(self._context)
        facing.tabs = wanted[-1:]
        return facing

    def _drain(self) -> None:
        """Take in what the page has done by itself."""
        evidence = Evidence(steps=[])
        collect_evidence(self._context, evidence, Step(action_type="focus"), self._surface.job_log)
        self._keep(evidence)

    def _keep(self, evidence: Evidence) -> None:
        if (documents := self._context.tabs[0].documents) != self._documents:
            self._seen, self._documents = Diagnostics(), documents
        seen = self._seen
        failed = [
            one
            for one in evidence.requests
            if not (one.held or one.cancelled) and (one.error or (one.status or 0) >= 400)
        ]
        seen.errors = [*seen.errors, *evidence.errors][-MAX_LINES:]
        seen.console = [*seen.console, *evidence.console][-MAX_LINES:]
        seen.failed_requests = [*seen.failed_requests, *failed][-MAX_LINES:]

    def _diagnostics(self, frames: Frames, *, only_this_tab: bool) -> Diagnostics:
        seen, is_popup = self._seen, frames.context.tab is not self._context.tabs[0]

        def belongs(source: str) -> bool:
            return not only_this_tab or (source == "popup") == is_popup

        return Diagnostics(
            errors=[one for one in seen.errors if belongs(one.source)],
            console=[one for one in seen.console if belongs(one.source)],
            failed_requests=[one for one in seen.failed_requests if belongs(one.source)],
            metrics=_metrics(frames),
        )


def _metrics(frames: Frames) -> dict[str, float]:
    tab = frames.context.tab
    metrics: dict[str, float] = {}
    with contextlib.suppress(CdpError):
        timings = value_of(frames.wait(tab.start(tab.id, _TIMINGS, isolated=True)))
        metrics |= {ours: round(timings[name]) for name, ours in _TIMING_NAMES.items() if timings.get(name)}
        frames.send("Performance.enable")
        counted = {one["name"]: one["value"] for one in frames.send("Performance.getMetrics")["metrics"]}
        metrics |= {ours: counted[name] for name, ours in _METRIC_NAMES.items() if name in counted}
    return metrics


def _ms_since(began: float) -> int:
    return round((time.monotonic() - began) * 1000)
