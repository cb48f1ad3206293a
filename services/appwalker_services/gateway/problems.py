"""Failures as HTTP answers: `{"detail": ..., "field": ...}`, and never an echo of what was sent."""

import json
from typing import Any
from urllib.parse import urlencode

import structlog
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse
from starlette.exceptions import HTTPException

from appwalker.api.replies import Problem
from appwalker_services.gateway import refusals
from appwalker_services.gateway.dashboard.routing import problem_page

log = structlog.get_logger()

DOCUMENTED: dict[int | str, dict[str, Any]] = {
    status: {"model": Problem, "description": description}
    for status, description in {
        400: "The body cannot be read.",
        401: "The token or the user is missing or unknown.",
        403: "The token may not name that user.",
        404: "There is no such record of the caller's.",
        409: "The record's state does not allow it.",
        413: "The body is too large.",
        422: "An argument is wrong; `field` names it.",
        429: "Too many requests or walks; see `Retry-After`.",
        503: "Redis or the object store is away.",
    }.items()
}


def answer_problems(app: FastAPI) -> None:
    for kind in (*refusals.FAILURES, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _answer)


def response_for(refusal: refusals.Refusal) -> Response:
    headers = {}
    if isinstance(refusal, refusals.NotSignedIn):
        headers["WWW-Authenticate"] = "Bearer"
    elif isinstance(refusal, refusals.TooMany):
        headers["Retry-After"] = str(refusal.retry_after_s)
    elif isinstance(refusal, refusals.Unavailable):
        headers["Retry-After"] = "5"
        log.warning("a server is away", cause=str(refusal.__cause__))
    return _response(refusal.status, str(refusal), refusal.field, headers)


async def _answer(request: Request, error: Exception) -> Response:
    if isinstance(error, refusals.NotSignedIn) and _is_navigation(request):
        wanted = request.url.path + (f"?{request.url.query}" if request.url.query else "")
        return RedirectResponse(f"/sign-in?{urlencode({'next': wanted})}", 303)
    if isinstance(error, HTTPException):
        if error.status_code == 404 and _is_navigation(request):
            return problem_page(request, 404, "There is no page at this address.")
        return _response(error.status_code, error.detail, None, dict(error.headers or {}))
    if isinstance(error, RequestValidationError):
        return response_for(_first_problem(error))
    return response_for(refusals.refusal_for(error))


def _first_problem(error: RequestValidationError) -> refusals.Invalid:
    problem = error.errors()[0]
    if problem["type"] == "json_invalid":
        return refusals.Invalid(
            "body", f"it is not JSON: {problem['ctx']['error']} at character {problem['loc'][-1]}"
        )
    where, *path = problem["loc"]
    message = "there is no such field" if problem["type"] == "extra_forbidden" else problem["msg"]
    if (where, path) == ("body", []):
        message = "it must be a JSON object, sent as application/json"
    return refusals.Invalid(".".join(map(str, path or [where]))[:200], message)


def _is_navigation(request: Request) -> bool:
    wants_page = "text/html" in request.headers.get("accept", "")
    return request.method == "GET" and wants_page and "authorization" not in request.headers


def _response(status: int, detail: str, field: str | None, headers: dict[str, str]) -> Response:
    # Escaped to ASCII, since a field's name may hold half of a surrogate pair.
    return Response(json.dumps({"detail": detail, "field": field}), status, headers, "application/json")
