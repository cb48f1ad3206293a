"""What one browser remembers of one walk from job to job. Losing it costs only time."""

from collections import deque
from dataclasses import dataclass

from appwalker.errors import AppWalkerError
from appwalker.leash import Leash
from appwalker.records.job import WalkJob
from appwalker.records.login import Login, SavedSession
from appwalker.secrets.redaction import Redactor
from appwalker_services.actuator.driver import Driver, DriverOptions, Platform
from appwalker_services.actuator.session.request_leash import RequestLeash
from appwalker_services.actuator.session.scripts import FunctionCounter, MapFinder

DOCUMENTS_PER_DRIVER = 120
"""A renderer grows with each load, so a driver is renewed after this many loads."""


@dataclass
class LeashedDriver:
    platform: Platform
    driver: Driver
    leash: RequestLeash
    is_used: bool = False


class WalkCache:
    def __init__(self, job: WalkJob, login: Login | None) -> None:
        self.job = job
        self.login = login
        self.leash = Leash(job, login.username if login else None)
        self.redactor = Redactor(login)
        self.headers = dict(login.headers) if login else {}
        self.storage: SavedSession | None = None
        """What a browser holds as it begins to log in."""
        self.walls: set[str] = set()
        """The looks of pages that only a stranger is shown, where they are known."""
        self.functions = FunctionCounter()
        self.maps = MapFinder()
        self.bad_shortcuts: set[str] = set()
        self.rendered: dict[str, str] = {}
        """By address, a digest of what each page read when it was last revisited."""
        self.own_faults: set[str] = set()
        """The routes that have failed while the app was up."""
        self.witnesses_met: dict[str, set[str]] = {}
        self.answer_times: deque[float] = deque(maxlen=0)
        """Of the app's latest pages and calls, for a pool that asks for them."""
        self._slow_endpoints: set[str] = set()
        self._warm: LeashedDriver | None = None

    @property
    def documents(self) -> int:
        """How many the warm driver has loaded."""
        return sum(window.documents for window in self._warm.driver.windows[:1]) if self._warm else 0

    def with_url_secrets(self, login: Login) -> Login:
        return self.login.onto(login) if self.login else login

    def log_in_as(self, login: Login, storage: SavedSession | None, walls: set[str]) -> None:
        """For a walk that began with no login. The leash guards the account from the next driver on."""
        self.login, self.storage, self.walls = self.with_url_secrets(login), storage, walls
        self.leash = Leash(self.job, login.username)
        if storage:
            self.redactor.learn_session(storage)
        self.close()

    def new_driver(
        self, platform: Platform, *, is_proof: bool = True, locates_hangs: bool = False
    ) -> LeashedDriver:
        if lack := platform.capabilities.lack(self.job, self.login):
            raise AppWalkerError(lack)
        leash = RequestLeash(self.job, self.leash, self.headers, self.redactor)
        options = DriverOptions(self.job, leash, is_proof, locates_hangs, self._slow_endpoints, self.login)
        return LeashedDriver(platform, platform.open(options), leash)

    def warm_driver(self, platform: Platform) -> LeashedDriver:
        """Exploration keeps its driver, for the sake of the HTTP cache."""
        warm, is_worn = self._warm, self.documents >= DOCUMENTS_PER_DRIVER
        if is_worn or not (warm and warm.platform is platform and warm.driver.is_fit):
            self.close()
            warm = self._warm = self.new_driver(platform, is_proof=False)
        return warm

    def close(self) -> None:
        if self._warm:
            self._warm.driver.close()
        self._warm = None
