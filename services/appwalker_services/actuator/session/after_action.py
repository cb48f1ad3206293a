"""Gives an action its time, and records what the page then shows."""

import math
import time
from dataclasses import replace
from enum import Enum

from appwalker.records.evidence import Evidence
from appwalker.records.surface import Observation
from appwalker.web.identity import fingerprint_of, kinds_of, same_face
from appwalker_services.actuator.drivers.chromium.cdp import CdpError
from appwalker_services.actuator.drivers.chromium.frames import Frames
from appwalker_services.actuator.drivers.chromium.settling import LATE_TIMER_MS, Patience, settle
from appwalker_services.actuator.drivers.chromium.tab import ScriptError
from appwalker_services.actuator.session.canvases import picture_of
from appwalker_services.actuator.session.evidence import merged
from appwalker_services.actuator.session.job_log import JobLog

SPINNER_PATIENCE_S = 8.0
_SECOND_CHANCE_MS = 100
_PROOF_SECOND_CHANCE_MS = 700
_POLL_S = 0.5
_READS = 3


class Capture(Enum):
    PASS = "a step on the way: no look at the page"
    ARRIVE = "the last step of a path: the page is observed"
    LOOK = "an action under trial: the page is observed and audited, and timers run early"
    WATCH = "an action under proof: the same, in real time"


class AfterAction:
    def __init__(self, frames: Frames, job_log: JobLog, evidence: Evidence, capture: Capture) -> None:
        self._frames = frames
        self._job_log = job_log
        self._evidence = evidence
        self._capture = capture
        self._patience = Patience(real_time=capture is Capture.WATCH)
        self._tab, self._documents = frames.context.tab, frames.context.tab.documents
        self._began = self._acted = time.monotonic()
        self.stored: int | None = None
        """A fingerprint of the browser's storage."""
        self.page: Observation | None = None
        self.latest: Observation | None = None
        """Differs from `page` where a late timer only took something away, such as a toast."""

    @property
    def is_new_document(self) -> bool:
        tab = self._frames.context.tab
        return tab is not self._tab or tab.documents != self._documents

    def follow(self, *, is_typing: bool, promises_effect: bool, old_spinners: set[str]) -> None:
        self._give_time(is_typing, promises_effect, old_spinners)
        ended = time.monotonic()
        polled = [url for urls in self._frames.probe_all("end") for url in urls or ()]
        with self._frames.context.changed:
            self._frames.context.traffic.mark_ambient(polled)
        if self._calls_made(ended):
            self._evidence.effects.append("request")

    def _give_time(self, is_typing: bool, promises_effect: bool, old_spinners: set[str]) -> None:
        self._acted = time.monotonic()
        brisk = is_typing and self._capture is Capture.PASS
        has_late_timer = self._settle(replace(self._patience, quiet_ms=0) if brisk else self._patience)
        if self._capture is Capture.PASS:
            if is_typing and "dom" in self._evidence.effects and self._evidence.appeared:
                self._read()
            return
        if self._capture is not Capture.ARRIVE and promises_effect and not self.did_something():
            quiet_ms = _PROOF_SECOND_CHANCE_MS if self._capture is Capture.WATCH else _SECOND_CHANCE_MS
            self._frames.cancelled.wait(quiet_ms / 1000)
            has_late_timer = self._settle(self._patience)
        self._read()
        if has_late_timer and self._capture is not Capture.ARRIVE:
            self._follow_late_timers()
        if self._capture is Capture.WATCH:
            self._outwait_spinners(old_spinners)
        self._evidence.waited_s = round(time.monotonic() - self._acted, 2)

    def _calls_made(self, until: float = math.inf) -> bool:
        with self._frames.context.changed:
            recent = self._frames.context.traffic.recent
            return any(one.is_call and self._began <= one.started_at <= until for one in recent)

    def did_something(self, *but: str) -> bool:
        context = self._frames.context
        moved = self.is_new_document or context.tab.url.rstrip("#") != self._evidence.url_before.rstrip("#")
        effects = set(self._evidence.effects) - {*but}
        return bool(effects or context.effects or context.errors or moved or self._calls_made())

    def _settle(self, patience: Patience) -> bool:
        with self._job_log.phase("settle"):
            has_late_timer = settle(self._frames, patience)
            reports = self._frames.probe_all("report")
        self.stored = reports[0]["stored"] if reports[0] else None
        for report in filter(None, reports):
            self._evidence.effects += report["effects"]
            self._evidence.appeared += [text for text in report["appeared"] if text]
            if report.get("flooded"):
                self._frames.context.cut_off = True
        return has_late_timer

    def _read(self) -> None:
        """The page may move on by itself while it is read."""
        for attempt in range(_READS):
            if not self._frames.context.tab.is_alive or self._frames.context.tab.shows_error:
                return
            try:
                with self._job_log.phase("observe"):
                    audit = None
                    if self._capture is Capture.PASS:
                        audit = self._frames.audit()
                    elif self._capture is Capture.ARRIVE:
                        self.page = self._frames.observe()
                    else:
                        self.page, audit = self._frames.inspect()
                if self.page and self.page.canvases and self._frames.context.config.mode != "mechanical":
                    with self._job_log.phase("screenshot"):
                        self.page.picture = picture_of(self._frames, self.page.canvases)
                self.latest, self._evidence.audit = self.page, merged(self._evidence.audit, audit)
                return
            except ScriptError as error:
                self._job_log.notes.append(f"A page could not be read ({str(error).splitlines()[0]}).")
                return
            except CdpError:
                self._frames.cancelled.wait(0.05 * attempt)
                self._settle(self._patience)

    def _follow_late_timers(self) -> None:
        early, audit = self.page, self._evidence.audit
        self._settle(replace(self._patience, horizon_ms=LATE_TIMER_MS))
        self._read()
        if early and self.page and not (audit and audit.spinners):
            only_lost = kinds_of(self.page) <= kinds_of(early)
            if only_lost and same_face(fingerprint_of(early), fingerprint_of(self.page)):
                self.page = early

    def _outwait_spinners(self, old: set[str]) -> None:
        """`old` holds those that have outlasted the wait before, on this page."""
        shown: set[str] = set()
        while (audit := self._evidence.audit) and not self._frames.cancelled.is_set():
            spinning = {one.selector for one in audit.spinners if not one.exhibited} - old
            is_empty = not audit.painted or audit.empty_outlet is not None
            with self._frames.context.changed:
                pending = any(not one.finished and one.is_call for one in self._frames.context.traffic.recent)
            if not (spinning or (is_empty and pending)):
                return
            if time.monotonic() - self._acted >= SPINNER_PATIENCE_S:
                old |= spinning
                return
            for selector in {one.selector for one in audit.spinners if not one.in_view} & spinning - shown:
                shown.add(selector)  # it may be waiting to come into view
                self._frames.read("show", selector)
            self._frames.cancelled.wait(_POLL_S)
            self._settle(self._patience)
            self._read()
