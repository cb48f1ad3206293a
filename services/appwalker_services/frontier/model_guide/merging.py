"""Lays what a model saw in a screenshot over the controls that the DOM lists."""

from appwalker.model.vision import Located, holds
from appwalker.records.config import Viewport
from appwalker.records.surface import Control, Observation
from appwalker.text.phrases import plain

_NEAR_PX = 12
_LARGEST_CONTROL_PX2 = 60_000
"""A larger one is a surface with a listener, on which a point may mean something of its own."""


def in_view(page: Observation, viewport: Viewport) -> list[Control]:
    return [
        control
        for control in page.controls
        if (box := control.box)
        and control.visible
        and not control.obscured
        and -box.width < box.x < viewport.width
        and -box.height < box.y < viewport.height
    ]


def is_nameless(control: Control) -> bool:
    """An emoji or a glyph of an icon font is no name."""
    is_named = any(letter.isalnum() for letter in control.name)
    return not (is_named or control.field) and _area(control) <= _LARGEST_CONTROL_PX2


def match_of(seen: Located, controls: list[Control], page: Observation) -> Control | None:
    """The control under the point, or else one of that name, or else one right beside the point."""
    small = [one for one in controls if _area(one) <= _LARGEST_CONTROL_PX2 and one.tag != "canvas"]
    small.sort(key=_area)
    if under := next((one for one in small if holds(one.box, seen.point)), None):
        return under
    if any(holds(canvas, seen.point) for canvas in page.canvases):
        return None
    label = plain(seen.label)
    named = (one for one in controls if label and label in (plain(one.name), plain(one.text)))
    near = (one for one in small if holds(one.box, seen.point, _NEAR_PX))
    return next(named, None) or next(near, None)


def _area(control: Control) -> float:
    return control.box.width * control.box.height if control.box else 0
