"""A WebSocket or an event stream could not be opened."""

import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker.records.evidence import Request
from appwalker.web.urls import host_of
from appwalker_services.diagnostics import network
from appwalker_services.diagnostics.actions import about_of
from appwalker_services.diagnostics.causes import path_of, request_facts

TRAITS = Traits(role="request", export="socket_opens", is_error=True)

_DEV_CLIENT = re.compile(r"/@vite/client|\[vite\]|webpack-dev-server|\[WDS\]")
_HAS_FALLBACK = re.compile(r"transport=websocket|/sockjs\b")


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    for request in _sockets(evidence):
        if not network.has_failed(request) or network.broke_policy(request):
            continue
        reason = f"{request.status} {request.error}"
        # A stream that was open and then ended is opened again by the browser.
        was_open = request.kind == "eventsource" and request.status == 200
        if was_open or _is_hot_reload(request, evidence):
            continue
        if (
            request.failure == "authentication" or re.search(r"\b40[13]\b", reason)
        ) and not evidence.logged_in:
            continue
        foreign = context.is_foreign(request.url)
        mild = foreign or _HAS_FALLBACK.search(request.url) or _opened_later(request, evidence)
        kind = "WebSocket" if request.kind == "websocket" else "Event stream"
        yield Sighting(
            severity="info" if mild else "major",
            message=f"{kind} error: {network.describe(request)}",
            cause=f"third party {host_of(request.url)}" if foreign else path_of(request.url, evidence),
            about="page" if request.ambient else about_of(evidence),
            details=network.request_details(request),
            facts=request_facts(request, evidence),
            basis=[request],
        )


def _sockets(evidence: Evidence) -> list[Request]:
    """A worker's socket may show only in the console."""
    sockets = [request for request in evidence.requests if request.kind in network.SOCKET_TYPES]
    known = {request.url for request in sockets}
    return sockets + [
        line.socket for line in evidence.console if line.socket and line.socket.url not in known
    ]


def _is_hot_reload(request: Request, evidence: Evidence) -> bool:
    """An app's own socket may have the same address, so the dev server's client must be there too."""
    signs = [*(r.url for r in evidence.requests), *(f"{line.text} {line.url}" for line in evidence.console)]
    return urlsplit(request.url).path in ("", "/", "/ws") and any(map(_DEV_CLIENT.search, signs))


def _opened_later(request: Request, evidence: Evidence) -> bool:
    return any(r.url == request.url and r.status in (101, 200) and not r.error for r in evidence.requests)
