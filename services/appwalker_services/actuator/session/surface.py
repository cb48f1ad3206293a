"""The browser as a surface: observe, act, reset. Every step passes the leash here."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Literal
from urllib.parse import urldefrag

from appwalker.leash import Ruling
from appwalker.records.evidence import Evidence, Failure, Request
from appwalker.records.finding import Shot
from appwalker.records.login import SavedSession
from appwalker.records.step import Step
from appwalker.records.surface import Observation
from appwalker.runtime.service import Work
from appwalker.web.identity import fingerprint_of, kinds_of
from appwalker.web.urls import rough_route
from appwalker_services.actuator.drivers.chromium import storage
from appwalker_services.actuator.drivers.chromium.cdp import BrowserLost, CdpError, NoAnswer
from appwalker_services.actuator.drivers.chromium.context import BrowserContext
from appwalker_services.actuator.drivers.chromium.frames import Frames
from appwalker_services.actuator.drivers.chromium.input import Impossible, Input, Target
from appwalker_services.actuator.drivers.chromium.interceptor import MAX_DIALOGS
from appwalker_services.actuator.drivers.chromium.script_engine import interrupt
from appwalker_services.actuator.drivers.chromium.tab import NAVIGATION_TIMEOUT_S, Cancelled
from appwalker_services.actuator.drivers.chromium.traffic import Exchange
from appwalker_services.actuator.session.after_action import AfterAction, Capture
from appwalker_services.actuator.session.camera import Camera
from appwalker_services.actuator.session.evidence import collect_evidence, retry_after_s
from appwalker_services.actuator.session.job_log import JobLog
from appwalker_services.actuator.session.placeholders import Placeholders
from appwalker_services.actuator.session.targeting import StepRefused, Targeting
from appwalker_services.actuator.session.walk_cache import WalkCache

_TYPING = ("fill", "select", "check", "uncheck", "upload")
_MAX_EARLIER_FAILURES = 20


@dataclass
class Acted:
    steps: list[Step]
    """The step as it was done, after any that got a banner out of its way."""
    evidence: Evidence
    result: Literal["done", "unreachable", "leashed"] = "done"
    reason: str = ""
    page: Observation | None = None
    stored: bool = False
    """It changed what the browser stores."""
    before: Shot | None = None
    retry_after_s: float | None = None
    outside: list[str] = field(default_factory=list)
    """Addresses out of scope that it tried to open."""
    exchanges: list[Exchange] = field(default_factory=list)

    @property
    def step(self) -> Step:
        return self.steps[-1]

    @property
    def document(self) -> Request | None:
        return next((one for one in reversed(self.evidence.requests) if one.is_page), None)

    @property
    def failure(self) -> Failure | None:
        """Of the page that it asked for."""
        return self.document.failure if self.document else None


class Surface:
    def __init__(
        self,
        cache: WalkCache,
        work: Work,
        job_log: JobLog,
        provide: Callable[[], BrowserContext],
        *,
        is_proof: bool,
    ) -> None:
        """`provide` gives a fit context: the same one again, or a new one after a hang."""
        self.cache = cache
        self.work = work
        self.job_log = job_log
        self.camera = Camera(work, job_log)
        self.page: Observation | None = None
        """As last observed. None once something has been done without a look."""
        self.trail: list[Step] = []
        self.brisk = False
        """A control that is missing is likely to stay so, as on a path that was cut short on trial."""
        self.context = provide()
        self._provide = provide
        self._is_proof = is_proof
        self._placeholders = Placeholders(cache.login)
        self._seed: str | None = None
        self._failures: list[Request] = []
        self._old_spinners: set[str] = set()

    @property
    def frames(self) -> Frames:
        return Frames(self.context, self.work.cancelled, is_proof=self._is_proof)

    def reset(self, session: SavedSession | None = None) -> None:
        """Forget everything but the login. The next step must open a URL."""
        with self.job_log.phase("reset"):
            if self.context.is_fit:
                self.leave_page()
            self.context = self._provide()
            self._remove_seed()
            if self.context.origins:
                storage.clear(self.context)
            if session:
                self._seed = storage.restore(self.context, session, self.cache.job.app_url)
        self.page, self.trail = None, []
        self._placeholders.renew()

    def leave_page(self) -> None:
        """Close the popups, and keep the page from doing any more."""
        context = self.context
        for tab in context.tabs[1:]:
            if not tab.closed:
                context.close_tab(tab)
        try:
            self.frames.probe_all("freeze")
        except NoAnswer:
            interrupt(context)
            context.spoiled = True

    def act(self, step: Step, capture: Capture, *, trusted: bool = False, photograph: bool = False) -> Acted:
        """`trusted` is for the steps of a login, which the leash exempts."""
        context = self.context
        step = step.model_copy(update={"wrote": False, "opens_popup": False})
        if step.action_type != "open_url":
            step.page_url = context.tab.url
        acted = Acted([step], Evidence(steps=[], url_before=step.page_url or ""))
        context.interceptor.logging_in = trusted
        try:
            self._act(acted, capture, trusted, photograph)
        except StepRefused as refusal:
            acted.result, acted.reason = "leashed", refusal.held.reason
            self.job_log.held.append(refusal.held)
        except Impossible as error:
            acted.result, acted.reason = "unreachable", str(error)
        except NoAnswer:
            acted.evidence.hung = len(context.interceptor.dialogs) <= MAX_DIALOGS
            acted.evidence.hang_stack = interrupt(context)
            context.spoiled, acted.page, self.page = True, None, None
        except CdpError as error:
            if not context.wait_until(lambda: context.tab.crashed, 0.2):
                acted.result, acted.reason = "unreachable", f"the page changed under it ({error})"
            self.page = None
        except Cancelled:
            collect_evidence(context, acted.evidence, step, self.job_log)  # for its writes
            raise
        if context.browser.is_lost:
            raise BrowserLost("Chromium has ended.")
        self._conclude(acted)
        return acted

    def value_of(self, step: Step) -> str:
        """As it is typed since the last reset."""
        return self._placeholders.fill(step.value) or ""

    def linger(self) -> None:
        """For what the page does late, such as the redirect after a login."""
        after_action = AfterAction(self.frames, self.job_log, Evidence(steps=[]), Capture.LOOK)
        self.frames.probe_all("resume")
        after_action.follow(is_typing=False, promises_effect=True, old_spinners=set())
        self.page = after_action.latest

    def _act(self, acted: Acted, capture: Capture, trusted: bool, photograph: bool) -> None:
        step, evidence, frames = acted.step, acted.evidence, self.frames
        inputs, known, tab = Input(frames), self.page, self.context.tab
        with self.job_log.phase("act"):
            targeting = Targeting(
                self.cache.leash, frames, capture, partial(self._clear_the_way, acted), brisk=self.brisk
            )
            target, ruling = targeting.to(step, evidence, trusted=trusted, after=self.trail[-1:])
            self.context.interceptor.during = ruling
        if photograph and step.action_type != "open_url":
            acted.before = self.camera.shot(self.context, target.box if target else None)
        with self.job_log.phase("act"):
            if target and target.point and step.action_type != "hover":
                inputs.move(target.point)  # before the action begins: a tooltip is no effect
            self.page = None
            after_action = AfterAction(frames, self.job_log, evidence, capture)
            stored = self._do(inputs, step, target, ruling)
        promises = step.action_type == "click"
        after_action.follow(
            is_typing=step.action_type in _TYPING, promises_effect=promises, old_spinners=self._old_spinners
        )
        self._remove_seed()
        acted.page, self.page = after_action.page, after_action.latest
        evidence.new_document = after_action.is_new_document
        step.opens_popup = self.context.tab is not tab and not tab.closed
        is_link = step.action_type == "open_url" or bool(
            target and target.control.href and evidence.new_document
        )
        acted.stored = (
            not is_link and None not in (stored, after_action.stored) and stored != after_action.stored
        )
        if not evidence.effects and known and acted.page and target and _revealed(known, acted.page, target):
            evidence.effects.append("dom")
        if target and target.takes_enter:
            self._own_up_to_keyboard(step, after_action)

    def _own_up_to_keyboard(self, step: Step, after_action: AfterAction) -> None:
        if not after_action.did_something("focus", "scroll"):
            raise Impossible("the pointer cannot reach it, and Enter on it did nothing")
        step.action_type, step.value = "press", "Enter"
        self.job_log.notes.append(
            f'"{step.target_label or step.selector}" on {rough_route(step.page_url or "")} is out of the '
            "pointer's reach, and was pressed with the keyboard."
        )

    def _do(self, inputs: Input, step: Step, target: Target | None, ruling: Ruling | None) -> int | None:
        """Returns the fingerprint of the browser's storage from before."""
        value = self._placeholders.fill(step.value)
        if step.action_type == "open_url":
            self._open(value or "")
            return None
        mute_sockets = bool(
            ruling and (ruling.verdict != "allow" or (ruling.writes and not self.cache.job.may_write))
        )
        stored: int | None = self.frames.probe_all("begin", mute_sockets)[0]
        tab, documents = self.context.tab, self.context.tab.documents
        try:
            inputs.do(step, value, target)
        except CdpError:
            if tab.is_alive and not tab.navigating and tab.documents == documents:
                raise
        return stored

    def _open(self, url: str) -> None:
        context, interceptor = self.context, self.context.interceptor
        if interceptor.scope.is_app(url):
            interceptor.admit(url)
        interceptor.starting = url == self.cache.job.app_url
        if "#" in url and urldefrag(url).url == urldefrag(context.tab.url).url:
            self.blank()  # or only the fragment would change
        documents = context.tab.documents
        context.tab.expect_navigation(NAVIGATION_TIMEOUT_S)
        try:
            error = self.frames.send("Page.navigate", url=url).get("errorText")
        except CdpError as refusal:
            context.tab.end_navigation()
            raise Impossible(f"{url} cannot be opened: {refusal}") from None
        finally:
            interceptor.starting = False
        if error == "net::ERR_ABORTED" and context.tab.documents == documents:
            context.tab.end_navigation()

    def blank(self) -> None:
        tab = self.context.tab
        documents = tab.documents
        self.frames.send("Page.navigate", url="about:blank")
        self.context.wait_until(lambda: tab.documents != documents or not tab.is_alive, 5)

    def _clear_the_way(self, acted: Acted, step: Step) -> bool:
        done = self.act(step, Capture.PASS)
        if done.result == "done":
            acted.steps[-1:-1] = done.steps
            acted.stored = acted.stored or done.stored
        return done.result == "done"

    def _conclude(self, acted: Acted) -> None:
        context, evidence = self.context, acted.evidence
        tab = context.tab
        acted.outside = list(context.interceptor.outside)
        exchanges = acted.exchanges = collect_evidence(context, evidence, acted.step, self.job_log)
        acted.retry_after_s = retry_after_s(
            [one for one in exchanges if context.interceptor.scope.is_app(one.request.url)]
        )
        evidence.crashed = tab.crashed
        context.spoiled = context.spoiled or tab.crashed
        evidence.url, evidence.status = tab.url, context.statuses.get(tab.loader_id)
        if acted.step.opens_popup and not tab.documents and (acted.outside or "download" in evidence.effects):
            context.close_tab(tab)
            acted.page, acted.step.opens_popup, evidence.new_document, self.page = None, False, False, None
            evidence.url, evidence.audit = context.tab.url, None
        if evidence.new_document or evidence.url != evidence.url_before:
            evidence.effects.append("navigation")
        evidence.effects = sorted(set(evidence.effects))
        evidence.appeared = [] if evidence.new_document else list(dict.fromkeys(evidence.appeared))
        if evidence.new_document:
            self._failures, self._old_spinners = [], self._old_spinners & _spinners_of(evidence)
        evidence.earlier_failures = self._failures[-_MAX_EARLIER_FAILURES:]
        self._failures += [
            one for one in evidence.requests if one.held or one.error or (one.status or 0) >= 400
        ]
        if page := acted.page:
            evidence.title, evidence.look, evidence.complaints = (
                page.title,
                fingerprint_of(page),
                page.complaints,
            )
        evidence.source_maps = self.cache.maps.maps_for(evidence, context, self.work.files)
        if acted.result == "done":
            self.trail.append(acted.step)

    def _remove_seed(self) -> None:
        if self._seed:
            self.context.tabs[0].session.post(
                "Page.removeScriptToEvaluateOnNewDocument", identifier=self._seed
            )
        self._seed = None


def _revealed(before: Observation, after: Observation, target: Target) -> bool:
    """Whether style rules alone showed controls. Those of a hovered row are not its button's doing."""
    in_row = bool(target.control.pattern) and not target.control.in_menu
    return not in_row and not kinds_of(after) <= kinds_of(before)


def _spinners_of(evidence: Evidence) -> set[str]:
    return {one.selector for one in evidence.audit.spinners} if evidence.audit else set()
