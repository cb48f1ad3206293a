"""Requests, responses and routes: as much of a web framework as the garden needs."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from appwalker_services.garden.nursery import Nursery

CACHEABLE = {"Cache-Control": "public, max-age=3600"}


@dataclass(frozen=True)
class GardenRequest:
    nursery: Nursery
    method: str
    path: str
    fields: dict[str, str]
    """The query string and the form body together."""
    websocket_key: str = ""

    def bug(self, bug_id: str) -> bool:
        return self.nursery.bug(bug_id)

    def text(self, name: str) -> str:
        return self.fields.get(name, "").strip()


@dataclass(frozen=True)
class Response:
    body: bytes = b""
    status: int = 200
    content_type: str = "text/html; charset=utf-8"
    headers: dict[str, str] = field(default_factory=dict)


class BadInput(Exception):
    """Input that the app turns down, with the reason that the visitor reads."""


View = Callable[..., Response]


class Router:
    """Views by method and path. The groups of a path's regex are passed on as arguments."""

    def __init__(self, *parts: "Router") -> None:
        self._views: list[tuple[str, re.Pattern[str], View]] = [v for part in parts for v in part._views]

    def on(self, method: str, path: str) -> Callable[[View], View]:
        def add(view: View) -> View:
            self._views.append((method, re.compile(path), view))
            return view

        return add

    def page(self, path: str, template: str, **context: object) -> None:
        """Add a page that needs nothing but its template."""
        self.on("GET", path)(lambda request: render(request, template, 200, **context))

    def answer(self, request: GardenRequest) -> Response:
        try:
            for method, path, view in self._views:
                if method == request.method and (match := path.fullmatch(request.path)):
                    return view(request, *match.groups())
        except BadInput as refusal:
            return as_json({"message": str(refusal)}, 422)
        except Exception:  # several planted bugs are real exceptions, answered as any framework would
            return server_error(request)
        return not_found(request)


@cache
def _templates() -> Environment:
    return Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def render(request: GardenRequest, template: str, status: int = 200, **context: object) -> Response:
    page = _templates().get_template(template)
    text = page.render(nursery=request.nursery, bug=request.bug, path=request.path, **context)
    return Response(text.encode(), status)


def as_json(value: object, status: int = 200) -> Response:
    return Response(json.dumps(value).encode(), status, "application/json")


def message(text: str, status: int = 200) -> Response:
    return as_json({"message": text}, status)


def redirect(location: str) -> Response:
    return Response(status=303, headers={"Location": location})


def not_found(request: GardenRequest, status: int = 404) -> Response:
    return render(request, "notice.html", status, title="404: Page not found", text="Nothing grows here.")


def server_error(request: GardenRequest) -> Response:
    if request.path.startswith("/api/"):
        return message("That did not work. Please try again later.", 500)
    return render(request, "notice.html", 500, title="Internal Server Error", text="Please try again later.")
