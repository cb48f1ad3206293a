"""Waits until a page has settled: its requests, replies, short timers, skeletons and DOM are quiet."""

import time
from dataclasses import dataclass, field

from appwalker_services.actuator.driver import LATE_TIMER_MS, SHORT_TIMER_MS, Cancelled, PageChanged, Patience
from appwalker_services.actuator.drivers.web.frames import Frames
from appwalker_services.actuator.drivers.web.outstanding import MARK_S, REPLY_S, SIGN_S, Outstanding
from appwalker_services.actuator.drivers.web.tab import NAVIGATION_TIMEOUT_S

SETTLES_WITHIN_S = 15.0

_BUSY_DOM_S = 3.0
_LOAD_EVENT_S = 1.5
_PARSING_S = 10.0
_MAX_TIMERS = 25
_MAX_DOCUMENTS = 5
"""A page that keeps reloading itself is taken as it is."""
_SLICE_MS = 200
_SLICE_S = 0.1
_REPLY_POLL_S = 0.01
_SIGN_POLL_S = 0.05


@dataclass
class _State:
    """What the probes of the app's frames say."""

    is_quiet: bool = True
    timer_ms: float | None = None
    has_late_timer: bool = False
    replies: list[str] = field(default_factory=list)
    marks: list[str] = field(default_factory=list)
    is_listening: bool = False
    """A socket, a stream or a worker is open."""
    is_redrawn: bool = False
    """The action has loaded or changed the page."""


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
        self._hurried = 0
        self._replies = Outstanding(REPLY_S, self._context.never_came)
        self._marks = Outstanding(MARK_S, self._context.never_came)
        self._signs = Outstanding(SIGN_S, self._context.never_came)
        self._saw_sign = False
        self._restart_clock()

    def run(self) -> bool:
        context, traffic, state = self._context, self._context.traffic, _State()
        while time.monotonic() < self._deadline and context.tab.is_alive:
            if self._frames.cancelled.is_set():
                raise Cancelled
            if context.tab.documents > self._documents + _MAX_DOCUMENTS:
                break
            if self._await_document():
                continue
            before = (context.tab, context.tab.documents, traffic.endings)
            state = self._ask()
            is_asking = self._await_requests() or self._await_replies(state)
            if is_asking or before != (context.tab, context.tab.documents, traffic.endings):
                self._busy_until = time.monotonic() + _BUSY_DOM_S
            elif context.tab.navigating or (not state.is_quiet and time.monotonic() < self._busy_until):
                continue
            elif not (self._pass_time(state.timer_ms) or self._await_signs(state)):
                break
        return state.has_late_timer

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
                tab.stop_loading()
            self._restart_clock()
            return True
        waited = time.monotonic() - self._since
        if (tab.parsing and waited < _PARSING_S) or (tab.loading and waited < _LOAD_EVENT_S):
            context.wait_until(lambda: not tab.loading or tab.navigating or not tab.is_alive, _SLICE_S)
            return True
        return False

    def _ask(self) -> _State:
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
        return _State(
            is_quiet=answers[0]["quiet"] if answers[0] else True,
            timer_ms=min((one["timerMs"] for one in given if one["timerMs"] is not None), default=None),
            has_late_timer=any(one["hasLateTimer"] for one in given),
            replies=[name for one in given for name in one["replies"]],
            marks=[name for one in given for name in one["marks"]],
            is_listening=any(one["isListening"] for one in given),
            is_redrawn=any(one["isRedrawn"] for one in given),
        )

    def _await_requests(self) -> bool:
        context = self._context

        def is_idle() -> bool:
            return not context.traffic.awaited(context.leash.scope)

        if context.wait_until(is_idle, 0):
            return False
        context.wait_until(is_idle, _SLICE_S)
        return True

    def _await_replies(self, state: _State) -> bool:
        """Before any timer runs early, since one of them may give the reply up."""
        now = time.monotonic()
        is_awaited = self._replies.awaits(state.replies, now) | self._marks.awaits(state.marks, now)
        if is_awaited:
            self._frames.cancelled.wait(_REPLY_POLL_S)
        return is_awaited

    def _pass_time(self, timer_ms: float | None) -> bool:
        if timer_ms is None:
            return False
        if not self._patience.real_time:
            return self._hurry(self._patience.horizon_ms, self._one_round)
        if time.monotonic() + timer_ms / 1000 > self._timers_until:
            return False
        self._frames.cancelled.wait(min(max(timer_ms / 1000, 0), 0.25))
        return True

    def _hurry(self, horizon_ms: int, one_round: bool) -> bool:
        self._hurried += 1
        if self._hurried <= _MAX_TIMERS:
            self._frames.probe_all("hurry", horizon_ms, one_round)
        return self._hurried <= _MAX_TIMERS

    def _await_signs(self, state: _State) -> bool:
        """A skeleton is looked for only while something could still replace it."""
        with self._context.changed:
            may_come = state.is_listening or self._context.traffic.may_bring_more()
        if not (self._saw_sign or (state.is_redrawn and (may_come or state.has_late_timer))):
            return False
        try:
            signs = self._frames.read("waitingSigns")
        except PageChanged:
            return bool(self._context.tab.navigating)
        had_sign, self._saw_sign = self._saw_sign, self._signs.awaits(signs, time.monotonic())
        if not self._saw_sign:
            return had_sign and not signs  # what took its place has to settle too
        if may_come or (state.has_late_timer and self._patience.real_time):
            self._frames.cancelled.wait(_SIGN_POLL_S)
        elif not (state.has_late_timer and self._hurry(LATE_TIMER_MS, True)):
            self._signs.give_up()
            return False
        self._busy_until = time.monotonic() + _BUSY_DOM_S
        return True
