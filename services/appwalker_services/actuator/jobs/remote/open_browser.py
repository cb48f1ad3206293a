"""One user's browser context, open between calls. It is a surface like a walk's, leash and all."""

import base64
import contextlib
import threading
import time
from collections.abc import Sequence

from appwalker.errors import AppWalkerError
from appwalker.records.evidence import Evidence
from appwalker.records.inspection import BrowserCall, BrowserView, Diagnostics
from appwalker.records.job import WalkJob
from appwalker.records.login import Login
from appwalker.records.step import Step
from appwalker.runtime.service import Work
from appwalker.text.formatting import one_line
from appwalker.views.steps import in_words
from appwalker_services.actuator.driver import MAX_LINES, Driver, DriverError, Impossible, PageHung, Platform
from appwalker_services.actuator.jobs.remote.form_visit import FormVisit
from appwalker_services.actuator.jobs.remote.standalone import NoFiles, PrivateState
from appwalker_services.actuator.login.manager import manager_for
from appwalker_services.actuator.login.session import session_on
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.job_log import JobLog
from appwalker_services.actuator.session.reachability import check_opened
from appwalker_services.actuator.session.step_loop import run_steps
from appwalker_services.actuator.session.surface import Surface
from appwalker_services.actuator.session.walk_cache import LeashedDriver, WalkCache


class OpenBrowser:
    def __init__(self, platform: Platform, job: WalkJob, login: Login | None) -> None:
        self.job = job
        self.login = login
        self.walk_id: str | None = None
        self._cache = WalkCache(job, login)
        self._work = Work(job, 1, NoFiles(), PrivateState(), login, threading.Event())
        self._leashed = self._cache.new_driver(platform)
        self._surface = Surface(self._cache, self._work, JobLog(), self._fit_driver, is_proof=True)
        self._session = session_on(self._surface, manager_for(login))
        self._session.tolerant = True
        self._seen = Diagnostics()
        self._documents = [0]
        self.form_visit = FormVisit(self._session)

    @property
    def is_fit(self) -> bool:
        return self._leashed.driver.is_fit

    def close(self) -> None:
        self._work.cancelled.set()
        with contextlib.suppress(Exception):  # its browser may be gone already
            self._leashed.driver.close()

    def open(self, url: str) -> None:
        if not self._surface.trail:
            self._session.reset()
        check_opened(self._act(Step(action_type="open_url", value=url)), with_status=False)

    def do(self, steps: Sequence[Step]) -> None:
        """Stops, with a note, at the first step that cannot be done."""

        def act(index: int, step: Step) -> Acted:
            if step.action_type == "open_url" and not self._surface.scope.may_open(step.value or ""):
                raise Impossible(f"{step.value} is outside the app")
            acted = self._act(step, watches_errors=True)
            if trouble := _trouble(acted.evidence):
                self.note(f"Step {index + 1} ({in_words([step])[0]}) crashed the page: {trouble}.")
            if acted.outside and not acted.obstacle:
                self.note(f"Step {index + 1} leads to {acted.outside[0]}, which is outside the app.")
            return acted

        done = run_steps(self._surface, steps, act)
        if (at := done.stopped_at) is not None:
            named = f"Step {at + 1} ({in_words([steps[at]])[0]})"
            self.note(f"{named} was not done, nor any after it: {done.obstacle}.")

    def note(self, text: str) -> None:
        self._surface.job_log.notes.append(text)

    def view(self, call: BrowserCall) -> BrowserView:
        if not self.is_fit:
            raise PageHung(" ".join(["The page hung or crashed.", *self._surface.job_log.notes[-2:]]))
        self._work.cancelled.wait(call.collect_ms / 1000)
        self._drain()
        driver, size = self._facing(call.tab_filter), self.job.config.viewport
        began = time.monotonic()
        page = driver.observe()
        view = BrowserView(
            url=driver.window.url,
            title=page.title,
            status=driver.window.status,
            tabs=[window.url for window in self._surface.driver.windows],
            walk_id=self.walk_id,
            viewport=(size.width, size.height),
            controls=page.controls if call.wants == "controls" else [],
            milliseconds={"cdp_enumerate_ms": _ms_since(began)},
        )
        if page.cut_off:
            self.note("The page has more controls than are listed.")
        if call.wants == "diagnostics":
            view.diagnostics = self._diagnostics(driver, only_this_tab=bool(call.tab_filter))
        if call.screenshot:
            began = time.monotonic()
            view.screenshot = base64.b64encode(driver.screenshot() or b"").decode() or None
            view.milliseconds["screenshot_ms"] = _ms_since(began)
        tally, self._surface.job_log = self._surface.job_log.tally(), JobLog()
        view.held, view.notes = tally.held, tally.notes
        picture, view.screenshot = view.screenshot, None  # base64 would be taken for a token
        return self._cache.redactor.record(view).model_copy(update={"screenshot": picture})

    def _fit_driver(self) -> LeashedDriver:
        if not self.is_fit:
            self._leashed.driver.close()
            self._leashed = self._cache.new_driver(self._leashed.platform)
        return self._leashed

    def _facing(self, tab_filter: str) -> Driver:
        driver = self._surface.driver
        if not tab_filter:
            return driver
        if not (wanted := [one for one in driver.windows if tab_filter.lower() in one.url.lower()]):
            count = len(driver.windows)
            raise AppWalkerError(f"tab_filter: it is part of no tab's URL. The browser has {count} open.")
        return driver.facing(wanted[-1])

    def _act(self, step: Step, *, watches_errors: bool = False) -> Acted:
        self._drain()
        acted = self._session.act(step)
        if watches_errors and acted.evidence.errors and self.is_fit:
            with contextlib.suppress(DriverError):
                acted.evidence.audit = self._surface.driver.audit()
        self._keep(acted.evidence)
        return acted

    def _drain(self) -> None:
        """Take in what the page has done by itself."""
        self._keep(self._surface.collect().evidence)

    def _keep(self, evidence: Evidence) -> None:
        if (documents := [one.documents for one in self._surface.driver.windows[:1]]) != self._documents:
            self._seen, self._documents = Diagnostics(), documents
        seen, sent = self._seen, (one for one in evidence.requests if not (one.held or one.cancelled))
        failed = [one for one in sent if one.error or (one.status or 0) >= 400]
        seen.errors = [*seen.errors, *evidence.errors][-MAX_LINES:]
        seen.console = [*seen.console, *evidence.console][-MAX_LINES:]
        seen.failed_requests = [*seen.failed_requests, *failed][-MAX_LINES:]

    def _diagnostics(self, driver: Driver, *, only_this_tab: bool) -> Diagnostics:
        seen, is_popup = self._seen, driver.window.id != self._surface.driver.windows[0].id

        def belongs(source: str) -> bool:
            return not only_this_tab or (source == "popup") == is_popup

        return Diagnostics(
            errors=[one for one in seen.errors if belongs(one.source)],
            console=[one for one in seen.console if belongs(one.source)],
            failed_requests=[one for one in seen.failed_requests if belongs(one.source)],
            metrics=driver.metrics(),
        )


def _trouble(evidence: Evidence) -> str:
    if evidence.hung or evidence.crashed:
        return "it hangs" if evidence.hung else "its renderer is gone"
    thrown = next((one for one in evidence.errors if one.source == "page"), None)
    is_blank = evidence.audit is not None and not evidence.audit.painted
    return f'it threw "{one_line(thrown.message, 200)}"' + ", and is now blank" * is_blank if thrown else ""


def _ms_since(began: float) -> int:
    return round((time.monotonic() - began) * 1000)
