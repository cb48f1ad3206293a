"""A surface that stays logged in and keeps to the pace that the user and the app ask for."""

from appwalker.records.evidence import Evidence
from appwalker.records.step import Step
from appwalker_services.actuator.aftermath import Care
from appwalker_services.actuator.culprits import ENDS_LOGIN
from appwalker_services.actuator.keeper import Keeper
from appwalker_services.actuator.pace import await_turn, check_undisturbed
from appwalker_services.actuator.surface import Acted, Surface


class Visitor:
    """Any of its methods may raise `Disturbed`."""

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
        surface, keeper = self.surface, self.keeper
        if keeper and step in keeper.culprits:
            return Acted([step], Evidence(steps=[]), result="leashed", reason=ENDS_LOGIN)
        if keeper and step.action_type == "open_url" and step.value == surface.stay.job.app_url:
            step = step.model_copy(update={"value": keeper.admission.home})
        await_turn(surface)
        acted = surface.act(step, care, photograph=photograph)
        if not self.tolerant:
            check_undisturbed(surface, acted)
        if keeper:
            keeper.after(surface, acted, Care.ARRIVE if care is Care.PASS else care)
            if care in (Care.LOOK, Care.WATCH):
                keeper.culprits.watch(surface, acted, is_doubted=keeper.admission.is_doubted_by(acted))
            acted.evidence.logged_in = True
        return acted

    def check_login(self, acted: Acted) -> bool:
        """Returns whether the surface is still where the action left it."""
        if not self.keeper or not self.surface.context.is_fit:
            return True
        return self.keeper.check(self.surface, acted)
