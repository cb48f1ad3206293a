"""Chromium's names for kinds of requests and for their failures, in the terms that all drivers share."""

from appwalker.records.evidence import Failure, RequestKind, kind_named

ABORTED = "net::ERR_ABORTED"

_FAILURES: dict[Failure, tuple[str, ...]] = {
    "called_off": (
        "ERR_ABORTED", "ERR_BLOCKED_BY_CLIENT", "ERR_CACHE_MISS", "ERR_NETWORK_CHANGED",
        "closed before the connection is established", "Back-Forward Cache",
    ),
    "unreachable": (
        "CONNECTION_REFUSED", "NAME_NOT_RESOLVED", "ADDRESS_UNREACHABLE", "INTERNET_DISCONNECTED",
    ),
    "certificate": ("CERT",),
    "authentication": ("AUTH", "Authentication failed"),
    "redirect_loop": ("TOO_MANY_REDIRECTS",),
    "bad_redirect": ("REDIRECT",),
}  # fmt: skip


def kind_of(resource_type: str) -> RequestKind:
    return "report" if resource_type == "CSPViolationReport" else kind_named(resource_type)


def failure_of(error: str | None) -> Failure | None:
    if not error:
        return None
    return next((name for name, signs in _FAILURES.items() if any(sign in error for sign in signs)), "other")
