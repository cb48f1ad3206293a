"""A surface that stays logged in and keeps to the pace that the user and the app ask for."""

from appwalker.records.evidence import Evidence
from appwalker.records.step import Step
from appwalker_services.actuator.login.logout_controls import ENDS_LOGIN
from appwalker_services.actuator.login.manager import LoginManager
from appwalker_services.actuator.session.after_action import Capture
from appwalker_services.actuator.session.pacing import await_turn, check_undisturbed
from appwalker_services.actuator.session.surface import Acted, Surface


class Session:
    """Any of its methods may raise `Disturbed`."""

    def __init__(self, surface: Surface, login_manager: LoginManager | None) -> None:
        self.surface = surface
        self.login_manager = login_manager
        self.tolerant = False
        """The action has been disturbed often enough: take what it shows."""

    def reset(self) -> None:
        if self.login_manager:
            self.login_manager.reset(self.surface)
        else:
            self.surface.reset()

    def act(self, step: Step, capture: Capture, *, photograph: bool = False) -> Acted:
        surface, login_manager = self.surface, self.login_manager
        if login_manager and step in login_manager.logout_controls:
            return Acted([step], Evidence(steps=[]), result="leashed", reason=ENDS_LOGIN)
        if login_manager and step.action_type == "open_url" and step.value == surface.cache.job.app_url:
            step = step.model_copy(update={"value": login_manager.state.home})
        await_turn(surface)
        acted = surface.act(step, capture, photograph=photograph)
        if not self.tolerant:
            check_undisturbed(surface, acted)
        if login_manager:
            login_manager.after(surface, acted, Capture.ARRIVE if capture is Capture.PASS else capture)
            if capture in (Capture.LOOK, Capture.WATCH):
                login_manager.logout_controls.watch(
                    surface, acted, is_doubted=login_manager.state.is_doubted_by(acted)
                )
            acted.evidence.logged_in = True
        return acted

    def check_login(self, acted: Acted) -> bool:
        """Returns whether the surface is still where the action left it."""
        if not self.login_manager or not self.surface.context.is_fit:
            return True
        return self.login_manager.check(self.surface, acted)
