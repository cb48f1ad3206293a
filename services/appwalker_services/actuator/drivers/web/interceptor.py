"""Has the leash rule on each request, socket message and dialog that a browser has paused."""

import json
from typing import get_args

from appwalker.leash import OutgoingRequest
from appwalker.records.evidence import Request
from appwalker.records.walk import HeldBack
from appwalker.web.outgoing import SOCKET, SentOn
from appwalker_services.actuator.driver import ADDRESS_REFUSED, DriverOptions, Intercepted, RequestDecision
from appwalker_services.actuator.drivers.web.address_guard import AddressGuard
from appwalker_services.actuator.page.sources import SOCKET_ANSWER

MAX_DIALOGS = 25
"""For one action. A script that asks more often is stopped."""
MAX_MESSAGES = 1000
"""Listed for one action. Any more are still ruled on."""
PROMPT_ANSWER = "Sample"

_MOMENTS: dict[str, SentOn] = {name: name for name in get_args(SentOn)}
MARKS = {f"#appwalker-{name}": moment for name, moment in _MOMENTS.items()}
"""The probe puts one on a request's address. A fragment never leaves the browser."""

_RULED_KINDS = ("document", "xhr", "fetch", "ping", "other")


class RequestInterceptor:
    def __init__(self, options: DriverOptions) -> None:
        self.guard: AddressGuard | None = None
        self.app_url = options.job.app_url
        self.intercepted: list[tuple[str, Intercepted]] = []
        """With the network's id for each."""
        self.declined: list[HeldBack] = []
        self.dialogs: list[str] = []
        self.outside: list[str] = []
        self._leash = options.leash

    def decide(self, id: str, request: OutgoingRequest, *, is_page: bool, page_url: str) -> RequestDecision:
        decision = self._decision(request, is_page, page_url)
        if decision.leaves_app:
            self.outside.append(request.url)
        if decision.held or decision.failure or decision.writes or decision.operation is not None:
            self.intercepted.append((id, Intercepted(request.method, request.url, decision)))
        return decision

    def with_login(self, url: str, headers: dict[str, str]) -> dict[str, str] | None:
        """None where the request goes as it is."""
        if not (self._leash.headers and self._leash.scope.allows_origin(url)):
            return None
        ours = {name.lower() for name in self._leash.headers}
        theirs = {name: value for name, value in headers.items() if name.lower() not in ours}
        return theirs | self._leash.headers

    def answer_to_message(self, payload: str, *, page_url: str) -> str:
        """An expression for the socket gate's world. A message that gets no answer is never sent."""
        id, url, body, moment = json.loads(payload)
        message = OutgoingRequest(
            SOCKET, url or page_url, "websocket", body=body, sent_on=_MOMENTS.get(moment)
        )
        decision = self._leash.request(message, is_page=False, page_url=page_url)
        if (decision.held or decision.writes) and len(self.intercepted) < MAX_MESSAGES:
            sent = Request(
                method=SOCKET, url=message.url, resource_type="WebSocket", ambient=moment == "timer"
            )
            self.intercepted.append(("", Intercepted(SOCKET, message.url, decision, sent)))
        return f"{SOCKET_ANSWER}({int(id)}, {json.dumps(decision.held is None)})"

    def accepts_dialog(self, kind: str, message: str, page_url: str) -> bool:
        if held := self._leash.dialog(kind, message[:300], page_url):
            self.declined.append(held)
        if kind != "beforeunload":
            self.dialogs.append(message[:300])
        return held is None

    def note_refusal(self, address: str, reason: str) -> None:
        self.declined.append(_refused(f"CONNECT {address}", self.app_url, reason))

    def _decision(self, request: OutgoingRequest, is_page: bool, page_url: str) -> RequestDecision:
        if self.guard and (reason := self.guard.refusal(request.url)):
            refused = _refused(f"{request.method} {request.url}", page_url, reason)
            if is_page:
                self.declined.append(refused)
            return RequestDecision(held=refused, leaves_app=is_page)
        if not self._leash.headers and request.kind not in _RULED_KINDS:
            return RequestDecision()
        return self._leash.request(request, is_page=is_page, page_url=page_url)


def server_error_headers(sent: dict[str, str]) -> dict[str, str]:
    """An API on another origin has to let the page read an injected answer."""
    origin = next((value for name, value in sent.items() if name.lower() == "origin"), "*")
    return {
        "Content-Type": "application/json",
        "Cache-Control": "no-store",
        "Access-Control-Allow-Origin": origin,
        "Access-Control-Allow-Credentials": "true",
    }


def _refused(what: str, page_url: str, reason: str) -> HeldBack:
    return HeldBack(kind="request", what=what[:500], url=page_url, reason=f"{ADDRESS_REFUSED}{reason}")
