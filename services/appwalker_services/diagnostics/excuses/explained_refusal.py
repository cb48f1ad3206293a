"""The server says no, and the page tells the user why."""

import re

from appwalker.records.audit import Audit, Trace
from appwalker.records.evidence import ConsoleLine, Request
from appwalker.text.words import says
from appwalker_services.diagnostics.actions import submitted
from appwalker_services.diagnostics.excuses import Case, drops
from appwalker_services.diagnostics.network import DATA_TYPES, REFUSALS, GraphqlError, is_explained, last_url
from appwalker_services.diagnostics.symptoms import has_stack, speaks_of, speaks_of_network

_NO_ACCESS = {401, 402, 403, 423, 429, 451}
_FAULT = re.compile(
    r"INTERNAL|GRAPHQL_(?:VALIDATION|PARSE)|Cannot (?:query|read|return)|[a-z]Error:|Exception"
)


@drops(Request, "request")
def of_call(request: Request, case: Case) -> bool:
    return request.kind in DATA_TYPES and request.status in REFUSALS and is_explained(request, case.evidence)


@drops(Request, "missing_page")
def of_page(request: Request, case: Case) -> bool:
    """A form may be filled in wrongly. The app's own link may not."""
    is_form = submitted(case.evidence) or request.method != "GET"
    is_other = case.context.is_foreign(last_url(request))
    return request.status in (REFUSALS if is_form or is_other else _NO_ACCESS)


@drops(GraphqlError)
def of_graphql(error: GraphqlError, case: Case) -> bool:
    evidence, text = case.evidence, f"{error.code} {error.message}"
    if says("refused_input", text):
        return not _FAULT.search(error.message) and is_explained(error.request, evidence)
    return evidence.probing and submitted(evidence) and bool(evidence.complaints) and not _FAULT.search(text)


@drops(ConsoleLine, "log")
def is_logged(line: ConsoleLine, case: Case) -> bool:
    """A page that handles a 401 or a 422 often logs it as well."""
    return any(
        speaks_of(line.text, request) or speaks_of_network(line.text)
        for request in case.evidence.requests
        if request.kind in DATA_TYPES and request.status in {*REFUSALS, 404}
        if (request.status == 401 and not case.evidence.logged_in) or is_explained(request, case.evidence)
    )


@drops(Audit, "error_text")
@drops(Trace)
def is_the_explanation(shown: Audit | Trace, case: Case) -> bool:
    is_stack = isinstance(shown, Trace) and has_stack(shown.text)
    return not is_stack and any(request.status in REFUSALS for request in case.evidence.requests)
