"""Turns templates into answers, and serves the one stylesheet and the one script."""

import json
from datetime import UTC, datetime
from functools import cache
from importlib.resources import files
from urllib.parse import quote, urlencode

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment

from appwalker.text.formatting import duration, printable
from appwalker.text.masking import digest
from appwalker.views import outcome
from appwalker.views.environment import environment, static
from appwalker.views.steps import in_words
from appwalker_services.gateway.dashboard.labels import LABELS, in_form_words
from appwalker_services.gateway.links import WALKS
from appwalker_services.gateway.users import User

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_PACKAGE = "appwalker_services.gateway.dashboard"
_FOREVER = {"Cache-Control": "public, max-age=31536000, immutable"}

router = APIRouter(include_in_schema=False)


def link(*parts: str, **query: object) -> str:
    """A path of these parts, with the arguments that are set."""
    path = "/" + "/".join(quote(part, safe="", errors="replace") for part in parts)
    given = {name: value for name, value in query.items() if value}
    return f"{path}?{urlencode(given, errors='replace')}" if given else path


def render(template: str, user: User | None, status: int = 200, **values: object) -> HTMLResponse:
    html = _templates().get_template(f"{template}.html").render(user=user, **values)
    return HTMLResponse(html.encode(errors="replace"), status, {"Content-Security-Policy": POLICY})


def go_to(path: str) -> RedirectResponse:
    return RedirectResponse(path, 303)


@router.get("/static/dashboard.css")
def stylesheet() -> Response:
    return Response(_style(), media_type="text/css", headers=_FOREVER)


@router.get("/static/dashboard.js")
def script() -> Response:
    return Response(_script(), media_type="text/javascript", headers=_FOREVER)


@cache
def _style() -> str:
    shared = static("base.css", "verdict.css", "findings.css", "graph.css")
    return shared + _own("frame.css", "walk.css", "review.css")


@cache
def _script() -> str:
    return static("times.js", "page.js", "graph.js") + _own("live.js", "forms.js", "map.js")


def _own(*names: str) -> str:
    return "\n".join((files(_PACKAGE) / "static" / name).read_text(encoding="utf-8") for name in names)


@cache
def _templates() -> Environment:
    jinja = environment(_PACKAGE)
    jinja.filters.update(
        utc=_utc,
        duration=duration,
        printable=printable,
        in_words=in_words,
        as_json=json.dumps,
        in_form_words=in_form_words,
    )
    jinja.globals.update(
        link=link, outcome=outcome, LABELS=LABELS, API=WALKS, VERSION=digest(_style(), _script())
    )
    return jinja


def _utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC)
