"""A surface that stays logged in and keeps to the pace that the user and the app ask for."""

import time

from appwalker.records.step import Step
from appwalker_services.actuator.aftermath import Care
from appwalker_services.actuator.keeper import Keeper
from appwalker_services.actuator.notebook import WalkFailure
from appwalker_services.actuator.reachability import is_down
from appwalker_services.actuator.surface import Acted, Surface
from appwalker_services.actuator.tab import Cancelled

OUTAGE_S = 15.0
"""How long the app may be away, as a dev server is while it restarts."""
_PAUSE = "pause until"


class Disturbed(Exception):
    """The app was away or asked for a pause, so what the action showed says nothing. Do it again."""


class LoggedOut(Exception):
    """The login has ended, by this action or before it."""


class Visitor:
    def __init__(self, surface: Surface, keeper: Keeper | None) -> None:
        self.surface = surface
        self.keeper = keeper
        self.tolerant = False
        """The action has been disturbed often enough: take what it shows."""

    def reset(self) -> None:
        if self.keeper:
            self.keeper.reset(self.surface)
        else:
            self.surface.reset()

    def act(self, step: Step, care: Care, *, photograph: bool = False) -> Acted:
        surface, keeper, job = self.surface, self.keeper, self.surface.stay.job
        if keeper and step.action_type == "open_url" and step.value == job.app_url:
            step = step.model_copy(update={"value": keeper.home})
        self._pace()
        acted = surface.act(step, care, photograph=photograph)
        acted.evidence.logged_in = keeper is not None
        if acted.retry_after_s is not None and not self.tolerant:
            surface.work.board.set(_PAUSE, str(time.time() + acted.retry_after_s))
            surface.notebook.notes.append("The app answered 429, and the walk paused as long as it asked.")
            raise Disturbed
        if is_down(acted, job.app_url) and not self.tolerant:
            self._await_app()
            raise Disturbed
        if keeper:
            keeper.after(surface, acted)
        return acted

    def check_login(self, acted: Acted) -> bool:
        """Returns whether the surface is still where the action left it."""
        if not self.keeper or not self.surface.context.is_fit or not self.keeper.suspects(acted):
            return True
        if self.keeper.is_lost(self.surface, acted):
            raise LoggedOut
        return self.keeper.in_memory

    def _pace(self) -> None:
        work = self.surface.work
        pause_s = max(work.job.config.delay_s, float(work.board.get(_PAUSE) or 0) - time.time())
        if work.cancelled.wait(pause_s):
            raise Cancelled

    def _await_app(self) -> None:
        surface, url = self.surface, self.surface.stay.job.app_url
        deadline = time.monotonic() + OUTAGE_S
        while is_down(surface.act(Step(action_type="open_url", value=url), Care.PASS), url):
            if time.monotonic() > deadline or not surface.work.board.get("reached"):
                raise WalkFailure("unreachable", f"The app at {url} does not answer.")
            if surface.work.cancelled.wait(0.5):
                raise Cancelled
