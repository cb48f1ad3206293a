"""Firefox's requests: what kind each is, how it failed, and what is done with one that is paused."""

from urllib.parse import urldefrag

from appwalker.leash import OutgoingRequest
from appwalker.records.evidence import Failure, Request, RequestKind, Source, kind_named
from appwalker.web.injected_failures import ANSWER
from appwalker_services.actuator.driver import RequestDecision
from appwalker_services.actuator.drivers.firefox.bidi import BidiConnection, headers_in, listed, text_value
from appwalker_services.actuator.drivers.web.calls import Json
from appwalker_services.actuator.drivers.web.interceptor import (
    MARKS,
    RequestInterceptor,
    server_error_headers,
)
from appwalker_services.actuator.drivers.web.traffic import PageExchange, is_prefetch

REDIRECTS = (301, 302, 303, 307, 308)

_BY_DESTINATION: dict[str, RequestKind] = {
    "iframe": "document", "frame": "document", "style": "stylesheet", "audio": "media", "video": "media",
    "track": "texttrack", "worker": "script", "sharedworker": "script", "serviceworker": "script",
}  # fmt: skip
_BY_INITIATOR: dict[str, RequestKind] = {
    "fetch": "fetch",
    "xmlhttprequest": "xhr",
    "beacon": "ping",
    "ping": "ping",
}
_FAILURES: dict[Failure, tuple[str, ...]] = {
    "called_off": ("ABORT", "NS_BINDING_CANCELLED", "PARSED_DATA_CACHED", "DOCUMENT_NOT_CACHED"),
    "unreachable": ("CONNECTION_REFUSED", "UNKNOWN_HOST", "OFFLINE"),
    "certificate": ("SEC_ERROR", "MOZILLA_PKIX", "SSL_ERROR_BAD_CERT"),
    "redirect_loop": ("REDIRECT_LOOP",),
    "bad_redirect": ("CORRUPTED_CONTENT",),
}
_REFUSALS = {"NS_ERROR_DOM_BAD_URI": "cors: refused", "NS_ERROR_CONTENT_BLOCKED": "csp"}


def kind_of(params: Json) -> RequestKind:
    sent = params["request"]
    headers = {name.lower(): value for name, value in headers_in(sent["headers"]).items()}
    if "sec-websocket-key" in headers:
        return "websocket"
    if sent["method"] == "OPTIONS" and "access-control-request-method" in headers:
        return "preflight"
    if destination := sent["destination"]:
        return _BY_DESTINATION.get(destination) or kind_named(destination)
    is_stream = headers.get("accept") == "text/event-stream"
    return _BY_INITIATOR.get(sent["initiatorType"] or "", "eventsource" if is_stream else "other")


def exchange_of(params: Json, source: Source, document_url: str, *, is_page: bool) -> PageExchange:
    sent, kind = params["request"], kind_of(params)
    url = urldefrag(sent["url"]).url[:4000]
    request = Request(
        method=sent["method"],
        url=url,
        resource_type=kind,
        source=source,
        document_url=url if is_page else document_url[:4000],
        is_page=is_page,
        prefetch=is_prefetch(headers_in(sent["headers"])),
    )
    return PageExchange(
        request, id=sent["request"], frame_id=params["context"] or "", loader_id=params["navigation"] or ""
    )


def outgoing(params: Json, body: str | None) -> OutgoingRequest:
    sent = params["request"]
    url, fragment = urldefrag(sent["url"])
    headers = headers_in(sent["headers"])
    return OutgoingRequest(sent["method"], url, kind_of(params), headers, body, MARKS.get(f"#{fragment}"))


def note_failure(request: Request, error: str) -> None:
    request.error = error
    known = (name for name, signs in _FAILURES.items() if any(sign in error for sign in signs))
    request.failure = next(known, "other")
    request.cancelled = request.failure == "called_off" and (request.status or 0) < 400
    request.blocked_reason = _REFUSALS.get(error)


def obey(
    connection: BidiConnection,
    interceptor: RequestInterceptor,
    id: str,
    sent: OutgoingRequest,
    decision: RequestDecision,
) -> None:
    is_stopped, headers = decision.held or decision.leaves_app, dict(sent.headers)
    is_unknown = interceptor.guard and interceptor.guard.is_unknown(sent.url)
    if is_stopped or decision.failure == "offline" or is_unknown:
        connection.post("network.failRequest", request=id)
    elif decision.failure:
        answer = {
            "statusCode": 500,
            "headers": listed(server_error_headers(headers)),
            "body": text_value(ANSWER),
        }
        connection.post("network.provideResponse", request=id, **answer)
    elif with_login := interceptor.with_login(sent.url, headers):
        connection.post("network.continueRequest", request=id, headers=listed(with_login))
    else:
        connection.post("network.continueRequest", request=id)
