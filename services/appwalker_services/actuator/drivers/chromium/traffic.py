"""Turns CDP's network events into exchanges."""

from dataclasses import dataclass

from appwalker.records.evidence import Request, Source
from appwalker.text.masking import digest
from appwalker.web.urls import rough_route
from appwalker_services.actuator.drivers.chromium.cdp import CdpSession
from appwalker_services.actuator.drivers.chromium.console import frames_of
from appwalker_services.actuator.drivers.chromium.names import ABORTED, failure_of, kind_of
from appwalker_services.actuator.drivers.web.calls import Json
from appwalker_services.actuator.drivers.web.traffic import (
    AS_ON_LOAD,
    DATA,
    SENT_CHARS,
    PageExchange,
    Traffic,
    is_prefetch,
)


@dataclass(eq=False, kw_only=True)
class CdpExchange(PageExchange):
    session: CdpSession


def take_traffic(
    traffic: Traffic, session: CdpSession, method: str, params: Json, source: Source, tab_id: str
) -> PageExchange | None:
    """Returns the exchange that the event has ended, if any."""
    exchange = traffic.find(params.get("requestId", ""))
    if method == "Network.requestWillBeSent":
        sent = params["request"]
        if exchange:
            if "redirectResponse" in params:
                exchange.request.redirects.append(sent["url"])
        elif sent["url"].startswith("http") and not _is_own(sent):
            traffic.begin(_exchange_of(session, params, source, tab_id), sent.get("headers", {}))
    elif method == "Network.webSocketCreated":
        request = Request(method="GET", url=params["url"], resource_type="WebSocket", source=source)
        traffic.begin(CdpExchange(request, id=params["requestId"], session=session), {})
    elif exchange and method in ("Network.responseReceived", "Network.webSocketHandshakeResponseReceived"):
        answer = params["response"]
        traffic.note_answer(exchange, answer["status"], answer.get("mimeType", ""), answer.get("headers", {}))
    elif exchange and _advance(exchange, method, params):
        traffic.end(exchange)
        return exchange
    return None


def _is_own(sent: Json) -> bool:
    return bool(sent["method"] == "GET" and sent.get("urlFragment") == AS_ON_LOAD)


def _exchange_of(session: CdpSession, params: Json, source: Source, tab_id: str) -> CdpExchange:
    sent, kind, frame_id = params["request"], params.get("type", "Other"), params.get("frameId", tab_id)
    request = Request(
        method=sent["method"],
        url=sent["url"][:4000],
        resource_type=kind,
        kind=kind_of(kind),
        source="frame" if frame_id != tab_id and source != "worker" else source,
        document_url=params.get("documentURL", "")[:4000],
        is_page=kind == "Document" and frame_id == tab_id,
        prefetch=kind == "Prefetch" or is_prefetch(sent.get("headers", {})),
    )
    if request.kind in DATA:
        request.caller = _caller_of(params)
    id, loader_id = params["requestId"], params.get("loaderId", "")
    is_lazy = request.kind == "script" and params.get("initiator", {}).get("type") == "script"
    exchange = CdpExchange(
        request, id=id, session=session, frame_id=frame_id, loader_id=loader_id, is_lazy=is_lazy
    )
    exchange.sent_body = sent.get("postData", "")[:SENT_CHARS]
    exchange.stack = frames_of(params.get("initiator", {}).get("stack")) if request.kind in DATA else []
    return exchange


def _caller_of(params: Json) -> str:
    """Frames with no URL are the probe's."""
    frames = params.get("initiator", {}).get("stack", {}).get("callFrames", [])
    places = [
        (rough_route(one["url"]), one["lineNumber"], one["columnNumber"]) for one in frames if one["url"]
    ]
    return digest(*places) if places else ""


def _advance(exchange: PageExchange, method: str, params: Json) -> bool:
    request = exchange.request
    if method == "Network.responseReceivedExtraInfo" and request.status is None:
        # The only word of an answer that the browser then hides from the page.
        if params["statusCode"] >= 400:
            request.status = params["statusCode"]
    elif method == "Network.webSocketWillSendHandshakeRequest":
        # A dev server's hot-reload socket is no part of the app.
        request.cancelled = "vite-" in params["request"]["headers"].get("Sec-WebSocket-Protocol", "")
    elif method == "Network.dataReceived":
        exchange.size += params["dataLength"]
    elif method == "Network.webSocketFrameError":
        request.error = params["errorMessage"][:300] or "the connection failed"
        request.failure = failure_of(request.error)
        return True
    elif method == "Network.loadingFailed":
        _fail(request, params)
        return True
    return method in ("Network.loadingFinished", "Network.webSocketClosed")


def _fail(request: Request, params: Json) -> None:
    request.error = params["errorText"] or None
    request.failure, aborted = failure_of(request.error), request.error == ABORTED
    request.cancelled = (aborted or params.get("canceled", False)) and (request.status or 0) < 400
    request.download = aborted and request.kind == "document" and request.status in (200, 206)
    if cors := params.get("corsErrorStatus"):
        request.blocked_reason = f"cors: {cors['corsError']}"
    elif params.get("blockedReason") not in (None, "inspector"):
        request.blocked_reason = params["blockedReason"]
