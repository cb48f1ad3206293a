"""Gives an action its time, and records what the page then shows."""

import math
import time
from dataclasses import replace
from enum import Enum

from appwalker.records.evidence import Evidence
from appwalker.records.surface import Observation
from appwalker.web.identity import fingerprint_of, kinds_of, same_screen
from appwalker_services.actuator.driver import (
    LATE_TIMER_MS,
    Driver,
    Exchange,
    PageChanged,
    PageUnreadable,
    Patience,
)
from appwalker_services.actuator.session.canvases import picture_of
from appwalker_services.actuator.session.evidence import merged
from appwalker_services.actuator.session.job_log import JobLog

SPINNER_PATIENCE_S = 8.0
_SECOND_CHANCE_MS = 100
_PROOF_SECOND_CHANCE_MS = 700
_POLL_S = 0.5
_READS = 3


class Capture(Enum):
    """How much is read from the page after a step."""

    NONE = "a step on the way: nothing"
    PAGE = "the last step of a path: the page is observed"
    TRIAL = "an action under trial: the page is observed and audited, and timers run early"
    PROOF = "an action under proof: the same, in real time"


class AfterAction:
    def __init__(
        self, driver: Driver, job_log: JobLog, evidence: Evidence, capture: Capture, *, reads_canvases: bool
    ) -> None:
        self._driver = driver
        self._reads_canvases = reads_canvases
        self._job_log = job_log
        self._evidence = evidence
        self._capture = capture
        self._patience = Patience(real_time=capture is Capture.PROOF)
        self._late_patience = replace(self._patience, horizon_ms=LATE_TIMER_MS)
        self._window = driver.window
        self._began = self._acted = time.monotonic()
        self._mutations = 0
        self.stored: int | None = None
        """A hash of the browser's storage."""
        self.page: Observation | None = None
        self.latest: Observation | None = None
        """Differs from `page` where a late timer only took something away, such as a toast."""

    @property
    def is_new_document(self) -> bool:
        now = self._driver.window
        return (now.id, now.documents) != (self._window.id, self._window.documents)

    def hurry_late_timers(self) -> None:
        """An experiment asks what the page shows in the end, and reads many steps that each bring a toast."""
        self._late_patience = replace(self._late_patience, real_time=False)

    def follow(self, *, is_typing: bool, promises_effect: bool, old_spinners: set[str]) -> None:
        self._give_time(is_typing, promises_effect, old_spinners)
        ended = time.monotonic()
        self._driver.end_action()
        if self._calls_made(ended):
            self._evidence.effects.append("request")

    def _give_time(self, is_typing: bool, promises_effect: bool, old_spinners: set[str]) -> None:
        self._acted = time.monotonic()
        brisk = is_typing and self._capture is Capture.NONE
        has_late_timer = self._settle(replace(self._patience, quiet_ms=0) if brisk else self._patience)
        if self._capture is Capture.NONE:
            if is_typing and "dom" in self._evidence.effects and self._evidence.appeared:
                self._read()
            return
        if self._capture is not Capture.PAGE and promises_effect and not self.did_something():
            quiet_ms = _PROOF_SECOND_CHANCE_MS if self._capture is Capture.PROOF else _SECOND_CHANCE_MS
            self._driver.cancelled.wait(quiet_ms / 1000)
            has_late_timer = self._settle(self._patience)
        self._read()
        if has_late_timer and self._capture is not Capture.PAGE:
            self._follow_late_timers()
        if self._capture is Capture.PROOF:
            self._outwait_spinners(old_spinners)
        self._evidence.waited_s = round(time.monotonic() - self._acted, 2)

    def _calls(self) -> list[Exchange]:
        return [one for one in self._driver.events(keep=True).exchanges if one.request.is_call]

    def _calls_made(self, until: float = math.inf) -> bool:
        return any(self._began <= one.started_at <= until for one in self._calls())

    def did_something(self, *but: str) -> bool:
        events, url = self._driver.events(keep=True), self._driver.window.url
        moved = self.is_new_document or url.rstrip("#") != self._evidence.url_before.rstrip("#")
        effects = set(self._evidence.effects) - {*but}
        return bool(effects or events.effects or events.errors or moved or self._calls_made())

    def _settle(self, patience: Patience) -> bool:
        with self._job_log.phase("settle"):
            has_late_timer = self._driver.settle(patience)
            changes = self._driver.changes()
        self.stored, self._mutations = changes.storage, changes.mutations
        self._evidence.effects += changes.effects
        self._evidence.appeared += changes.appeared
        return has_late_timer

    def _read(self) -> None:
        """The page may move on by itself while it is read."""
        for attempt in range(_READS):
            if not self._driver.window.is_readable:
                return
            try:
                with self._job_log.phase("observe"):
                    audit = None
                    if self._capture is Capture.NONE:
                        audit = self._driver.audit()
                    elif self._capture is Capture.PAGE:
                        self.page = self._driver.observe()
                    else:
                        self.page, audit = self._driver.inspect()
                if self.page and self.page.canvases and self._reads_canvases:
                    with self._job_log.phase("screenshot"):
                        self.page.picture = picture_of(self._driver, self.page.canvases)
                self.latest, self._evidence.audit = self.page, merged(self._evidence.audit, audit)
                return
            except PageUnreadable as error:
                self._job_log.notes.append(f"A page could not be read ({str(error).splitlines()[0]}).")
                return
            except PageChanged:
                self._driver.cancelled.wait(0.05 * attempt)
                self._settle(self._patience)

    def _follow_late_timers(self) -> None:
        early, audit = self.page, self._evidence.audit
        before = self._mutations, self._driver.window
        self._settle(self._late_patience)
        if not self._late_patience.real_time and before == (self._mutations, self._driver.window):
            return
        self._read()
        if early and self.page and not (audit and audit.is_busy):
            only_lost = kinds_of(self.page) <= kinds_of(early)
            if only_lost and same_screen(fingerprint_of(early), fingerprint_of(self.page)):
                self.page = early

    def _outwait_spinners(self, old: set[str]) -> None:
        """`old` holds those that have outlasted the wait before, on this page."""
        shown: set[str] = set()
        while (audit := self._evidence.audit) and not self._driver.cancelled.is_set():
            spinning = {one.selector for one in audit.spinners if not (one.exhibited or one.still)} - old
            is_empty = not audit.painted or audit.empty_outlet is not None
            pending = any(not one.finished for one in self._calls())
            if not (spinning or (is_empty and pending)):
                return
            if time.monotonic() - self._acted >= SPINNER_PATIENCE_S:
                old |= spinning
                return
            for selector in {one.selector for one in audit.spinners if not one.in_view} & spinning - shown:
                shown.add(selector)  # it may be waiting to come into view
                self._driver.show(selector)
            self._driver.cancelled.wait(_POLL_S)
            self._settle(self._patience)
            self._read()
