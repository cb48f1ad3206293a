"""The login that a walk has got by itself, as all its browsers share it."""

from pydantic import BaseModel

from appwalker.records.base import WayIn
from appwalker.records.job import WalkJob
from appwalker.records.login import Login, SavedSession
from appwalker.records.step import Step
from appwalker_services.actuator.login.manager import LoginManager
from appwalker_services.actuator.session.job_log import WalkFailure
from appwalker_services.actuator.session.pacing import Disturbed
from appwalker_services.actuator.session.surface import Surface


class WalkEntry(BaseModel):
    """It lives only in the walk's shared state."""

    way: WayIn | None = None
    """None where the walk did not get in."""
    note: str = ""
    """How it got in, or why it did not. Empty where the app has no way in, or needs none."""
    login: Login = Login()
    """Also one that failed, so that every browser hides its password."""
    storage: SavedSession | None = None
    """What a browser must hold before it logs in: the account, where the app keeps that there."""
    stays: bool = False
    """The `storage` is itself the login, and nothing can renew it."""
    walls: set[str] = set()
    """The looks of the pages that stood in the way."""
    steps: list[Step] | None = None
    """For saved scenarios, where the login's own steps would not do without the `storage`."""

    def manager(self) -> LoginManager:
        return _StayingManager(self.login) if self.stays else LoginManager(self.login)


class _StayingManager(LoginManager):
    def log_in_apart(self, surface: Surface) -> None:
        raise Disturbed("it needs a login of its own, and the app has no login form")

    def reset(self, surface: Surface) -> None:
        super().reset(surface)
        if self.state.in_memory:
            raise WalkFailure(
                "login_lost", "The walk's own account is logged out, and the app has no login form."
            )


def obstacle_to_entry(job: WalkJob) -> str | None:
    """Why a walk with no login may not get one by itself."""
    if not job.may_write:
        return "it is read-only without --allow-writes"
    if job.config.fuzz == "off":
        return "it fills in no form with --fuzz off"
    return "its missions are a guest's" if job.config.missions else None
