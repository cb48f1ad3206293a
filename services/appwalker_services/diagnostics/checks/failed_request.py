"""A call to the API, a script, a style sheet or a frame failed."""

from collections.abc import Iterable

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker.records.base import Severity
from appwalker.web.urls import host_of
from appwalker_services.diagnostics import network
from appwalker_services.diagnostics.actions import about_of
from appwalker_services.diagnostics.causes import endpoint_of, request_facts

TRAITS = Traits(
    role="request", export="request_succeeds", is_error=True, measures=("error_shown", "blank", "unstyled")
)

_MILDER: dict[str, Severity] = {
    **dict.fromkeys(("stylesheet", "font", "media", "manifest", "texttrack"), "minor"),
    **dict.fromkeys(("ping", "report", "preflight"), "info"),
}


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    if evidence.new_document and (evidence.status or 0) >= 400:
        return
    for request in filter(network.has_failed, evidence.requests):
        if request.is_page or request.kind in network.SOCKET_TYPES or network.broke_policy(request):
            continue
        if network.is_foreign_request(request, context):
            cause = f"third party {host_of(network.last_url(request))}"
        elif request.kind in ("image", "preflight"):
            continue
        else:
            outcome = "5xx" if (request.status or 0) >= 500 else request.status or "unanswered"
            cause = f"{endpoint_of(request, evidence)} {outcome}"
        yield Sighting(
            severity=_MILDER.get(request.kind, "major"),
            message=network.describe(request),
            cause=cause,
            about="page" if request.ambient else about_of(evidence),
            details=network.request_details(request),
            facts=request_facts(request, evidence),
            basis=[request],
        )
