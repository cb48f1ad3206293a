"""A link or a form leads to a missing page, or into a redirect loop."""

import re
from collections.abc import Iterable

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker.records.base import Severity
from appwalker.records.evidence import Request
from appwalker.web.urls import local_part, rough_route
from appwalker_services.diagnostics import network
from appwalker_services.diagnostics.actions import (
    action_of,
    arrived,
    brief,
    gave_input,
    healthy_audit,
    label_of,
    submitted,
)
from appwalker_services.diagnostics.causes import endpoint_of, request_facts
from appwalker_services.diagnostics.demo_pages import is_demo

TRAITS = Traits(
    role="missing_page", export="page_loads", is_error=True, breaks_page=True, measures=("error_shown",)
)

_NOT_FOUND = re.compile(
    r"^\W*(?:(?:error|oops)\W*)?(?:404\b\W*(?:error|$)|(?:404\W*)?(?:page |route )?not found\W*$)"
    r"|\b(?:this|that|the) page (?:could not be found|does(?: not|n['’]t) exist)",
    re.I,
)


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    pages = [r for r in evidence.requests if r.is_page and network.has_failed(r)]
    for request in pages:
        if (request.status or 0) < 500 and (severity := _severity(request, evidence, context)):
            yield _sighting(request, evidence, severity)
    if not pages:
        yield from _soft_404(evidence)


def _severity(request: Request, evidence: Evidence, context: Context) -> Severity | None:
    if request.status in network.REFUSALS or network.broke_policy(request):
        return None
    if context.is_foreign(request.redirects[-1] if request.redirects else request.url):
        return "info"
    if network.is_mock_up_post(request):
        return "info"
    if request.status in (404, 410) and gave_input(evidence):
        text = evidence.audit.text if evidence.audit else ""
        sentences = [
            s for s in re.split(r"[.!?\n]", text) if not re.search(r"\b(?:page|url|file)\b", s, re.I)
        ]
        if network.has_typed_path(request, evidence) or network.says_no_match(sentences):
            return None
    return "major"


def _sighting(request: Request, evidence: Evidence, severity: Severity) -> Sighting:
    loops = request.failure == "redirect_loop"
    title = "Redirect loop" if loops else "Broken redirect" if request.redirects else "Broken link"
    return Sighting(
        category="failed_request",
        severity=severity,
        message=f"{title}: {network.describe(request)}",
        cause=f"{endpoint_of(request, evidence)} {'loop' if loops else request.status or 'unanswered'}",
        about="action" if submitted(evidence) else "link",
        details=network.request_details(request),
        facts=request_facts(request, evidence),
        basis=[request],
    )


def _soft_404(evidence: Evidence) -> Iterable[Sighting]:
    """An app with a router of its own shows its page for missing routes under status 200."""
    audit = healthy_audit(evidence)
    if (
        not audit
        or not arrived(evidence)
        or submitted(evidence)
        or action_of(evidence).action_type != "click"
    ):
        return
    heading = next(filter(_NOT_FOUND.search, audit.headings[:2] or [audit.text]), None)
    target = (evidence.control.href if evidence.control else None) or evidence.url
    if heading and audit.prose_words < 60 and not is_demo(target, evidence):
        yield Sighting(
            category="failed_request",
            severity="major",
            message=(
                f"Broken link: {label_of(evidence)} leads to {local_part(target)}, "
                f'which says "{brief(heading, 60)}"'
            ),
            cause=f"GET {rough_route(target)} not found",
            about="link",
            details=[f"{target} shows: {brief(audit.text, 300)}"],
            facts={"text": brief(heading, 60)},
        )
