"""A tester's open browsers: one driver for each user, in a browser that runs only while one is open."""

import contextlib
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import structlog

from appwalker.errors import AppWalkerError
from appwalker.records.inspection import BrowserCall, BrowserView
from appwalker.records.job import WalkJob
from appwalker.records.login import Login
from appwalker.records.step import Step
from appwalker.runtime.ledger import Ledger
from appwalker.runtime.messages import Expand
from appwalker.runtime.remote_calls import CallQueue, Envelope, Reply
from appwalker.runtime.service import Work
from appwalker.secrets.redaction import Redactor
from appwalker.settings import Settings
from appwalker.storage.connection import REDIS_AWAY
from appwalker.web.urls import origin_of
from appwalker_services.actuator.driver import Cancelled, PageChanged, PageHung, Platform, PlatformLost
from appwalker_services.actuator.jobs.remote.open_browser import OpenBrowser
from appwalker_services.actuator.session.job_log import WalkFailure
from appwalker_services.actuator.session.pacing import Disturbed

MAX_SESSIONS = 8
WALKS_REMEMBERED = 32
_NO_PAGE = "The browser shows no page: give ensure_tester_vm a url, or give a walk_id."

log = structlog.get_logger()


@dataclass(frozen=True)
class WalkPosition:
    """The state that a walk last explored on this tester."""

    job: WalkJob
    login: Login | None
    path: list[Step]
    url: str
    at: float = field(default_factory=time.monotonic)


@dataclass
class RemoteSession:
    turn: threading.Lock = field(default_factory=threading.Lock)
    browser: OpenBrowser | None = None
    calls: int = 0
    """Under way."""
    used_at: float = 0
    moved_at: float = 0


