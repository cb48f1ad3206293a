"""Pauses the page's requests and dialogs until the leash has ruled on them."""

import base64

from appwalker.leash import OutgoingRequest
from appwalker.web.injected_failures import ANSWER
from appwalker_services.actuator.driver import DriverOptions
from appwalker_services.actuator.drivers.chromium.address_guard import CdpGuard
from appwalker_services.actuator.drivers.chromium.cdp import CdpSession
from appwalker_services.actuator.drivers.chromium.names import kind_of
from appwalker_services.actuator.drivers.web.calls import Json
from appwalker_services.actuator.drivers.web.interceptor import (
    MARKS,
    MAX_DIALOGS,
    PROMPT_ANSWER,
    RequestInterceptor,
    server_error_headers,
)

_INTERCEPTED = ("Document", "XHR", "Fetch", "Ping", "Other")


class CdpInterceptor(RequestInterceptor):
    guard: CdpGuard | None

    def __init__(self, options: DriverOptions) -> None:
        super().__init__(options)
        rule = options.job.address_rule
        self.guard = CdpGuard(rule, self.note_refusal) if rule else None

    def watch(self, session: CdpSession) -> None:
        sees_all = self._leash.headers or self.guard
        patterns = [{"urlPattern": "*"}] if sees_all else [{"resourceType": t} for t in _INTERCEPTED]
        session.post("Fetch.enable", patterns=patterns)

    def take_request(self, session: CdpSession, params: Json, *, is_page: bool, page_url: str) -> None:
        sent, paused = params["request"], params["requestId"]
        try:
            id = params.get("networkId", "")
            decision = self.decide(id, _outgoing(params), is_page=is_page, page_url=page_url)
        except Exception:
            session.post("Fetch.failRequest", requestId=paused, errorReason="Aborted")
            raise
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
        elif headers := self.with_login(sent["url"], sent["headers"]):
            session.post("Fetch.continueRequest", requestId=paused, headers=_listed(headers))
        else:
            session.post("Fetch.continueRequest", requestId=paused)

    def take_message(self, session: CdpSession, params: Json, *, page_url: str) -> None:
        answer = self.answer_to_message(params["payload"], page_url=page_url)
        session.post(
            "Runtime.evaluate", expression=answer, contextId=params["executionContextId"], silent=True
        )

    def take_dialog(self, session: CdpSession, params: Json) -> None:
        accept = self.accepts_dialog(params["type"], params["message"], params["url"])
        if len(self.dialogs) > MAX_DIALOGS:
            session.post("Runtime.terminateExecution")
        answer = params.get("defaultPrompt") or PROMPT_ANSWER
        session.post("Page.handleJavaScriptDialog", accept=accept, promptText=answer)


def _outgoing(params: Json) -> OutgoingRequest:
    sent, kind = params["request"], kind_of(params["resourceType"])
    mark = MARKS.get(sent.get("urlFragment", ""))
    return OutgoingRequest(sent["method"], sent["url"], kind, sent["headers"], _body(sent), mark)


def _listed(headers: dict[str, str]) -> list[Json]:
    return [{"name": name, "value": value} for name, value in headers.items()]


def _server_error(sent: Json) -> Json:
    return {
        "responseCode": 500,
        "responseHeaders": _listed(server_error_headers(sent["headers"])),
        "body": base64.b64encode(ANSWER.encode()).decode(),
    }


def _body(sent: Json) -> str | None:
    if "postData" in sent:
        return str(sent["postData"])
    parts = [base64.b64decode(entry.get("bytes", "")) for entry in sent.get("postDataEntries", [])]
    return b"".join(parts).decode(errors="replace") if parts else None
