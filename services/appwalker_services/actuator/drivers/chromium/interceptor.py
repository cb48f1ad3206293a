"""Holds the page's requests and dialogs against the leash and the scope, before they have any effect."""

import base64
from dataclasses import dataclass

from appwalker.leash import Leash, OutgoingRequest, Ruling
from appwalker.records.job import WalkJob
from appwalker.records.walk import HeldBack
from appwalker.secrets.redaction import Redactor
from appwalker.web.scope import Scope
from appwalker.web.urls import origin_of
from appwalker_services.actuator.drivers.chromium.address_guard import AddressGuard
from appwalker_services.actuator.drivers.chromium.cdp import CdpSession, Json

MAX_DIALOGS = 25
"""For one action. A script that asks more often is stopped."""
ADDRESS_REFUSED = "the gateway refuses the address: "
_PROMPT_ANSWER = "Sample"
_INTERCEPTED = ("Document", "XHR", "Fetch", "Ping", "Other")


@dataclass(frozen=True)
class Passage:
    """A request that writes, was held, or is GraphQL."""

    network_id: str
    method: str
    url: str
    is_write: bool
    operation: str | None
    held: HeldBack | None


class RequestInterceptor:
    def __init__(self, job: WalkJob, leash: Leash, headers: dict[str, str], redactor: Redactor) -> None:
        self.scope = Scope.of(job)
        self.during: Ruling | None = None
        self.logging_in = False
        self.starting = False
        """The start URL is being opened: where it redirects within its own site is the app too."""
        self.passages: list[Passage] = []
        self.declined: list[HeldBack] = []
        self.dialogs: list[str] = []
        self.outside: list[str] = []
        """Addresses that a tab was kept from opening."""
        self.guard = AddressGuard(job.address_rule, self._note_refusal) if job.address_rule else None
        self.app_url = job.app_url
        self._exclude = job.config.exclude
        self._leash = leash
        self._headers = headers
        self._redactor = redactor

    def admit(self, url: str) -> None:
        if not self.scope.allows_origin(url):
            self.scope = Scope([*self.scope.origins, origin_of(url)], self._exclude)

    def watch(self, session: CdpSession) -> None:
        sees_all = self._headers or self.guard
        patterns = [{"urlPattern": "*"}] if sees_all else [{"resourceType": t} for t in _INTERCEPTED]
        session.post("Fetch.enable", patterns=patterns)

    def take_request(self, session: CdpSession, params: Json, *, is_page: bool, page_url: str) -> None:
        sent, paused = params["request"], params["requestId"]
        try:
            self._redactor.learn_sent(sent["headers"])
            passes = self._passes(params, is_page, page_url)
        except Exception:
            session.post("Fetch.failRequest", requestId=paused, errorReason="Aborted")
            raise
        if not passes:
            # An aborted navigation leaves the page as it was; any other failure shows an error page.
            reason = "Aborted" if params["resourceType"] == "Document" else "BlockedByClient"
            session.post("Fetch.failRequest", requestId=paused, errorReason=reason)
        elif self.guard and self.guard.is_unknown(sent["url"]):
            session.post("Fetch.failRequest", requestId=paused, errorReason="NameNotResolved")
        elif self._headers and self.scope.allows_origin(sent["url"]):
            session.post("Fetch.continueRequest", requestId=paused, headers=self._with_headers(sent))
        else:
            session.post("Fetch.continueRequest", requestId=paused)

    def take_dialog(self, session: CdpSession, params: Json) -> None:
        kind, message = params["type"], params["message"][:300]
        ruling = self._leash.dialog(kind, message, self.during)
        if kind != "beforeunload":
            self.dialogs.append(message)
        if ruling.verdict != "allow":
            self.declined.append(held_back("dialog", message, params["url"], ruling))
        if len(self.dialogs) > MAX_DIALOGS:
            session.post("Runtime.terminateExecution")
        answer = params.get("defaultPrompt") or _PROMPT_ANSWER
        session.post("Page.handleJavaScriptDialog", accept=ruling.verdict == "allow", promptText=answer)

    def _passes(self, params: Json, is_page: bool, page_url: str) -> bool:
        sent = params["request"]
        url = sent["url"]
        if self.guard and (reason := self.guard.refusal(url)):
            refused = _refused(f"{sent['method']} {url}", page_url, reason)
            self.passages.append(
                Passage(params.get("networkId", ""), sent["method"], url, False, None, refused)
            )
            if is_page:
                self.outside.append(url)
                self.declined.append(refused)
            return False
        if not self._headers and params["resourceType"] not in _INTERCEPTED:
            return True
        if is_page and self.starting and self.scope.is_app(url):
            self.admit(url)
        if self.logging_in:
            return True
        if is_page and not self.scope.may_open(url):
            self.outside.append(url)
            return False
        request = OutgoingRequest(sent["method"], url, params["resourceType"], sent["headers"], _body(sent))
        ruling = self._leash.request(request, self.during)
        if ruling.writes and self.scope.excludes(url):
            ruling = Ruling("refuse", "--exclude rules it out", writes=True)
        held = None
        if ruling.verdict != "allow":
            held = held_back("request", f"{request.method} {url}", page_url, ruling)
        if held or ruling.writes or request.operation is not None:
            network_id = params.get("networkId", "")
            self.passages.append(
                Passage(network_id, request.method, url, ruling.writes, request.operation, held)
            )
        return held is None

    def _note_refusal(self, address: str, reason: str) -> None:
        self.declined.append(_refused(f"CONNECT {address}", self.app_url, reason))

    def _with_headers(self, sent: Json) -> list[Json]:
        ours = {name.lower() for name in self._headers}
        theirs = {name: value for name, value in sent["headers"].items() if name.lower() not in ours}
        return [{"name": name, "value": value} for name, value in (theirs | self._headers).items()]


def held_back(kind: str, what: str, url: str, ruling: Ruling) -> HeldBack:
    fields = {"kind": kind, "what": what[:500], "url": url, "reason": ruling.reason}
    return HeldBack.model_validate(fields | {"flag": ruling.flag or None})


def _refused(what: str, page_url: str, reason: str) -> HeldBack:
    return HeldBack(kind="request", what=what[:500], url=page_url, reason=f"{ADDRESS_REFUSED}{reason}")


def _body(sent: Json) -> str | None:
    if "postData" in sent:
        return str(sent["postData"])
    parts = [base64.b64decode(entry.get("bytes", "")) for entry in sent.get("postDataEntries", [])]
    return b"".join(parts).decode(errors="replace") if parts else None
