"""A call to the API, a script, a style sheet or a frame failed."""

import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker.records.base import Severity
from appwalker.records.evidence import Request
from appwalker.web.urls import host_of
from appwalker_services.diagnostics import network
from appwalker_services.diagnostics.actions import about_of, arrived, gave_input, healthy_audit
from appwalker_services.diagnostics.causes import endpoint_of, request_facts
from appwalker_services.diagnostics.network import DATA_TYPES, REFUSALS, SOCKET_TYPES

TRAITS = Traits(
    role="request", export="request_succeeds", is_error=True, measures=("error_shown", "blank", "unstyled")
)

_MINOR_TYPES = {"stylesheet", "font", "media", "manifest", "texttrack"}
_UNSEEN_TYPES = {"ping", "report", "preflight"}
_SESSION_PATH = re.compile(
    r"\b(?:me|sessions?|whoami|auth\w*|user|account|profile|token|log-?in|refresh)\b", re.I
)


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    if evidence.new_document and (evidence.status or 0) >= 400:
        return
    for request in filter(network.has_failed, evidence.requests):
        if request.is_page or request.kind in SOCKET_TYPES or network.broke_policy(request):
            continue
        last_url = request.redirects[-1] if request.redirects else request.url
        if context.is_foreign(last_url) or context.is_foreign(request.document_url):
            yield _sighting(request, evidence, "info", f"third party {host_of(last_url)}")
        elif severity := _severity(request, evidence):
            outcome = "5xx" if (request.status or 0) >= 500 else request.status or "unanswered"
            yield _sighting(request, evidence, severity, f"{endpoint_of(request, evidence)} {outcome}")


def _sighting(request: Request, evidence: Evidence, severity: Severity, cause: str) -> Sighting:
    return Sighting(
        severity=severity,
        message=network.describe(request),
        cause=cause,
        about="page" if request.ambient else about_of(evidence),
        details=network.request_details(request),
        facts=request_facts(request, evidence),
        basis=[request],
    )


def _severity(request: Request, evidence: Evidence) -> Severity | None:
    kind = request.kind
    if kind in ("image", "preflight") or (request.status == 401 and not evidence.logged_in):
        return None
    if kind in _UNSEEN_TYPES or _was_retried(request, evidence):
        return "info"
    if kind in _MINOR_TYPES:
        return "minor"
    if kind not in DATA_TYPES:
        return "major"
    if network.is_mock_up_post(request) or _is_shown_as_result(request, evidence):
        return "info"
    if request.status in REFUSALS:
        return _of_refusal(request, evidence)
    if request.status in (404, 410):
        return _of_absence(request, evidence)
    return "major"


def _of_refusal(request: Request, evidence: Evidence) -> Severity | None:
    if network.is_explained(request, evidence):
        return None
    if request.status in (401, 403):
        asks_who = request.method == "GET" and _SESSION_PATH.search(urlsplit(request.url).path)
        if (asks_who and not evidence.logged_in) or (
            request.status == 401 and arrived(evidence) and asks_who
        ):
            return None
    # The walker's own pace brings a 429 about, and its odd values a refusal that a red border may explain.
    return "info" if request.status == 429 or (evidence.probing and "dom" in evidence.effects) else "major"


def _of_absence(request: Request, evidence: Evidence) -> Severity | None:
    lines = network.said(evidence)
    if network.has_typed_path(request, evidence):
        return None if lines else "info"
    if gave_input(evidence) and (network.says_no_match(lines) or network.shows_answer(request, evidence)):
        return None
    asks_if_there = request.method in ("HEAD", "OPTIONS") or urlsplit(request.url).path.rstrip("/") == "/api"
    return "info" if asks_if_there and not urlsplit(request.url).query else "major"


def _was_retried(request: Request, evidence: Evidence) -> bool:
    later = evidence.requests[evidence.requests.index(request) + 1 :]
    same = (
        r for r in later if (r.method, r.url, r.operation) == (request.method, request.url, request.operation)
    )
    return any(200 <= (r.status or 0) < 400 and not r.error for r in same)


def _is_shown_as_result(request: Request, evidence: Evidence) -> bool:
    """An API console prints the request and its status, and to it any status is a result."""
    audit = healthy_audit(evidence)
    shown = " ".join(evidence.appeared)
    if arrived(evidence) or not re.search(rf"\b{request.status}\b", shown):
        return False
    around = f"{shown} {audit.text if audit else ''}"
    is_console = re.search(r"\bcurl\b|(?:response|request) (?:headers|body|url|status)", around, re.I)
    return bool(is_console) or (request.url in shown and not re.search(r"fail|error:", shown, re.I))
