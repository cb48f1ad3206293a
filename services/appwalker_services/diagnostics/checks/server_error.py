"""A page came with a 5xx status."""

from collections.abc import Iterable

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker_services.diagnostics import network
from appwalker_services.diagnostics.actions import brief, submitted
from appwalker_services.diagnostics.causes import endpoint_of, request_facts

TRAITS = Traits(
    role="failed_page",
    rank=4,
    export="server_answers",
    is_error=True,
    breaks_page=True,
    measures=("error_shown", "blank"),
)


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    for request in evidence.requests:
        if not request.is_page or request.held or (request.status or 0) < 500:
            continue
        mock_up = network.is_mock_up_post(request)
        shown = evidence.audit.text if evidence.audit and evidence.status == request.status else ""
        yield Sighting(
            category="failed_request",
            severity="blocker",
            message=f"Server error page: {network.describe(request)}",
            cause="static server 501" if mock_up else f"{endpoint_of(request, evidence)} 5xx",
            about="action" if submitted(evidence) or request.method != "GET" else "link",
            details=network.request_details(request)
            + ([f"The page says: {brief(shown, 500)}"] if shown else []),
            facts=request_facts(request, evidence),
            basis=[request],
        )
