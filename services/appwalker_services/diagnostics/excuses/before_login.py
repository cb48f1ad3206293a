"""The app asks who the visitor is, and nobody is logged in."""

import re
from urllib.parse import urlsplit

from appwalker.records.evidence import Request
from appwalker.text.words import says
from appwalker_services.diagnostics.actions import arrived
from appwalker_services.diagnostics.excuses import Case, drops
from appwalker_services.diagnostics.network import DATA_TYPES, SOCKET_TYPES, GraphqlError


@drops(Request, "request")
def is_turned_away(request: Request, case: Case) -> bool:
    anonymous = not case.evidence.logged_in
    if request.kind in SOCKET_TYPES:
        is_denied = re.search(r"\b40[13]\b", f"{request.status} {request.error}")
        return anonymous and bool(is_denied or request.failure == "authentication")
    is_read = request.kind in DATA_TYPES and request.method == "GET"
    asks_who = is_read and says("who_am_i", urlsplit(request.url).path)
    if request.status == 401:
        return anonymous or (asks_who and arrived(case.evidence))
    return request.status == 403 and asks_who and anonymous


@drops(GraphqlError)
def is_unauthenticated(error: GraphqlError, case: Case) -> bool:
    return says("not_logged_in", f"{error.code} {error.message}") and not case.evidence.logged_in
