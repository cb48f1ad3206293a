"""The leashed act: every step, whoever proposed it, passes the leash here on its way to the driver."""

import contextlib
from collections.abc import Callable
from functools import partial

from appwalker.leash import Ruling
from appwalker.records.evidence import Evidence, PageError, Request
from appwalker.records.login import SavedSession
from appwalker.records.step import Step
from appwalker.records.surface import Control, Observation
from appwalker.runtime.service import Work
from appwalker.web.descriptions import description_of
from appwalker.web.identity import fingerprint_of, kinds_of
from appwalker.web.own_rows import is_in_own_row
from appwalker.web.scope import Scope
from appwalker.web.urls import rough_route
from appwalker_services.actuator.driver import (
    Cancelled,
    Driver,
    Impossible,
    PageChanged,
    PageHung,
    Platform,
    PlatformLost,
    Target,
)
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.additions import AddedRecords
from appwalker_services.actuator.session.after_action import AfterAction, Capture
from appwalker_services.actuator.session.camera import Camera
from appwalker_services.actuator.session.evidence import collect_evidence, retry_after_s
from appwalker_services.actuator.session.job_log import JobLog
from appwalker_services.actuator.session.placeholders import Placeholders
from appwalker_services.actuator.session.targeting import RuledLink, Shortcut, StepRefused, Targeting
from appwalker_services.actuator.session.walk_cache import LeashedDriver, WalkCache

_TYPING = ("fill", "select", "check", "uncheck", "upload")
_MAX_EARLIER_FAILURES = 20
_MAX_EARLIER_ERRORS = 5
_CRASH_SHOWS_S = 0.2

Provide = Callable[[], LeashedDriver]
"""Gives a fit driver: the same one again, or a new one after a hang."""


