"""A GraphQL answer holds errors under a status that says all is well."""

import json
import re
from collections.abc import Iterable
from typing import Any

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker.records.evidence import Request
from appwalker.text.masking import mask
from appwalker_services.diagnostics.actions import about_of, brief, submitted, without_typed
from appwalker_services.diagnostics.causes import endpoint_of, request_facts
from appwalker_services.diagnostics.network import is_explained
from appwalker_services.diagnostics.stacks import literal_part

TRAITS = Traits(role="request", export="graphql_succeeds", is_error=True, measures=("error_shown",))

_CUT_OFF_ERRORS = re.compile(r'^\s*\{\s*"errors"\s*:\s*\[\s*\{.*?"message"\s*:\s*"((?:[^"\\]|\\.)*)', re.S)
_HANDSHAKE = re.compile(r"Persisted_?Query_?Not_?(?:Found|Supported)", re.I)
_NOT_LOGGED_IN = re.compile(r"unauthenticated|unauthori[sz]ed|not (?:authenticated|logged)|log ?in", re.I)
_REFUSAL = re.compile(
    r"BAD_USER_INPUT|FORBIDDEN|CONFLICT|NOT_FOUND|validation|invalid|required|must|already|taken"
    r"|too (?:long|short)|not (?:found|allowed|valid)|incorrect|wrong password|permission",
    re.I,
)
_FAULT = re.compile(
    r"INTERNAL|GRAPHQL_(?:VALIDATION|PARSE)|Cannot (?:query|read|return)|[a-z]Error:|Exception"
)


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    for request in evidence.requests:
        if request.operation is None or request.held or not 200 <= (request.status or 0) < 300:
            continue
        errors = [
            error for error in _errors_in(request.body or "") if not _is_in_order(error, request, evidence)
        ]
        if not errors:
            continue
        message = brief(str(errors[0].get("message", "")) or "an error without a message", 200)
        operation = f" ({request.operation})" if request.operation else ""
        yield Sighting(
            severity="info" if context.is_foreign(request.url) else "major",
            message=(
                f"GraphQL error: {request.method} {brief(request.url, 200)}{operation} "
                f"answered {request.status} with: {message}"
            ),
            cause=f"{endpoint_of(request, evidence)} {mask(without_typed(message, evidence))[:120]}",
            about="page" if request.ambient else about_of(evidence),
            details=[f"The answer: {brief(request.body or '', 600)}"],
            facts=request_facts(request, evidence) | {"error": literal_part(message, evidence)},
            basis=[request],
        )


def _errors_in(body: str) -> list[dict[str, Any]]:
    """Only the top level counts: `errors` inside `data` is a part of the app's own schema."""
    try:
        parsed = json.loads(body)
    except (ValueError, RecursionError):
        match = _CUT_OFF_ERRORS.search(body)
        return [{"message": match[1].replace('\\"', '"')}] if match else []
    answers = parsed if isinstance(parsed, list) else [parsed]
    lists = [answer.get("errors") for answer in answers if isinstance(answer, dict)]
    errors = [error for found in lists if isinstance(found, list) for error in found]
    return [error if isinstance(error, dict) else {"message": error} for error in errors]


def _is_in_order(error: dict[str, Any], request: Request, evidence: Evidence) -> bool:
    """GraphQL has no statuses, so this is also how it says 401 and 422."""
    extensions = error.get("extensions")
    code = extensions.get("code", "") if isinstance(extensions, dict) else ""
    text = f"{code} {error.get('message', '')}"
    if _HANDSHAKE.search(text) or (_NOT_LOGGED_IN.search(text) and not evidence.logged_in):
        return True
    if _FAULT.search(str(error.get("message", ""))):
        return False
    if _REFUSAL.search(text):
        return is_explained(request, evidence)
    return submitted(evidence) and not _FAULT.search(text) and bool(evidence.complaints) and evidence.probing
