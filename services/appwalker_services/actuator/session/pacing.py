"""Keeps to the pace that the user and the app ask for, and waits for an app that is away."""

import time

from appwalker.records.step import Step
from appwalker_services.actuator.driver import Cancelled
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.after_action import Capture
from appwalker_services.actuator.session.job_log import WalkFailure
from appwalker_services.actuator.session.reachability import is_down
from appwalker_services.actuator.session.surface import Surface

OUTAGE_S = 15.0
"""How long the app may be away, as a dev server is while it restarts."""
_OUTAGE_POLL_S = 0.5
_PAUSE = "pause until"


class Disturbed(Exception):
    """What the action showed says nothing about the action. Reset, and do it again."""


def await_turn(surface: Surface) -> None:
    work = surface.work
    _sleep(surface, work.job.config.delay_s)
    while (pause_s := float(work.board.get(_PAUSE) or 0) - time.time()) > 0:
        _sleep(surface, pause_s)


def check_undisturbed(surface: Surface, acted: Acted) -> None:
    if acted.retry_after_s is not None:
        surface.work.board.set(_PAUSE, str(time.time() + acted.retry_after_s))
        surface.job_log.notes.append("The app answered 429, and the walk paused as long as it asked.")
        raise Disturbed("the app kept answering 429")
    if is_down(acted, surface.cache.job.app_url):
        _await_app(surface)
        raise Disturbed("the app kept going away")


def _await_app(surface: Surface) -> None:
    url, deadline = surface.cache.job.app_url, time.monotonic() + OUTAGE_S
    while is_down(surface.act(Step(action_type="open_url", value=url), Capture.NONE), url):
        if not surface.work.board.get("reached"):
            raise WalkFailure("unreachable", f"The app at {url} does not answer.")
        if time.monotonic() > deadline:
            raise WalkFailure("unreachable", f"The app at {url} went away, and does not answer any more.")
        _sleep(surface, _OUTAGE_POLL_S)


def _sleep(surface: Surface, seconds: float) -> None:
    if surface.work.cancelled.wait(seconds):
        raise Cancelled
