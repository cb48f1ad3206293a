"""One browser's part in the login that a walk gets by itself."""

from appwalker.records.exploration import Tally
from appwalker.runtime.service import SharedState
from appwalker_services.actuator.login.entering import Entering
from appwalker_services.actuator.login.entry import WalkEntry
from appwalker_services.actuator.login.manager import LoginManager
from appwalker_services.actuator.session.surface import Surface
from appwalker_services.actuator.session.walk_cache import WalkCache

_ENTRY = "entry"


class OwnLogin:
    def __init__(self, cache: WalkCache) -> None:
        self._cache = cache
        self._manager: LoginManager | None = None
        self.entry: WalkEntry | None = None
        """None until a browser of the walk has tried to get in."""

    @property
    def manager(self) -> LoginManager | None:
        if self.entry and self.entry.way and self._manager is None:
            self._manager = self.entry.manager()
        return self._manager

    def catch_up(self, shared: SharedState) -> None:
        """Between jobs, since it may close the warm driver."""
        if self.entry or not shared.get(f"{_ENTRY} settled") or not (text := shared.get(_ENTRY)):
            return
        self.entry = entry = WalkEntry.model_validate_json(text)
        self._cache.redactor.learn_login(entry.login)
        if entry.way:
            self._cache.log_in_as(entry.login, entry.storage, entry.walls)

    def seek(self, surface: Surface) -> None:
        """Once in a walk, whichever browser asks."""
        shared = surface.work.board
        with shared.lock(_ENTRY), surface.job_log.phase("login"):
            if not shared.get(_ENTRY):
                entering = Entering(surface, lambda entry: shared.set(_ENTRY, entry.model_dump_json()))
                shared.set(_ENTRY, entering.carry_out().model_dump_json())
                self._manager = entering.manager
            shared.set(f"{_ENTRY} settled", "yes")

    def enter_in(self, tally: Tally) -> None:
        if not (entry := self.entry):
            return
        tally.got_in_by, tally.entry_note = entry.way, entry.note
        if entry.steps is not None:
            tally.login_steps = entry.steps
