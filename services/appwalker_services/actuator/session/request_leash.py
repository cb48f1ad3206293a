"""Rules on each request and dialog of a page, by the leash and the scope, before it has any effect."""

from typing import Literal

from appwalker.leash import Leash, OutgoingRequest, Ruling
from appwalker.records.job import WalkJob
from appwalker.records.walk import HeldBack
from appwalker.secrets.redaction import Redactor
from appwalker.web.injected_failures import SYNTAX, InjectedFailure
from appwalker.web.scope import Scope
from appwalker.web.urls import origin_of
from appwalker_services.actuator.driver import Capabilities, Impossible, LeashCallback, RequestDecision


class RequestLeash(LeashCallback):
    """One for each driver. The surface tells it which step is under way."""

    def __init__(self, job: WalkJob, leash: Leash, headers: dict[str, str], redactor: Redactor) -> None:
        self.scope = Scope.of(job)
        self.headers = headers
        self.history = leash.new_history()
        self.logging_in = False
        self.starting = False
        """The start URL is being opened: where it redirects within its own site is the app too."""
        self.retracing = False
        """The step is Back or Reload, which would send the page's form again."""
        self._failures: list[InjectedFailure] = []
        """The latest first."""
        self._exclude = job.config.exclude
        self._leash = leash
        self._redactor = redactor

    def forget(self) -> None:
        """A new run begins."""
        self.history, self._failures = self._leash.new_history(), []

    def fail_requests(self, value: str | None, capabilities: Capabilities) -> None:
        """Until the run ends."""
        if not capabilities.fails_requests:
            raise Impossible("this platform cannot make requests fail")
        if not (failure := InjectedFailure.of(value)):
            raise Impossible(f"it needs {SYNTAX}")
        self._failures = [failure, *self._failures]

    def admit(self, url: str) -> None:
        if self.scope.is_app(url) and not self.scope.allows_origin(url):
            self.scope = Scope([*self.scope.origins, origin_of(url)], self._exclude)

    def request(self, request: OutgoingRequest, *, is_page: bool, page_url: str) -> RequestDecision:
        self._redactor.learn_sent(request.headers)
        if is_page and self.starting:
            self.admit(request.url)
        if self.logging_in:
            return RequestDecision()
        if is_page and not self.scope.may_open(request.url):
            return RequestDecision(leaves_app=True)
        during = self.history.ruling_for(request)
        ruling = self._leash.request(request, during)
        failure = next((one for one in self._failures if one.hits(request)), None)
        if failure and self.scope.is_app(request.url):
            if ruling.writes:  # the page still has the change, as after a write that was held
                self.history.note(request, Ruling("refuse", writes=True))
            return RequestDecision(writes=ruling.writes, operation=request.operation, failure=failure.kind)
        if self.scope.excludes(request.url) and (ruling.writes or self._leash.is_write(request)):
            ruling = Ruling("refuse", "--exclude rules it out", writes=True)
        elif (ruling.writes or request.method != "GET") and is_page and self.retracing:
            ruling = Ruling("refuse", "it would send a form again", writes=True)
        self.history.note(request, ruling)
        if held := held_back("request", f"{request.method} {request.url}", page_url, ruling):
            held.target_label = during.label or None
        return RequestDecision(held, ruling.writes, operation=request.operation, adds=ruling.cause == "adds")

    def dialog(self, kind: str, message: str, page_url: str) -> HeldBack | None:
        return held_back("dialog", message, page_url, self._leash.dialog(kind, message, self.history.during))


def held_back(
    kind: Literal["control", "request", "dialog"], what: str, url: str, ruling: Ruling
) -> HeldBack | None:
    if ruling.verdict == "allow":
        return None
    return HeldBack(kind=kind, what=what[:500], url=url, reason=ruling.reason, flag=ruling.flag or None)
