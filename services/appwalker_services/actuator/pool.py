"""An actuator's browsers. Each does one job at a time, and is replaced before it bloats."""

import contextlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator

from appwalker.runtime.service import Work
from appwalker_services.actuator.driver import Platform
from appwalker_services.actuator.login.manager import LoginManager, manager_for
from appwalker_services.actuator.login.own_login import OwnLogin
from appwalker_services.actuator.session.walk_cache import WalkCache

JOBS_PER_BROWSER = 400
WALKS_REMEMBERED = 4

Remembered = tuple[WalkCache, LoginManager | None, OwnLogin]


class BrowserSlot:
    """One browser, and what it remembers of the latest walks."""

    def __init__(self, launch: Callable[[], Platform]) -> None:
        self._launch = launch
        self._platform: Platform | None = None
        self._jobs = 0
        self._walks: OrderedDict[str, Remembered] = OrderedDict()

    def start(self, launch: Callable[[], Platform] | None = None) -> Platform:
        """Returns the one that runs already, if there is one."""
        if self._platform is None:
            self._platform, self._jobs = (launch or self._launch)(), 0
        return self._platform

    def knows(self, walk_id: str) -> bool:
        return walk_id in self._walks

    def begin(self, work: Work) -> Remembered:
        if self._platform and (self._platform.is_lost or self._jobs >= JOBS_PER_BROWSER):
            self.close()
        self._jobs += 1
        job, login = work.job, work.login
        if job.walk_id not in self._walks:
            cache = WalkCache(job, login)
            self._walks[job.walk_id] = cache, manager_for(login), OwnLogin(cache)
        self._walks.move_to_end(job.walk_id)
        while len(self._walks) > WALKS_REMEMBERED:
            self._walks.popitem(last=False)[1][0].close()
        return self._walks[job.walk_id]

    def close(self) -> None:
        platform, self._platform = self._platform, None
        if platform:
            platform.close()


class Pool:
    def __init__(self, size: int, launch: Callable[[], Platform]) -> None:
        self.slots = [BrowserSlot(launch) for _ in range(size)]
        self._free = self.slots[::-1]  # the first has had the longest to start
        self._freed = threading.Condition()

    @contextlib.contextmanager
    def slot(self, walk_id: str) -> Iterator[BrowserSlot]:
        """One that knows the walk if any is free, since it is logged in and its cache is warm."""
        with self._freed:
            self._freed.wait_for(lambda: bool(self._free))
            slot = max(reversed(self._free), key=lambda one: one.knows(walk_id))
            self._free.remove(slot)
        try:
            yield slot
        finally:
            with self._freed:
                self._free.append(slot)
                self._freed.notify()
