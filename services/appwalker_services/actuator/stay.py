"""What one browser remembers of one walk from job to job. Losing it costs only time."""

from appwalker.leash import Leash
from appwalker.records.job import WalkJob
from appwalker.records.login import Login
from appwalker.redaction import Redactor
from appwalker_services.actuator.browser import Browser
from appwalker_services.actuator.context import Context
from appwalker_services.actuator.gate import Gate
from appwalker_services.actuator.scripts_run import FunctionCounter, MapFinder
from appwalker_services.actuator.traffic import Traffic

DOCUMENTS_PER_CONTEXT = 120
"""Counting functions keeps every script in memory, so a context is renewed after this many loads."""


class Stay:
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
        self._warm: Context | None = None

    def new_context(self, browser: Browser) -> Context:
        gate = Gate(self.job, self.leash, self.headers, self.redactor)
        return Context(browser, self.job.config, gate, Traffic(self._slow_endpoints))

    def warm_context(self, browser: Browser) -> Context:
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