class Surface:
    def __init__(
        self, cache: WalkCache, work: Work, job_log: JobLog, provide: Provide, *, is_proof: bool
    ) -> None:
        self.cache = cache
        self.work = work
        self.job_log = job_log
        self.page: Observation | None = None
        """As last observed. None once something has been done that was not observed."""
        self.trail: list[Step] = []
        self.brisk = False
        """A control that is missing is likely to stay so, as on a path that was cut short on trial."""
        self.reads_conditions = False
        """The steps are there for what the pages show in the end, so late timers are not waited for."""
        self._provide = provide
        self._is_proof = is_proof
        self.placeholders = Placeholders(cache.login)
        self.additions = AddedRecords(cache.leash, job_log)
        self._failures: list[Request] = []
        self._errors: list[PageError] = []
        self._old_spinners: set[str] = set()
        self._is_clearing = False
        cache.leash.own.memory = work.board
        self._take_driver()

    @property
    def scope(self) -> Scope:
        return self._leashed.leash.scope

    @property
    def platform(self) -> Platform:
        return self._leashed.platform

    @property
    def is_proof(self) -> bool:
        return self._is_proof

    @property
    def camera(self) -> Camera:
        return Camera(self.work, self.job_log)

    def reset(self, session: SavedSession | None = None) -> None:
        """Forget everything but the login. The next step must open a URL."""
        with self.job_log.phase("reset"):
            if self.driver.is_fit:
                self.driver.freeze()
            self._take_driver()
            self.driver.reset(session)
        self._leashed.leash.forget()
        self.page, self.trail = None, []
        self.placeholders.renew()

    def act(
        self,
        step: Step,
        capture: Capture,
        *,
        trusted: bool = False,
        photograph: bool = False,
        by: Shortcut | None = None,
    ) -> Acted:
        """`trusted` is for the steps of a login, which the leash exempts."""
        ahead = by if isinstance(by, RuledLink) else None
        step = step.model_copy(
            update={"wrote": False, "held": False, "opens_popup": False, "confirms": False}
        )
        if step.action_type != "open_url":
            step.page_url = ahead.target.page.url if ahead else self.driver.window.url
        acted = Acted([step], Evidence(steps=[], url_before=step.page_url or ""))
        self._leashed.is_used, self._leashed.leash.logging_in = True, trusted
        try:
            if ahead:
                self._follow(acted, capture, ahead)
            elif by:
                self._route(acted, capture)
            else:
                self._act(acted, capture, trusted, photograph)
        except StepRefused as refusal:
            acted.result, acted.reason = "leashed", refusal.held.reason
            self.job_log.held.append(refusal.held)
        except Impossible as error:
            acted.result, acted.reason = "unreachable", str(error)
        except PageHung:
            stack = self.driver.interrupt()
            acted.evidence.hung, acted.evidence.hang_stack = stack is not None, stack or []
            acted.page = self.page = None
        except PageChanged as error:
            if not self.driver.has_crashed(_CRASH_SHOWS_S):
                acted.result, acted.reason = "unreachable", f"the page changed under it ({error})"
            self.page = None
        except Cancelled:
            with contextlib.suppress(PlatformLost):
                self.collect(acted)  # for its writes
            raise
        self._conclude(acted)
        if acted.result == "done":
            self.trail.append(_opening(ahead) if ahead else acted.step)
        return acted

    def rule_ahead(self, step: Step) -> RuledLink | None:
        """On a link of the present page, which is to be followed later."""
        with self.job_log.phase("act"), contextlib.suppress(PageChanged, PageHung):
            return Targeting(self._rule, self.driver, bool, is_proof=False, brisk=True).ahead(step)
        return None

    def collect(self, acted: Acted | None = None) -> Acted:
        """Add what the driver has reported since to an action, or else take it as the page's own doing."""
        acted = acted or _no_action()
        events = collect_evidence(self._leashed, acted.evidence, acted.step, self.job_log)
        acted.exchanges += events.exchanges
        acted.outside += events.outside
        self.additions.note_writes(self._leashed, acted.step, events)
        return acted

    def observed(self) -> Observation:
        """The page, read now if the last step left it unread."""
        if not self.page and self.driver.is_fit:
            with contextlib.suppress(PageChanged):
                self.page = self.driver.observe()
        return self.page or Observation(url=self.driver.window.url)

    def linger(self) -> None:
        """For what the page does late, such as the redirect after a login."""
        after = self._after_action(_no_action(), Capture.TRIAL)
        self.driver.resume_action()
        after.follow(is_typing=False, promises_effect=True, old_spinners=set())
        self.page = after.latest

    def _take_driver(self) -> None:
        self._leashed = self._provide()
        self.driver: Driver = self._leashed.driver
        self.driver.cancelled = self.work.cancelled

    def _after_action(self, acted: Acted, capture: Capture) -> AfterAction:
        has_model = self.cache.job.config.mode != "mechanical"
        after = AfterAction(self.driver, self.job_log, acted.evidence, capture, reads_canvases=has_model)
        if acted.step.experiment or self.reads_conditions:
            after.hurry_late_timers()
        return after

    def _act(self, acted: Acted, capture: Capture, trusted: bool, photograph: bool) -> None:
        step, evidence, driver = acted.step, acted.evidence, self.driver
        known, window = self.page, driver.window
        with self.job_log.phase("act"):
            clear = partial(self._clear_the_way, acted)
            targeting = Targeting(self._rule, driver, clear, is_proof=self._is_proof, brisk=self.brisk)
            own = {"selector": self.placeholders.fill(step.selector)}
            sought = step.model_copy(update=own) if is_in_own_row(step) else step
            target, ruling = targeting.to(sought, evidence, capture, trusted=trusted, after=self.trail[-1:])
        step.presses = sought.presses
        if target and not (step.target_label or step.target_description or step.point):
            step.target_description = description_of(target.control)
        if photograph and step.action_type != "open_url":
            acted.before = self.camera.shot(driver, target.box if target else None)
        with self.job_log.phase("act"):
            if target and step.action_type != "hover":
                driver.point_at(target)
            self.page = None
            after = self._after_action(acted, capture)
            stored = self._perform(step, target, ruling)
        is_typing, is_click = step.action_type in _TYPING, step.action_type == "click"
        after.follow(is_typing=is_typing, promises_effect=is_click, old_spinners=self._old_spinners)
        acted.page, self.page = after.page, after.latest
        evidence.new_document = after.is_new_document
        step.opens_popup = driver.window.id != window.id and window.id in (one.id for one in driver.windows)
        has_moved = evidence.new_document or driver.window.url != window.url
        is_link = step.navigates or bool(target and target.control.href and has_moved)
        acted.stored = not is_link and None not in (stored, after.stored) and stored != after.stored
        if not evidence.effects and known and acted.page and target and _revealed(known, acted.page, target):
            evidence.effects.append("dom")
        if target and target.takes_enter:
            self._record_as_key_press(step, after)
        elif is_click and capture is Capture.TRIAL and self._awaits_file(step):
            step.action_type = "upload"
            self._act(acted, capture, trusted, photograph=False)

    def _follow(self, acted: Acted, capture: Capture, link: RuledLink) -> None:
        acted.evidence.control, acted.evidence.reach = link.target.control, link.target.reach
        opening, first, history = _opening(link), self.driver.windows[0], self._leashed.leash.history
        history.enter((first.id, first.documents))
        history.begin(acted.step, None, link.target.page, link.ruling)
        self._go(acted, capture, lambda: self.driver.perform(opening, opening.value, None))

    def _route(self, acted: Acted, capture: Capture) -> None:
        step = acted.step
        if (ruling := self._rule(step, None, Observation(url=self.driver.window.url))).verdict != "allow":
            raise Impossible(ruling.reason)
        self._leashed.leash.history.begin(step, None, None, ruling)
        self._go(acted, capture, lambda: self.driver.route(self.placeholders.fill_url(step.value or "")))

    def _go(self, acted: Acted, capture: Capture, navigate: Callable[[], object]) -> None:
        self._leashed.leash.retracing, self.page = False, None
        with self.job_log.phase("act"):
            after = self._after_action(acted, capture)
            navigate()
        after.follow(is_typing=False, promises_effect=False, old_spinners=self._old_spinners)
        acted.page, self.page, acted.evidence.new_document = after.page, after.latest, after.is_new_document

    def _awaits_file(self, click: Step) -> bool:
        """Exploration gives a file to a chooser that a button has opened. A replay does as it is told."""
        if self._is_proof or self.cache.job.config.fuzz == "off":
            return False
        target = "file_chooser" in self.driver.events(keep=True).effects and self.driver.locate(click)
        return bool(target and not target.control.field)

    def _rule(self, step: Step, control: Control | None, page: Observation) -> Ruling:
        history, first = self._leashed.leash.history, self.driver.windows[0]
        history.enter((first.id, first.documents))
        self.cache.leash.own.made_up = self.placeholders.unique
        self.cache.leash.own.note_page(page)
        ruling = self.cache.leash.control(step, control, page, history.lead)
        if self.platform.capabilities.blocks_requests:
            return ruling
        return self.cache.leash.without_blocking(step, control, ruling)

    def _record_as_key_press(self, step: Step, after: AfterAction) -> None:
        if not after.did_something("focus", "scroll"):
            raise Impossible("the pointer cannot reach it, and Enter on it did nothing")
        step.action_type, step.value = "press", "Enter"
        named = f'"{step.target_label}"' if step.target_label else step.target_description
        self.job_log.notes.append(
            f"{named} on {rough_route(step.page_url or '')} is out of the "
            "pointer's reach, and was pressed with the keyboard."
        )

    def _perform(self, step: Step, target: Target | None, ruling: Ruling | None) -> int | None:
        value, leash, job = self.placeholders.fill(step.value), self._leashed.leash, self.cache.job
        if ruling:
            leash.history.begin(step, value, target.page if target else None, ruling)
        if ruling and target:
            step.held = ruling.verdict == "hold"
            self.additions.note_step(target.page, ruling)
        leash.retracing = step.action_type in ("back", "reload")
        if step.action_type == "fail_requests":
            leash.fail_requests(value, self.platform.capabilities)
        if step.action_type == "open_url":
            leash.admit(value or "")
            leash.starting = value == job.app_url
            if value and leash.scope.allows_origin(value):
                value = self.placeholders.fill_url(value)
        try:
            return self.driver.perform(step, value, target)
        finally:
            leash.starting = False

    def _clear_the_way(self, acted: Acted, step: Step) -> bool:
        if self._is_clearing:  # the button that closes a cover may be covered too
            return False
        self._is_clearing = True
        try:
            done = self.act(step, Capture.NONE)
        finally:
            self._is_clearing = False
        if done.result == "done":
            acted.steps[-1:-1] = done.steps
            acted.stored = acted.stored or done.stored
        return done.result == "done"

    def _conclude(self, acted: Acted) -> None:
        driver, evidence, window = self.driver, acted.evidence, self.driver.window
        self.collect(acted)
        acted.retry_after_s = retry_after_s(acted.exchanges, self.scope)
        evidence.crashed, evidence.url, evidence.status = driver.has_crashed(), window.url, window.status
        is_empty_popup = acted.step.opens_popup and not window.documents
        if is_empty_popup and (acted.outside or "download" in evidence.effects):
            driver.close_window(window)
            acted.page, acted.step.opens_popup, evidence.new_document, self.page = None, False, False, None
            evidence.url, evidence.audit = driver.window.url, None
        if evidence.new_document or evidence.url != evidence.url_before:
            evidence.effects.append("navigation")
        evidence.effects = sorted(set(evidence.effects))
        evidence.appeared = [] if evidence.new_document else list(dict.fromkeys(evidence.appeared))
        if evidence.new_document:
            spinners = evidence.audit.spinners if evidence.audit else []
            self._failures, self._old_spinners = [], self._old_spinners & {one.selector for one in spinners}
        evidence.earlier_errors = [] if evidence.new_document else self._errors
        lost_script = any(r.kind == "script" and r.error for r in evidence.requests)
        self._errors = [*evidence.earlier_errors, *(evidence.errors if lost_script else ())][
            :_MAX_EARLIER_ERRORS
        ]
        evidence.earlier_failures = self._failures[-_MAX_EARLIER_FAILURES:]
        self._failures += [r for r in evidence.requests if r.held or r.error or (r.status or 0) >= 400]
        if page := acted.page:
            evidence.title, evidence.complaints = page.title, page.complaints
            evidence.look = fingerprint_of(page)
            self.cache.leash.own.note_page(page)
        evidence.source_maps = self.cache.maps.maps_for(evidence, driver, self.scope, self.work.files)


def _opening(link: RuledLink) -> Step:
    return Step(action_type="open_url", value=link.target.control.href)


def _revealed(before: Observation, after: Observation, target: Target) -> bool:
    """Whether style rules alone showed controls. Those of a hovered row are not its button's doing."""
    in_row = bool(target.control.pattern) and not target.control.in_menu
    return not in_row and not kinds_of(after) <= kinds_of(before)


def _no_action() -> Acted:
    return Acted([Step(action_type="focus")], Evidence(steps=[]))
