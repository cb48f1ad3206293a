"""Screens that are drawn from a seed, with the place of each control known."""

import io
import random
from dataclasses import dataclass

from PIL import Image, ImageDraw, ImageFont

from appwalker.records.base import Box
from appwalker.records.config import Viewport
from appwalker.records.surface import Control

VIEWPORT = Viewport()
TARGETS_A_PICTURE = 6

_COLUMNS, _ROWS, _HEADER = 4, 4, 80
_WORDS = ("Save", "Export", "Next", "Share", "Preview", "Add item", "Settings", "Zoom in", "Start", "Filter")
_NOTES = ("12 items this week", "Last changed on Monday", "Totals include tax", "Three people are here")
_THEMES = (
    ("#f6f7f9", "#1c2430", "#2563eb"),
    ("#14181f", "#e5e9f0", "#0f766e"),
    ("#fffaf0", "#33291a", "#b45309"),
)
_ICONS: dict[str, list[list[tuple[float, float]]]] = {
    "add": [[(0, -1), (0, 1)], [(-1, 0), (1, 0)]],
    "close": [[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]],
    "menu": [[(-1, y), (1, y)] for y in (-0.8, 0, 0.8)],
    "play": [[(-0.7, -1), (1, 0), (-0.7, 1), (-0.7, -1)]],
    "back": [[(0, -1), (-1, 0), (0, 1)], [(-1, 0), (1, 0)]],
    "confirm": [[(-1, 0), (-0.3, 0.8), (1, -0.8)]],
}
"""Strokes in a square from -1 to 1."""


@dataclass(frozen=True)
class DrawnScreen:
    image: bytes
    targets: list[Box]
    named: list[Control]
    """The buttons with words, as a page's DOM lists them. By these a walk learns how a model measures."""


def draw(seed: int) -> DrawnScreen:
    """Buttons with words, buttons with only an icon, and text that is no control."""
    chance = random.Random(seed)
    paper, ink, accent = _THEMES[seed % len(_THEMES)]
    image = Image.new("RGB", (VIEWPORT.width, VIEWPORT.height), paper)
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(17)
    pen.text((32, _HEADER / 2), f"Board {seed + 1}", ink, ImageFont.load_default(30), "lm")
    pen.line([(0, _HEADER), (VIEWPORT.width, _HEADER)], ink)

    cells, half = chance.sample(range(_COLUMNS * _ROWS), TARGETS_A_PICTURE + 2), TARGETS_A_PICTURE // 2
    named = []
    for word in chance.sample(_WORDS, half):
        box = _somewhere_in(cells.pop(), font.getlength(word) + 40, 42, chance)
        pen.text(_button(pen, box, accent), word, "white", font, "mm")
        named.append(Control(selector=word, name=word, box=box))
    targets = [control.box for control in named if control.box]
    for strokes in chance.sample(list(_ICONS.values()), half):
        side = chance.choice((32, 40, 48))
        box = _somewhere_in(cells.pop(), side, side, chance)
        x, y = _button(pen, box, accent)
        for stroke in strokes:
            pen.line([(x + across * side / 4, y + down * side / 4) for across, down in stroke], "white", 3)
        targets.append(box)
    for cell, note in zip(cells, chance.sample(_NOTES, len(cells)), strict=True):
        box = _somewhere_in(cell, font.getlength(note), 20, chance)
        pen.text((box.x, box.y), note, ink, font)

    file = io.BytesIO()
    image.save(file, "JPEG", quality=65)
    return DrawnScreen(file.getvalue(), targets, named)


def _somewhere_in(cell: int, width: float, height: float, chance: random.Random) -> Box:
    across, down = VIEWPORT.width / _COLUMNS, (VIEWPORT.height - _HEADER) / _ROWS
    row, column = divmod(cell, _COLUMNS)
    x = column * across + chance.uniform(16, across - width - 16)
    y = _HEADER + row * down + chance.uniform(16, down - height - 16)
    return Box(x=round(x), y=round(y), width=round(width), height=height)


def _button(pen: ImageDraw.ImageDraw, box: Box, colour: str) -> tuple[float, float]:
    """Gives its centre."""
    pen.rounded_rectangle((box.x, box.y, box.x + box.width, box.y + box.height), 8, colour)
    return box.x + box.width / 2, box.y + box.height / 2
