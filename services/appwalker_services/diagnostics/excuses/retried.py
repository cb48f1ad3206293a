"""The same request worked afterwards, or its library falls back to another transport."""

import re

from appwalker.records.evidence import Request
from appwalker_services.diagnostics.excuses import Case, lowers
from appwalker_services.diagnostics.network import SOCKET_TYPES, has_failed

_HAS_FALLBACK = re.compile(r"transport=websocket|/sockjs\b")


@lowers(Request, "request")
def worked_later(request: Request, case: Case) -> bool:
    requests = case.evidence.requests
    if request.kind in SOCKET_TYPES:
        opened = any(r.url == request.url and r.status in (101, 200) and not r.error for r in requests)
        return opened or bool(_HAS_FALLBACK.search(request.url))
    later = requests[requests.index(request) + 1 :] if request in requests and has_failed(request) else []
    call = (request.method, request.url, request.operation)
    same = (r for r in later if (r.method, r.url, r.operation) == call)
    return any(200 <= (r.status or 0) < 400 and not r.error for r in same)
