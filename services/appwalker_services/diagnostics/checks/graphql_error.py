"""A GraphQL answer holds errors under a status that says all is well."""

import json
import re
from collections.abc import Iterable
from typing import Any

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker.text.masking import mask
from appwalker_services.diagnostics.actions import about_of, brief, without_typed
from appwalker_services.diagnostics.causes import endpoint_of, request_facts
from appwalker_services.diagnostics.network import GraphqlError
from appwalker_services.diagnostics.stacks import literal_part

TRAITS = Traits(role="request", export="graphql_succeeds", is_error=True, measures=("error_shown",))

_CUT_OFF_ERRORS = re.compile(r'^\s*\{\s*"errors"\s*:\s*\[\s*\{.*?"message"\s*:\s*"((?:[^"\\]|\\.)*)', re.S)
_HANDSHAKE = re.compile(r"Persisted_?Query_?Not_?(?:Found|Supported)", re.I)


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    for position, request in enumerate(evidence.requests):
        if request.operation is None or request.held or not 200 <= (request.status or 0) < 300:
            continue
        for fields in _errors_in(request.body or ""):
            extensions = fields.get("extensions")
            code = extensions.get("code", "") if isinstance(extensions, dict) else ""
            error = GraphqlError(request=request, message=str(fields.get("message", "")), code=str(code))
            if not _HANDSHAKE.search(f"{error.code} {error.message}"):
                yield _sighting(error, evidence, group=str(position))


def _sighting(error: GraphqlError, evidence: Evidence, group: str) -> Sighting:
    request, message = error.request, brief(error.message or "an error without a message", 200)
    operation = f" ({request.operation})" if request.operation else ""
    call = f"{request.method} {brief(request.url, 200)}{operation}"
    return Sighting(
        severity="major",
        message=f"GraphQL error: {call} answered {request.status} with: {message}",
        cause=f"{endpoint_of(request, evidence)} {mask(without_typed(message, evidence))[:120]}",
        about="page" if request.ambient else about_of(evidence),
        details=[f"The answer: {brief(request.body or '', 600)}"],
        facts=request_facts(request, evidence) | {"error": literal_part(message, evidence)},
        basis=[request, error],
        group=group,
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
