"""One browser context: its tabs, and everything that they have reported."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import Generic, TypeVar

from appwalker.records.evidence import ConsoleLine, Effect, PageError
from appwalker.web.urls import rough_route
from appwalker_services.actuator import driver
from appwalker_services.actuator.drivers.web.interceptor import RequestInterceptor
from appwalker_services.actuator.drivers.web.tab import Tab
from appwalker_services.actuator.drivers.web.traffic import MAX_REQUESTS, PageExchange, Traffic

MAX_TABS = 5

T = TypeVar("T", bound=Tab)


class BrowserContext(ABC, Generic[T]):
    """Events arrive on the reader's thread. Hold `changed` to read what they leave here."""

    def __init__(self, options: driver.DriverOptions, interceptor: RequestInterceptor) -> None:
        self.config = options.job.config
        self.leash = options.leash
        self.interceptor = interceptor
        self.traffic = Traffic(options.slow_endpoints)
        self.never_came = options.slow_endpoints
        self.changed = threading.Condition()
        self.tabs: list[T] = []
        self.errors: dict[tuple[str, int], PageError] = {}
        self.console: list[ConsoleLine] = []
        self.effects: set[Effect] = set()
        self.download: tuple[str, str] | None = None
        """The name and the address of the last one that began."""
        self.statuses: dict[str, int] = {}
        """Of each tab's latest document, by its loader."""
        self.origins: set[str] = set()
        """All that may hold stored data."""
        self.sheets: dict[str, list[str]] = {}
        """For each style sheet's URL, its selectors that reveal something on hover or focus."""
        self.cut_off = False
        self.spoiled = False
        """A page hung or crashed here."""

    @property
    def tab(self) -> T:
        """The newest that is still open."""
        return next((tab for tab in reversed(self.tabs) if not tab.closed), self.tabs[0])

    @property
    def is_fit(self) -> bool:
        return self.tabs[0].is_alive and not self.spoiled

    def wait_until(self, condition: Callable[[], bool], timeout_s: float) -> bool:
        with self.changed:
            return self.changed.wait_for(condition, timeout_s)

    def add_tab(self, tab: T) -> None:
        if self.tabs:
            self.effects.add("popup")
            tab.expect_navigation()
        self.tabs = [*self.tabs[:1], *(one for one in self.tabs[1:] if not one.closed), tab]

    def add_line(self, line: ConsoleLine) -> bool:
        """Returns whether it was kept."""
        self.cut_off |= (is_full := len(self.console) >= driver.MAX_LINES)
        if is_full or line in self.console[-5:]:
            return False
        self.console.append(line)
        return True

    def events(self, *, keep: bool) -> driver.Events:
        with self.changed:
            interceptor, traffic = self.interceptor, self.traffic
            exchanges = list(traffic.recent) if keep else traffic.drain()
            events = driver.Events(
                errors=list({(e.message, str(e.stack[:1])): e for e in self.errors.values()}.values()),
                console=self.console,
                exchanges=[*exchanges],
                effects=[*self.effects],
                declined=interceptor.declined,
                dialogs=interceptor.dialogs,
                outside=interceptor.outside,
            )
            if keep:
                return events
            events.intercepted = [_matched(id, one, exchanges) for id, one in interceptor.intercepted]
            page, most = rough_route(self.tab.url), driver.MAX_LINES
            if self.cut_off:
                events.notes.append(f"On {page} the console was cut off at {most} lines for one action.")
            if traffic.cut_off:
                events.notes.append(f"On {page} requests were cut off at {MAX_REQUESTS} for one action.")
            self.errors, self.console, self.effects = {}, [], set()
            self.cut_off = traffic.cut_off = False
            interceptor.intercepted, interceptor.declined = [], []
            interceptor.dialogs, interceptor.outside = [], []
            return events

    def close_tab(self, tab: T) -> None:
        with self.changed:
            tab.closed = True
            self.traffic.abandon([tab.id, *tab.frame_origins])

    @abstractmethod
    def dispose(self) -> None: ...


def _matched(network_id: str, sent: driver.Intercepted, exchanges: list[PageExchange]) -> driver.Intercepted:
    """What a service worker sends on behalf of the page has an id of its own."""
    if sent.request:
        return sent
    same = [one for one in exchanges if one.id == network_id]
    alike = [one for one in exchanges if (one.request.method, one.request.url) == (sent.method, sent.url)]
    return replace(sent, request=next((one.request for one in same + alike), None))
