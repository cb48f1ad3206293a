"""A link or a form leads to a missing page, into a redirect loop, or to a host where a path was meant."""

from collections.abc import Iterable

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker.records.evidence import Request
from appwalker.text.words import says
from appwalker.web.mistaken_hosts import is_path_as_host
from appwalker.web.urls import host_of, local_part, rough_route
from appwalker_services.diagnostics import actions, network
from appwalker_services.diagnostics.actions import brief
from appwalker_services.diagnostics.causes import endpoint_of, request_facts
from appwalker_services.diagnostics.symptoms import announces

TRAITS = Traits(
    role="missing_page", export="page_loads", is_error=True, breaks_page=True, measures=("error_shown",)
)


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    pages = [r for r in evidence.requests if r.is_page and network.has_failed(r)]
    for request in pages:
        if (request.status or 0) < 500 and not network.broke_policy(request):
            yield _sighting(request, evidence)
    if not pages:
        yield from _path_as_host(evidence, context)
        yield from _soft_404(evidence)


def _sighting(request: Request, evidence: Evidence) -> Sighting:
    loops = request.failure == "redirect_loop"
    title = "Redirect loop" if loops else "Broken redirect" if request.redirects else "Broken link"
    return Sighting(
        category="failed_request",
        severity="major",
        message=f"{title}: {network.describe(request)}",
        cause=f"{endpoint_of(request, evidence)} {'loop' if loops else request.status or 'unanswered'}",
        about="action" if actions.submitted(evidence) else "link",
        details=network.request_details(request),
        facts=request_facts(request, evidence),
        basis=[request],
    )


def _path_as_host(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    """The browser set out for that host, and the leash stopped it."""
    link = evidence.control
    if not (link and link.href and "external" in evidence.effects) or context.scope.allows_origin(link.href):
        return
    if is_path_as_host(link) and not actions.arrived(evidence):
        host, written = host_of(link.href), brief(link.href.partition(":")[2], 200)
        yield Sighting(
            category="failed_request",
            severity="major",
            message=f'Broken link: {actions.label_of(evidence)} leads to {written}, a host named "{host}"',
            cause=f"link to //{host}",
            about="link",
            details=[f"The link starts with two slashes. With one, it would lead to {written[1:]}."],
            facts={"host": host},
            basis=[link],
        )


def _soft_404(evidence: Evidence) -> Iterable[Sighting]:
    """An app with a router of its own shows its page for missing routes under status 200."""
    audit = actions.healthy_audit(evidence)
    is_click = actions.action_of(evidence).action_type == "click"
    if not (audit and is_click and actions.arrived(evidence)) or actions.submitted(evidence):
        return
    lines = audit.headings[:2] or [audit.text]
    heading = next((one for one in lines if announces("not_found", one) or says("no_such_page", one)), None)
    target = (evidence.control.href if evidence.control else None) or evidence.url
    if heading and audit.prose_words < 60:
        link, text = f"{actions.label_of(evidence)} leads to {local_part(target)}", brief(heading, 60)
        yield Sighting(
            category="failed_request",
            severity="major",
            message=f'Broken link: {link}, which says "{text}"',
            cause=f"GET {rough_route(target)} not found",
            about="link",
            details=[f"{target} shows: {brief(audit.text, 300)}"],
            facts={"text": text},
            basis=[audit],
        )
