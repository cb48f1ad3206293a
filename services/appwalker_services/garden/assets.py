"""Scripts, styles and pictures. They are the same whichever bugs are in, so browsers may cache them."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from appwalker_services.garden.nursery import DRAWINGS
from appwalker_services.garden.web import CACHEABLE, GardenRequest, Response, Router, not_found, render

routes = Router()

_TYPES = {".css": "text/css", ".js": "text/javascript", ".map": "application/json"}


@cache
def _static_files() -> dict[str, Response]:
    folder = Path(__file__).with_name("static")
    return {
        file.relative_to(folder).as_posix(): Response(
            file.read_bytes(), content_type=f"{_TYPES[file.suffix]}; charset=utf-8", headers=CACHEABLE
        )
        for file in folder.rglob("*")
        if file.suffix in _TYPES
    }


@routes.on("GET", "/static/(.+)")
def static_file(request: GardenRequest, name: str) -> Response:
    return _static_files().get(name) or not_found(request)


@routes.on("GET", f"/img/plant-([0-{DRAWINGS - 1}]).svg")
def drawing(request: GardenRequest, number: str) -> Response:
    picture = render(request, "plant.svg", number=int(number))
    return replace(picture, content_type="image/svg+xml", headers=CACHEABLE)
