"""A surface that keeps to the pace that the user and the app ask for."""

from appwalker.records.step import Step
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.after_action import Capture
from appwalker_services.actuator.session.outages import check_app
from appwalker_services.actuator.session.pacing import await_turn, check_pace, note_answer_time
from appwalker_services.actuator.session.surface import Surface
from appwalker_services.actuator.session.targeting import Shortcut
from appwalker_services.actuator.session.write_turns import note_failed_write, turn_to_write


class Session:
    """`LoggedInSession` adds a login. Any method may raise `Disturbed`."""

    def __init__(self, surface: Surface) -> None:
        self.surface = surface
        self.tolerant = False
        """The action has been disturbed often enough: take what it shows."""

    def reset(self) -> None:
        self.surface.reset()

    def act(
        self,
        step: Step,
        capture: Capture = Capture.PAGE,
        *,
        trusted: bool = False,
        photograph: bool = False,
        by: Shortcut | None = None,
    ) -> Acted:
        await_turn(self.surface)
        with turn_to_write(self.surface, may_write=step.wrote):
            acted = self.surface.act(step, capture, trusted=trusted, photograph=photograph, by=by)
        note_failed_write(self.surface, acted)
        note_answer_time(self.surface, acted)
        if not self.tolerant:
            check_pace(self.surface, acted)
        check_app(self.surface, acted, tolerant=self.tolerant)
        return acted

    def check_login(self, acted: Acted) -> bool:
        """Returns whether the surface is still where the action left it."""
        return True

    def keep_login(self) -> None:
        """Call it before the driver is given up."""
