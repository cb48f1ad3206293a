"""Asks whether a server answers, from a driver of its own, so that the page under test stays as it is."""

import contextlib
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass

from appwalker.records.step import Step
from appwalker_services.actuator.driver import Cancelled, DriverError, Impossible
from appwalker_services.actuator.session.reachability import absence_in
from appwalker_services.actuator.session.surface import Surface
from appwalker_services.actuator.session.walk_cache import LeashedDriver

_POLL_S = 0.25


@dataclass(frozen=True)
class Knocked:
    waited_s: float
    absence: str | None = None
    """What came in the place of an answer."""
    is_silent: bool = False

    @property
    def is_answered(self) -> bool:
        return not (self.absence or self.is_silent)


def knock(surface: Surface, url: str, within_s: float, is_wanted: Callable[[], bool]) -> Knocked:
    """Any answer of the server's own will do, a refusal or a redirect too, so it needs no login."""
    url = surface.placeholders.fill_url(url) if surface.scope.allows_origin(url) else url
    leashed = surface.cache.new_driver(surface.platform)
    given_up = leashed.driver.cancelled = threading.Event()
    began = time.monotonic()
    with contextlib.closing(leashed.driver), ThreadPoolExecutor(1) as pool:
        opening = pool.submit(_open, leashed, url)
        try:
            while not wait([opening], _POLL_S).done and time.monotonic() - began < within_s and is_wanted():
                pass
        finally:
            given_up.set()
        opening.result()
        pages = [one for one in leashed.driver.events().exchanges if one.request.is_page][:1]
        waited_s = time.monotonic() - began
        leashed.driver.await_answers(pages, _POLL_S)  # word of a failure may follow the failure itself
        for page in pages:
            is_silent = not (page.finished or page.request.status)
            return Knocked(waited_s, absence_in(page.request), is_silent)
    return Knocked(waited_s)


def _open(leashed: LeashedDriver, url: str) -> None:
    leashed.leash.admit(url)
    leashed.leash.starting = True
    with contextlib.suppress(Cancelled, DriverError, Impossible):
        leashed.driver.perform(Step(action_type="open_url", value=url), url, None)
