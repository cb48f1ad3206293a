"""Tells an app that cannot be reached from a page that is broken."""

from appwalker.records.evidence import Request
from appwalker.web.urls import origin_of
from appwalker_services.actuator.driver import ADDRESS_REFUSED
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.job_log import WalkFailure

_PROXY_STATUSES = (502, 503, 504, 521, 522, 523, 524)
"""What a proxy answers in the place of an app that does not. Those past 520 are Cloudflare's."""


def absence_in(request: Request) -> str | None:
    """What came instead of the server's own answer, where that happened."""
    if request.status in _PROXY_STATUSES:
        return f"HTTP {request.status}"
    is_lost = request.status is None and request.failure in ("unreachable", "other")
    is_browsers_doing = request.held or request.injected or request.cancelled or request.blocked_reason
    return (request.error or "no connection") if is_lost and not is_browsers_doing else None


def check_opened(acted: Acted, *, with_status: bool = True) -> None:
    """For the page that a walk or a login starts from."""
    url, document = acted.step.value or "", acted.document
    if acted.result != "done":
        raise WalkFailure("unreachable", f"{url} was not opened: {acted.reason}.")
    if acted.outside and not acted.evidence.new_document:
        other = origin_of(acted.outside[0])
        for held in acted.evidence.held:
            if held.reason.startswith(ADDRESS_REFUSED):
                raise WalkFailure("unreachable", f"{url} leads to {other}, and {held.reason}.")
        if other == origin_of(url):
            raise WalkFailure("unreachable", f"{acted.outside[0]} is the start, and --exclude rules it out.")
        raise WalkFailure(
            "unreachable",
            f"{url} redirects to {other}. Add --allow-origin {other}, "
            "or for single sign-on save a login with `appwalker login`.",
        )
    if document and document.failure == "certificate":
        problem = f"The certificate of {origin_of(url)} is not trusted ({document.error})."
        raise WalkFailure("unreachable", f"{problem} --insecure accepts it.")
    if with_status and acted.evidence.status == 401 and not (acted.page and acted.page.forms):
        raise WalkFailure("login_failed", f"{url} answers 401: it needs a login that it accepts.")
    if document and acted.is_unanswered:
        raise WalkFailure("unreachable", f"{url} could not be opened: {document.error or 'no answer came'}.")
