"""A WebSocket or an event stream could not be opened."""

from collections.abc import Iterable

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker.records.evidence import Request
from appwalker.web.urls import host_of
from appwalker_services.diagnostics import network
from appwalker_services.diagnostics.actions import about_of
from appwalker_services.diagnostics.causes import path_of, request_facts

TRAITS = Traits(role="request", export="socket_opens", is_error=True)


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    for request in _sockets(evidence):
        if not network.has_failed(request) or network.broke_policy(request):
            continue
        # A stream that was open and then ended is opened again by the browser.
        if request.kind == "eventsource" and request.status == 200:
            continue
        foreign = context.is_foreign(request.url)
        kind = "WebSocket" if request.kind == "websocket" else "Event stream"
        yield Sighting(
            severity="major",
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
    logged = (line.socket for line in evidence.console if line.socket)
    return sockets + [socket for socket in logged if socket.url not in known]
