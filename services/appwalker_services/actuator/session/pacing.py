"""Keeps to the pace that the user and the app ask for, and says how long to wait for an app."""

import time

from appwalker_services.actuator.driver import Cancelled
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.surface import Surface

OUTAGE_S = 15.0
"""How long the app may be away, as a dev server is while it restarts."""
QUIET_S = 4.0
"""A request with no answer for this long raises the question whether the app is still there."""
SILENCE_S = 30.0
"""How long the app may then take to answer that question."""
_PAUSE = "pause until"


class Disturbed(Exception):
    """What the action showed says nothing about the action. Reset, and do it again."""


def await_turn(surface: Surface) -> None:
    work = surface.work
    _sleep(surface, work.job.config.delay_s)
    while (pause_s := float(work.board.get(_PAUSE) or 0) - time.time()) > 0:
        _sleep(surface, pause_s)


def note_answer_time(surface: Surface, acted: Acted) -> None:
    asked = (one for one in acted.exchanges if one.request.is_page or one.request.is_call)
    own = (one for one in asked if not one.request.ambient and surface.scope.is_app(one.request.url))
    if times := [one.answered_at - one.started_at for one in own if one.answered_at]:
        surface.cache.answer_times.append(max(times))


def check_pace(surface: Surface, acted: Acted) -> None:
    if acted.retry_after_s is not None:
        surface.work.board.set(_PAUSE, str(time.time() + acted.retry_after_s))
        surface.job_log.notes.append("The app answered 429, and the walk paused as long as it asked.")
        raise Disturbed("the app kept answering 429")


def _sleep(surface: Surface, seconds: float) -> None:
    if surface.work.cancelled.wait(seconds):
        raise Cancelled
