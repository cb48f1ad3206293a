"""A session that stays logged in."""

from appwalker.records.evidence import Evidence
from appwalker.records.step import Step
from appwalker_services.actuator.login.logout_controls import ENDS_LOGIN
from appwalker_services.actuator.login.manager import LoginManager
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.after_action import Capture
from appwalker_services.actuator.session.session import Session
from appwalker_services.actuator.session.surface import Surface
from appwalker_services.actuator.session.targeting import Shortcut


class LoggedInSession(Session):
    def __init__(self, surface: Surface, manager: LoginManager) -> None:
        super().__init__(surface)
        self._manager = manager

    def reset(self) -> None:
        self._manager.reset(self.surface)

    def act(
        self,
        step: Step,
        capture: Capture = Capture.PAGE,
        *,
        trusted: bool = False,
        photograph: bool = False,
        by: Shortcut | None = None,
    ) -> Acted:
        surface, manager = self.surface, self._manager
        if step in manager.logout_controls:
            return Acted([step], Evidence(steps=[]), result="leashed", reason=ENDS_LOGIN)
        if step.action_type == "open_url" and step.value == surface.cache.job.app_url:
            step = step.model_copy(update={"value": manager.state.home})
        acted = super().act(step, capture, trusted=trusted, photograph=photograph, by=by)
        manager.after(surface, acted, Capture.PAGE if capture is Capture.NONE else capture)
        if capture in (Capture.TRIAL, Capture.PROOF):
            manager.logout_controls.watch(surface, acted, is_doubted=manager.state.is_doubted_by(acted))
        acted.evidence.logged_in = True
        return acted

    def check_login(self, acted: Acted) -> bool:
        return not self.surface.driver.is_fit or self._manager.check(self.surface, acted)

    def keep_login(self) -> None:
        self._manager.keep(self.surface)


class SeparateSession(Session):
    """It logs in anew at each reset, and nothing renews that login, so its steps may end it."""

    def __init__(self, surface: Surface, manager: LoginManager) -> None:
        super().__init__(surface)
        self._manager = manager

    def reset(self) -> None:
        self._manager.log_in_apart(self.surface)


def session_on(surface: Surface, manager: LoginManager | None) -> Session:
    return LoggedInSession(surface, manager) if manager else Session(surface)
