"""Which requests failed, and which failures are part of an app's ordinary work."""

import re
from urllib.parse import parse_qsl, urlsplit

from appwalker.checks import Context
from appwalker.records.base import Record
from appwalker.records.evidence import Evidence, Request
from appwalker.text.phrases import plain
from appwalker.text.words import says, words
from appwalker_services.diagnostics.actions import arrived, brief, submitted

DATA_TYPES = {"xhr", "fetch"}
SOCKET_TYPES = {"websocket", "eventsource"}
POLICY_REASONS = ("csp", "mixed-content")
REFUSALS = {400, 401, 402, 403, 409, 412, 413, 415, 422, 423, 428, 429, 451}
"""Statuses with which a healthy server says no."""

_BROWSER_EXTRA = re.compile(r"/(?:favicon|apple-touch-icon)[^/]*$|\.map$|/\.well-known/appspecific/")
_DEV_SERVER = re.compile(
    r"webpack[-_]hmr|/_next/(?:hmr|turbopack-hmr)|/__nextjs|/__vite|/sockjs-node|/ng-cli-ws|hot-update\."
    r"|livereload|/browser-sync/|/__reload__|/_nuxt/(?:hmr|$)|^wss?://[^/]+/\?token=[\w-]{12}$"
)


class GraphqlError(Record):
    request: Request
    message: str
    code: str = ""


def has_failed(request: Request) -> bool:
    """A status counts before a cancellation, since Chromium aborts a script that answers 404."""
    if request.held or request.injected or request.prefetch or request.download or request.kind == "prefetch":
        return False
    if _BROWSER_EXTRA.search(urlsplit(request.url).path) or is_dev_server(request.url):
        return False
    if (request.status or 0) >= 400:
        return True
    if request.cancelled or request.status == 204 or request.failure == "called_off":
        return False
    return bool(request.error or request.blocked_reason)


def data_calls(evidence: Evidence) -> list[Request]:
    return [r for r in evidence.requests if r.kind in DATA_TYPES and not r.ambient]


def went_wrong(evidence: Evidence) -> bool:
    return bool(evidence.errors) or any(r.pending or has_failed(r) for r in data_calls(evidence))


def last_url(request: Request) -> str:
    return request.redirects[-1] if request.redirects else request.url


def is_foreign_request(request: Request, context: Context) -> bool:
    in_foreign_frame = not request.is_page and context.is_foreign(request.document_url)
    return in_foreign_frame or context.is_foreign(last_url(request))


def picture_source(src: str, request: Request | None, context: Context) -> str:
    """The app may only pass a third party's picture through."""
    url = last_url(request) if request else src
    return next((value for _, value in parse_qsl(urlsplit(url).query) if context.is_foreign(value)), url)


def is_dev_server(url: str) -> bool:
    return bool(_DEV_SERVER.search(url))


def is_mock_up_post(request: Request) -> bool:
    """A server of static files answers 501 or 405 to the form of a mock-up."""
    if request.method in ("GET", "HEAD") or "json" in request.mime_type:
        return False
    is_file = urlsplit(request.url).path.endswith((".html", ".htm"))
    return request.status == 501 or (request.status == 405 and is_file)


def broke_policy(request: Request) -> bool:
    return (request.blocked_reason or "").startswith(POLICY_REASONS)


def describe(request: Request) -> str:
    failure = request.blocked_reason or request.error or request.status
    outcome = f"answered {request.status}" if (request.status or 0) >= 400 else f"failed with {failure}"
    operation = f" ({request.operation})" if request.operation else ""
    return f"{request.method} {brief(request.url, 200)}{operation} {outcome}"


def request_details(request: Request) -> list[str]:
    lines = [describe(request)]
    lines += [f"Redirected to {brief(url, 200)}" for url in request.redirects[:4]]
    lines += [f"It sent: {request.sent_body}"] if request.sent_body else []
    return lines + ([f"The answer: {brief(request.body, 400)}"] if request.body else [])


def said(evidence: Evidence) -> list[str]:
    """What the page told the user after the action."""
    lines = (*evidence.complaints, *evidence.appeared)
    return [line for line in lines if not line.strip().endswith(("…", "..."))]


def is_stock_phrase(text: str) -> bool:
    return not words("stock_phrase").strip_from(plain(re.sub(r"\b\d{3}\b", "", text)))


def shows_answer(request: Request, evidence: Evidence) -> bool:
    """Whether the page shows a message from the answer that says more than its status does."""
    body = request.body or ""
    messages = re.findall(r'[:\[,]\s*"([^"\\]{6,})[^"]*"(?!\s*:)', body) or [body.strip()]
    shown = " ".join((*said(evidence), evidence.audit.text if evidence.audit else "")).lower()
    return any(m.lower() in shown and " " in m and not is_stock_phrase(m) for m in messages)


def is_explained(request: Request, evidence: Evidence) -> bool:
    """Whether the user was told why the server said no. Claiming success is no explanation."""
    if evidence.complaints or shows_answer(request, evidence):
        return True
    if arrived(evidence) and not submitted(evidence) and request.status not in (401, 403):
        return False
    lines = said(evidence)
    claims_success = any(says("claims_success", line) for line in lines)
    return any(says("trouble", line) for line in lines) or (bool(lines) and not claims_success)
