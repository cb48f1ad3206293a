"""Asks a model for the controls in a screenshot, and works out where its coordinates point."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from appwalker.model import Prompt
from appwalker.records.base import Box, Point
from appwalker.records.config import Viewport
from appwalker.records.guidance import MAX_SEEN, SeenKind, Sight
from appwalker.records.surface import Control, Observation
from appwalker.text.formatting import one_line
from appwalker.text.phrases import plain

__all__ = ["POINTING", "Located", "Sight", "holds", "locate", "prompt_for", "to_viewport"]

POINTING = (
    "`x` and `y` are the control's centre, in thousandths of the image and not in pixels: "
    "x is 0 at the left edge and 1000 at the right, y is 0 at the top edge and 1000 at the bottom."
)
_INSTRUCTIONS = f"""\
The image is a screenshot of a web app. List up to {MAX_SEEN} controls in it that a user could click. \
Put first those that are only an icon, and those drawn inside a canvas, game, map, chart or picture.
`label` is the control's visible text. For an icon it is what the icon does, such as Delete, Edit or Menu.
{POINTING}
List nothing that you cannot see."""

_Reading = Callable[[float, float, Viewport], tuple[float, float]]
_CONVENTIONS: dict[str, _Reading] = {
    "thousandths": lambda x, y, size: (x * size.width / 1000, y * size.height / 1000),
    "pixels": lambda x, y, size: (x, y),
    "fractions": lambda x, y, size: (x * size.width, y * size.height),
    "y first": lambda x, y, size: (y * size.width / 1000, x * size.height / 1000),
}


@dataclass(frozen=True)
class Located:
    label: str
    kind: SeenKind
    point: Point
    """In the viewport."""


def prompt_for(image: bytes) -> Prompt:
    return Prompt("vision", _INSTRUCTIONS, "The screenshot is attached.", [image])


def to_viewport(x: float, y: float, viewport: Viewport, convention: str = "thousandths") -> Point | None:
    """None outside the viewport."""
    left, top = _CONVENTIONS[convention](x, y, viewport)
    is_inside = 0 <= left < viewport.width and 0 <= top < viewport.height
    return Point(x=round(left), y=round(top)) if is_inside else None


def on_page(point: Point, page: Observation) -> Point:
    """From the viewport's corner to the page's."""
    scrolled = page.scrolled or Point(x=0, y=0)
    return Point(x=point.x + scrolled.x, y=point.y + scrolled.y)


def locate(
    sight: Sight, viewport: Viewport, controls: Sequence[Control] = (), hits: Counter[str] | None = None
) -> list[Located]:
    """Some models keep to their own convention, whatever they are told.

    The one that puts most labels on the `controls` of those names is taken. `hits` carries that count from
    one screenshot to the next.
    """
    hits = Counter() if hits is None else hits
    for seen in sight.controls:
        boxes = [one.box for one in controls if plain(one.name) == plain(seen.label) != ""]
        for name in _CONVENTIONS:
            point = to_viewport(seen.x, seen.y, viewport, name)
            hits[name] += bool(point and any(holds(box, point) for box in boxes))
    numbers = [number for seen in sight.controls for number in (seen.x, seen.y)]
    largest = max(numbers, default=0)
    likeliest = "fractions" if 0 < largest <= 1 else "pixels" if largest > 1000 else "thousandths"
    convention = max(_CONVENTIONS, key=lambda name: (hits[name], name == likeliest))
    return [
        Located(label, seen.kind, point)
        for seen in sight.controls
        if (label := one_line(seen.label)) and (point := to_viewport(seen.x, seen.y, viewport, convention))
    ]


def holds(box: Box | None, point: Point, margin: float = 0) -> bool:
    return (
        box is not None
        and box.x - margin <= point.x <= box.x + box.width + margin
        and box.y - margin <= point.y <= box.y + box.height + margin
    )
