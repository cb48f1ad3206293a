"""Waits until a page has settled: its document, its requests, its short timers and its DOM are quiet."""

import time

from appwalker_services.actuator.driver import SHORT_TIMER_MS, Cancelled, Patience
from appwalker_services.actuator.drivers.chromium.frames import Frames
from appwalker_services.actuator.drivers.chromium.tab import NAVIGATION_TIMEOUT_S

SETTLES_WITHIN_S = 15.0

_BUSY_DOM_S = 3.0
_LOAD_EVENT_S = 1.5
_PARSING_S = 10.0
_MAX_TIMERS = 25
_MAX_DOCUMENTS = 5
"""A page that keeps reloading itself is taken as it is."""
_SLICE_MS = 200
_SLICE_S = 0.1


def settle(frames: Frames, patience: Patience) -> bool:
    """Returns whether the action has timers left that are due within `LATE_TIMER_MS`."""
    return _Settling(frames, patience).run()


class _Settling:
    def __init__(self, frames: Frames, patience: Patience) -> None:
        self._frames = frames
        self._context = frames.context
        self._patience = patience
        self._one_round = patience.real_time or patience.horizon_ms > SHORT_TIMER_MS
        self._documents = self._context.tab.documents
        self._restart_clock()

    def run(self) -> bool:
        context, traffic, timers, late = self._context, self._context.traffic, 0, False
        while time.monotonic() < self._deadline and context.tab.is_alive:
            if self._frames.cancelled.is_set():
                raise Cancelled
            if context.tab.documents > self._documents + _MAX_DOCUMENTS:
                break
            if self._await_document():
                continue
            before = (context.tab, context.tab.documents, traffic.endings)
            quiet, timer_ms, late = self._ask()
            if self._await_requests() or before != (context.tab, context.tab.documents, traffic.endings):
                self._busy_until = time.monotonic() + _BUSY_DOM_S
            elif context.tab.navigating or (not quiet and time.monotonic() < self._busy_until):
                continue
            elif timer_ms is None or timers >= _MAX_TIMERS or not self._pass_time(timer_ms):
                break
            else:
                timers += not self._patience.real_time
        return late

    def _restart_clock(self) -> None:
        self._since = time.monotonic()
        self._deadline = self._since + SETTLES_WITHIN_S
        self._busy_until = self._since + _BUSY_DOM_S
        self._timers_until = self._since + self._patience.horizon_ms / 1000 * 1.5

    def _await_document(self) -> bool:
        context, tab = self._context, self._context.tab
        if tab.navigating:
            began = time.monotonic()
            while tab.navigating and tab.is_alive and time.monotonic() - began < NAVIGATION_TIMEOUT_S:
                if self._frames.cancelled.is_set():
                    raise Cancelled
                context.wait_until(lambda: not tab.navigating or not tab.is_alive, _SLICE_S)
            if time.monotonic() - began >= NAVIGATION_TIMEOUT_S - _SLICE_S:
                tab.end_navigation()
                tab.session.post("Page.stopLoading")
            self._restart_clock()
            return True
        waited = time.monotonic() - self._since
        if (tab.parsing and waited < _PARSING_S) or (tab.loading and waited < _LOAD_EVENT_S):
            context.wait_until(lambda: not tab.loading or tab.navigating or not tab.is_alive, _SLICE_S)
            return True
        return False

    def _ask(self) -> tuple[bool, float | None, bool]:
        """Only the top frame has to be quiet: a hidden frame is never drawn, so it may never be."""
        frames, patience = self._frames, self._patience
        top, *inner = frames.app_frames()
        rest = (patience.horizon_ms, self._one_round)
        calls = [frames.start_probe(top, "settle", patience.quiet_ms, _SLICE_MS, *rest)]
        calls += [frames.start_probe(frame, "settle", patience.quiet_ms, 30, *rest) for frame in inner]
        answers = frames.gather(calls)
        given = [answer for answer in answers if answer]
        with self._context.changed:
            self._context.traffic.mark_ambient(url for answer in given for url in answer["ambientUrls"])
        due = [answer["timerMs"] for answer in given if answer["timerMs"] is not None]
        quiet = answers[0]["quiet"] if answers[0] else True
        return quiet, min(due, default=None), any(answer["hasLateTimer"] for answer in given)

    def _await_requests(self) -> bool:
        context = self._context

        def is_idle() -> bool:
            return not context.traffic.awaited(context.leash.scope)

        if context.wait_until(is_idle, 0):
            return False
        context.wait_until(is_idle, _SLICE_S)
        return True

    def _pass_time(self, timer_ms: float) -> bool:
        if not self._patience.real_time:
            self._frames.probe_all("hurry", self._patience.horizon_ms, self._one_round)
        elif time.monotonic() + timer_ms / 1000 > self._timers_until:
            return False
        else:
            self._frames.cancelled.wait(min(max(timer_ms / 1000, 0), 0.25))
        return True
