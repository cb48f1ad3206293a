"""An actuator's browsers, and its slots in them. A slot does one job at a time, in contexts of its own."""

import contextlib
import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from appwalker.runtime.service import Work
from appwalker_services.actuator.driver import Platform
from appwalker_services.actuator.login.manager import LoginManager, manager_for
from appwalker_services.actuator.login.own_login import OwnLogin
from appwalker_services.actuator.session.walk_cache import WalkCache

JOBS_PER_BROWSER = 400
WALKS_REMEMBERED = 4
IDLE_CONTEXT_S = 5.0
"""How long a slot that shares a browser keeps its warm contexts with no job."""
DOCUMENTS_WHILE_HEAVY = 16
"""A context that has loaded fewer would be as large again at once."""
_ANSWERS_REMEMBERED = 7

Remembered = tuple[WalkCache, LoginManager | None, OwnLogin]


@dataclass(eq=False)
class _Running:
    platform: Platform
    jobs_begun: int = 0
    jobs_now: int = 0


class SharedBrowser:
    """It is replaced before it bloats, or after a failure. The old one lives until its last job has ended."""

    def __init__(self, launch: Callable[[], Platform]) -> None:
        self._launch = launch
        self._lock = threading.Lock()
        self._current: _Running | None = None
        self._retired: list[_Running] = []

    def start(self, launch: Callable[[], Platform] | None = None) -> None:
        with self._lock:
            self._current = self._current or _Running((launch or self._launch)())

    def borrow(self) -> _Running:
        with self._lock:
            if (old := self._current) and (old.platform.is_lost or old.jobs_begun >= JOBS_PER_BROWSER):
                self._retire()
                self._close_retired()
            running = self._current = self._current or _Running(self._launch())
            running.jobs_begun += 1
            running.jobs_now += 1
            return running

    def give_back(self, running: _Running, *, has_failed: bool) -> None:
        with self._lock:
            running.jobs_now -= 1
            if has_failed and running is self._current:
                self._retire()
            self._close_retired()

    def close(self) -> None:
        with self._lock:
            self._retire()
            self._close_retired(even_busy=True)

    def _retire(self) -> None:
        self._retired += filter(None, [self._current])
        self._current = None

    def _close_retired(self, *, even_busy: bool = False) -> None:
        for running in [one for one in self._retired if even_busy or not one.jobs_now]:
            self._retired.remove(running)
            running.platform.close()


class BrowserSlot:
    """A place in a browser, and what it remembers of the latest walks."""

    def __init__(self, browser: SharedBrowser, answer_times: deque[float] | None = None) -> None:
        self.browser = browser
        self._answer_times = answer_times
        self._borrowed: _Running | None = None
        self._walks: OrderedDict[str, Remembered] = OrderedDict()
        self.freed_at = 0.0

    def platform(self) -> Platform:
        """The same one until the job's `end`."""
        self._borrowed = self._borrowed or self.browser.borrow()
        return self._borrowed.platform

    def knows(self, walk_id: str) -> bool:
        return walk_id in self._walks

    def begin(self, work: Work) -> Remembered:
        job, login = work.job, work.login
        if job.walk_id not in self._walks:
            cache = WalkCache(job, login)
            if self._answer_times is not None:
                cache.answer_times = self._answer_times
            self._walks[job.walk_id] = cache, manager_for(login), OwnLogin(cache)
        self._walks.move_to_end(job.walk_id)
        while len(self._walks) > WALKS_REMEMBERED:
            self._walks.popitem(last=False)[1][0].close()
        return self._walks[job.walk_id]

    def end(self, *, has_failed: bool = False) -> None:
        borrowed, self._borrowed, self.freed_at = self._borrowed, None, time.monotonic()
        if borrowed:
            self.browser.give_back(borrowed, has_failed=has_failed)

    def close_contexts(self, least_documents: int = 0) -> None:
        for cache, _, _ in self._walks.values():
            if cache.documents >= least_documents:
                cache.close()


class Pool:
    def __init__(self, slots: int, browsers: int, launch: Callable[[], Platform]) -> None:
        self.browsers = [SharedBrowser(launch) for _ in range(min(slots, browsers))]
        self.answer_times: deque[float] = deque(maxlen=_ANSWERS_REMEMBERED)
        self._slots = [BrowserSlot(self.browsers[at % browsers], self.answer_times) for at in range(slots)]
        self._free = set(self._slots)
        self._freed = threading.Condition()
        self.is_heavy = False
        """Memory is short, so a job leaves no worn context behind."""

    @contextlib.contextmanager
    def slot(self, walk_id: str) -> Iterator[BrowserSlot]:
        """The first that knows the walk if any is free, since it is logged in and its cache is warm."""
        with self._freed:
            self._freed.wait_for(lambda: bool(self._free))
            slot = max((one for one in self._slots if one in self._free), key=lambda one: one.knows(walk_id))
            self._free.remove(slot)
        try:
            yield slot
        finally:
            if self.is_heavy:
                slot.close_contexts(DOCUMENTS_WHILE_HEAVY)
            slot.end()
            with self._freed:
                self._free.add(slot)
                self._freed.notify()

    def close_idle_contexts(self) -> None:
        with self._freed:
            for slot in self._free.intersection(self._slots[len(self.browsers) :]):
                if time.monotonic() - slot.freed_at > IDLE_CONTEXT_S:
                    slot.close_contexts()
