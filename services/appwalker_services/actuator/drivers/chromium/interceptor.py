"""Pauses the page's requests and dialogs until the leash has ruled on them."""

import base64
import json
from typing import get_args

from appwalker.leash import OutgoingRequest
from appwalker.records.evidence import Request
from appwalker.records.walk import HeldBack
from appwalker.web.injected_failures import ANSWER
from appwalker.web.outgoing import SOCKET, SentOn
from appwalker_services.actuator.driver import ADDRESS_REFUSED, DriverOptions, Intercepted, RequestDecision
from appwalker_services.actuator.drivers.chromium.address_guard import AddressGuard
from appwalker_services.actuator.drivers.chromium.cdp import CdpSession, Json
from appwalker_services.actuator.drivers.chromium.names import kind_of
from appwalker_services.actuator.page.sources import SOCKET_ANSWER

MAX_DIALOGS = 25
"""For one action. A script that asks more often is stopped."""
MAX_MESSAGES = 1000
"""Listed for one action. Any more are still ruled on."""

_PROMPT_ANSWER = "Sample"
_INTERCEPTED = ("Document", "XHR", "Fetch", "Ping", "Other")
_MOMENTS: dict[str, SentOn] = {name: name for name in get_args(SentOn)}
_MARKS = {f"#appwalker-{name}": moment for name, moment in _MOMENTS.items()}
"""The probe puts one on a request's address. A fragment never leaves the browser."""


class RequestInterceptor:
    def __init__(self, options: DriverOptions) -> None:
        rule = options.job.address_rule
        self.guard = AddressGuard(rule, self._note_refusal) if rule else None
        self.app_url = options.job.app_url
        self.intercepted: list[tuple[str, Intercepted]] = []
        """With the network's id for each."""
        self.declined: list[HeldBack] = []
        self.dialogs: list[str] = []
        self.outside: list[str] = []
        self._leash = options.leash

    def watch(self, session: CdpSession) -> None:
        sees_all = self._leash.headers or self.guard
        patterns = [{"urlPattern": "*"}] if sees_all else [{"resourceType": t} for t in _INTERCEPTED]
        session.post("Fetch.enable", patterns=patterns)

    def take_request(self, session: CdpSession, params: Json, *, is_page: bool, page_url: str) -> None:
        sent, paused = params["request"], params["requestId"]
        try:
            decision = self._decision(params, is_page, page_url)
        except Exception:
            session.post("Fetch.failRequest", requestId=paused, errorReason="Aborted")
            raise
        if decision.leaves_app:
            self.outside.append(sent["url"])
        if decision.held or decision.failure or decision.writes or decision.operation is not None:
            intercepted = Intercepted(sent["method"], sent["url"], decision)
            self.intercepted.append((params.get("networkId", ""), intercepted))
        if decision.held or decision.leaves_app:
            # An aborted navigation leaves the page as it was; any other failure shows an error page.
            reason = "Aborted" if params["resourceType"] == "Document" else "BlockedByClient"
            session.post("Fetch.failRequest", requestId=paused, errorReason=reason)
        elif decision.failure == "offline":
            session.post("Fetch.failRequest", requestId=paused, errorReason="InternetDisconnected")
        elif decision.failure:
            session.post("Fetch.fulfillRequest", requestId=paused, **_server_error(sent))
        elif self.guard and self.guard.is_unknown(sent["url"]):
            session.post("Fetch.failRequest", requestId=paused, errorReason="NameNotResolved")
        elif self._leash.headers and self._leash.scope.allows_origin(sent["url"]):
            session.post("Fetch.continueRequest", requestId=paused, headers=self._with_headers(sent))
        else:
            session.post("Fetch.continueRequest", requestId=paused)

    def take_message(self, session: CdpSession, params: Json, *, page_url: str) -> None:
        """The socket gate waits for the answer, so a message that gets none is never sent."""
        id, url, body, moment = json.loads(params["payload"])
        message = OutgoingRequest(
            SOCKET, url or page_url, "websocket", body=body, sent_on=_MOMENTS.get(moment)
        )
        decision = self._leash.request(message, is_page=False, page_url=page_url)
        if (decision.held or decision.writes) and len(self.intercepted) < MAX_MESSAGES:
            sent = Request(
                method=SOCKET, url=message.url, resource_type="WebSocket", ambient=moment == "timer"
            )
            self.intercepted.append(("", Intercepted(SOCKET, message.url, decision, sent)))
        answer = f"{SOCKET_ANSWER}({int(id)}, {json.dumps(decision.held is None)})"
        session.post(
            "Runtime.evaluate", expression=answer, contextId=params["executionContextId"], silent=True
        )

    def take_dialog(self, session: CdpSession, params: Json) -> None:
        kind, message = params["type"], params["message"][:300]
        if held := self._leash.dialog(kind, message, params["url"]):
            self.declined.append(held)
        if kind != "beforeunload":
            self.dialogs.append(message)
        if len(self.dialogs) > MAX_DIALOGS:
            session.post("Runtime.terminateExecution")
        answer = params.get("defaultPrompt") or _PROMPT_ANSWER
        session.post("Page.handleJavaScriptDialog", accept=held is None, promptText=answer)

    def _decision(self, params: Json, is_page: bool, page_url: str) -> RequestDecision:
        sent, kind = params["request"], params["resourceType"]
        if self.guard and (reason := self.guard.refusal(sent["url"])):
            refused = _refused(f"{sent['method']} {sent['url']}", page_url, reason)
            if is_page:
                self.declined.append(refused)
            return RequestDecision(held=refused, leaves_app=is_page)
        if not self._leash.headers and kind not in _INTERCEPTED:
            return RequestDecision()
        request = OutgoingRequest(
            sent["method"],
            sent["url"],
            kind_of(kind),
            sent["headers"],
            _body(sent),
            _MARKS.get(sent.get("urlFragment", "")),
        )
        return self._leash.request(request, is_page=is_page, page_url=page_url)

    def _note_refusal(self, address: str, reason: str) -> None:
        self.declined.append(_refused(f"CONNECT {address}", self.app_url, reason))

    def _with_headers(self, sent: Json) -> list[Json]:
        ours = {name.lower() for name in self._leash.headers}
        theirs = {name: value for name, value in sent["headers"].items() if name.lower() not in ours}
        return [{"name": name, "value": value} for name, value in (theirs | self._leash.headers).items()]


def _refused(what: str, page_url: str, reason: str) -> HeldBack:
    return HeldBack(kind="request", what=what[:500], url=page_url, reason=f"{ADDRESS_REFUSED}{reason}")


def _server_error(sent: Json) -> Json:
    """An API on another origin has to let the page read its answer."""
    origin = next((value for name, value in sent["headers"].items() if name.lower() == "origin"), "*")
    headers = {
        "Content-Type": "application/json",
        "Cache-Control": "no-store",
        "Access-Control-Allow-Origin": origin,
        "Access-Control-Allow-Credentials": "true",
    }
    return {
        "responseCode": 500,
        "responseHeaders": [{"name": name, "value": value} for name, value in headers.items()],
        "body": base64.b64encode(ANSWER.encode()).decode(),
    }


def _body(sent: Json) -> str | None:
    if "postData" in sent:
        return str(sent["postData"])
    parts = [base64.b64decode(entry.get("bytes", "")) for entry in sent.get("postDataEntries", [])]
    return b"".join(parts).decode(errors="replace") if parts else None