class RemoteSessions:
    def __init__(self, settings: Settings, launch: Callable[[], Platform]) -> None:
        self._settings = settings
        self._launch = launch
        self._lock = threading.Lock()
        self._starting = threading.Lock()
        self._platform: Platform | None = None
        self._remotes: dict[str, RemoteSession] = {}
        self._walks: OrderedDict[str, WalkPosition] = OrderedDict()
        self._threads = ThreadPoolExecutor(2 * MAX_SESSIONS, thread_name_prefix="open-browser")
        self._closed = False

    def note(self, work: Work, message: Expand) -> None:
        with self._lock:
            self._walks.pop(work.job.walk_id, None)
            self._walks[work.job.walk_id] = WalkPosition(work.job, work.login, message.path, message.url)
            if len(self._walks) > WALKS_REMEMBERED:
                self._walks.popitem(last=False)

    def attend(self, queue: CallQueue, ledger: Ledger) -> None:
        """Take the next call, if one comes within a second."""
        self._close_idle(self._settings.open_browser_idle_s)
        if (envelope := queue.next()) and not self._closed:
            self._threads.submit(self._answer, envelope, queue, ledger)

    def close(self) -> None:
        self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        with self._lock:
            for remote in self._remotes.values():
                _close_browser(remote)
            self._remotes.clear()
        self._close_idle(0)

    def _answer(self, envelope: Envelope, queue: CallQueue, ledger: Ledger) -> None:
        login = None
        try:
            call, login = queue.unseal(envelope)
            reply = Reply(view=self._serve(call, login, ledger))
        except (AppWalkerError, WalkFailure) as error:
            reply = Reply(error=Redactor(login).text(str(error)))
        except Exception as error:
            log.error("browser call failed", error=type(error).__name__)
            reply = Reply(error=f"The tester failed at the call ({type(error).__name__}).")
        with contextlib.suppress(*REDIS_AWAY):
            queue.answer(envelope, reply)

    def _serve(self, call: BrowserCall, login: Login | None, ledger: Ledger) -> BrowserView:
        name = f"{call.owner}\n{call.form.walkthrough_id}" if call.form else call.owner
        with self._lock:
            is_new = name not in self._remotes
            if is_new and len(self._remotes) >= MAX_SESSIONS:
                raise AppWalkerError(f"The tester already keeps {MAX_SESSIONS} browsers open: try another.")
            remote = self._remotes.setdefault(name, RemoteSession())
            remote.calls += 1
        try:
            with remote.turn:
                view = self._show(remote, call, login, ledger)
        except (PlatformLost, PageHung, Cancelled):
            _close_browser(remote)
            raise AppWalkerError("The page hung or crashed, and was closed: open it again.") from None
        except Disturbed as error:
            raise AppWalkerError(f"The browser could not log in: {error}.") from None
        except PageChanged:
            raise AppWalkerError("The page changed while it was read: call again.") from None
        finally:
            with self._lock:
                remote.calls, remote.used_at = remote.calls - 1, time.monotonic()
                if call.wants == "close" and not remote.calls:
                    self._remotes.pop(name, None)
        view.vm_name, view.is_new = self._settings.vm_name, is_new
        view.idle_s = self._settings.open_browser_idle_s
        return view

    def _show(
        self, remote: RemoteSession, call: BrowserCall, login: Login | None, ledger: Ledger
    ) -> BrowserView:
        if call.wants == "close":
            _close_browser(remote)
            return BrowserView()
        if call.form:
            if call.job:
                self._browser_for(remote, call.job, login)
            if remote.browser is None:
                raise AppWalkerError("The walkthrough's browser has been closed.")
            return remote.browser.form_visit.serve(call, call.form)
        if position := self._walk_to_show(remote, call, ledger):
            self._follow(remote, position)
        elif call.job:
            browser = self._browser_for(remote, call.job, login)
            browser.walk_id = call.walk_id
            if call.walk_id:
                browser.note("The tester has forgotten the walk: this is its last URL, with no login.")
            browser.open(call.job.app_url)
        if remote.browser is None:
            if call.wants != "page" or call.steps:
                raise AppWalkerError(_NO_PAGE)
            self._started()
            return BrowserView(url="about:blank")
        if call.steps:
            remote.moved_at = time.monotonic()
            remote.browser.do(call.steps)
        return remote.browser.view(call)

    def _walk_to_show(self, remote: RemoteSession, call: BrowserCall, ledger: Ledger) -> WalkPosition | None:
        """The one that is named, or else the user's latest, if it was stopped since the last move."""
        with self._lock:
            own = [one for one in self._walks.values() if one.job.owner == call.owner]
        if call.walk_id:
            return next((one for one in own if one.job.walk_id == call.walk_id), None)
        if call.job or call.steps or call.wants == "page" or not own:
            return None
        if remote.browser is None:
            return own[-1]
        entry = ledger.entry(own[-1].job.walk_id) if own[-1].at > remote.moved_at else None
        return own[-1] if entry and entry.halted == "stopped" else None

    def _follow(self, remote: RemoteSession, position: WalkPosition) -> None:
        job, path = position.job, position.path
        if remote.browser and remote.browser.walk_id == job.walk_id and remote.moved_at > position.at:
            return
        _close_browser(remote)
        browser = self._browser_for(remote, job, position.login)
        browser.walk_id = job.walk_id
        if any(step.wrote for step in path):
            browser.note("The walk's way here changes data, so only its URL was opened.")
            browser.open(position.url)
        elif path and path[0].action_type == "open_url":
            browser.open(path[0].value or job.app_url)
            browser.do(path[1:])
        else:
            browser.open(position.url or job.app_url)

    def _browser_for(self, remote: RemoteSession, job: WalkJob, login: Login | None) -> OpenBrowser:
        """Cookies and storage are kept for as long as the app, the leash and the login stay the same."""
        remote.moved_at, old = time.monotonic(), remote.browser
        if old and old.is_fit and _terms(old.job) == _terms(job) and login in (None, old.login):
            return old
        _close_browser(remote)
        remote.browser = OpenBrowser(self._started(), job, login)
        return remote.browser

    def _started(self) -> Platform:
        with self._starting:
            if self._closed:
                raise PlatformLost("The tester is shutting down.")
            if self._platform and self._platform.is_lost:
                self._platform.close()
                self._platform = None
            self._platform = self._platform or self._launch()
            _ = self._platform.version  # connects, which two threads must not do at once
            return self._platform

    def _close_idle(self, idle_s: float) -> None:
        since = time.monotonic() - idle_s
        with self._lock:
            for owner, remote in list(self._remotes.items()):
                if not remote.calls and remote.used_at < since:
                    _close_browser(self._remotes.pop(owner))
            for walk_id in [w for w, position in self._walks.items() if position.at < since]:
                del self._walks[walk_id]
            if self._remotes:
                return
            with self._starting:
                browser, self._platform = self._platform, None
        if browser:
            browser.close()


def _close_browser(remote: RemoteSession) -> None:
    browser, remote.browser = remote.browser, None
    if browser:
        browser.close()


def _terms(job: WalkJob) -> object:
    incidental = {"walk_id", "app_url", "app_name", "vm_name", "address_rule"}
    return origin_of(job.app_url), job.model_dump(exclude=incidental)
