"""What one browser remembers of one walk from job to job. Losing it costs only time."""

from appwalker.leash import Leash
from appwalker.records.job import WalkJob
from appwalker.records.login import Login
from appwalker.secrets.redaction import Redactor
from appwalker_services.actuator.drivers.chromium.browser import Browser
from appwalker_services.actuator.drivers.chromium.context import BrowserContext
from appwalker_services.actuator.drivers.chromium.interceptor import RequestInterceptor
from appwalker_services.actuator.drivers.chromium.script_engine import FunctionCounter, MapFinder
from appwalker_services.actuator.drivers.chromium.traffic import Traffic

DOCUMENTS_PER_CONTEXT = 120
"""Counting functions keeps every script in memory, so a context is renewed after this many loads."""


class WalkCache:
    def __init__(self, job: WalkJob, login: Login | None) -> None:
        self.job = job
        self.login = login
        self.leash = Leash(job, login.username if login else None)
        self.redactor = Redactor(login)
        self.headers = dict(login.headers) if login else {}
        self.functions = FunctionCounter()
        self.maps = MapFinder()
        self.bad_shortcuts: set[str] = set()
        self._slow_endpoints: set[str] = set()
        self._warm: BrowserContext | None = None

    def new_context(self, browser: Browser) -> BrowserContext:
        interceptor = RequestInterceptor(self.job, self.leash, self.headers, self.redactor)
        return BrowserContext(browser, self.job.config, interceptor, Traffic(self._slow_endpoints))

    def warm_context(self, browser: Browser) -> BrowserContext:
        """Exploration keeps its context, for the sake of the cache."""
        warm = self._warm
        if (
            warm
            and warm.browser is browser
            and warm.is_fit
            and warm.tabs[0].documents < DOCUMENTS_PER_CONTEXT
        ):
            return warm
        self.leave()
        self._warm = self.new_context(browser)
        self.functions.start(self._warm)
        return self._warm

    def leave(self) -> None:
        if self._warm:
            self._warm.dispose()
        self._warm = None
