"""Shows where two screenshots differ, leaving out what changes by itself."""

from dataclasses import dataclass
from io import BytesIO

from PIL import Image, ImageChops, ImageDraw

from appwalker.storage.volatile_regions import volatile_regions_in
from appwalker.views.marking import MARK_COLOUR

NOISE = 40
"""JPEG moves a channel by up to this much."""
CELL_PX = 8
MASK_MARGIN_PX = 6
_MASK_COLOUR = (120, 140, 170)
_LEAST_OF_A_CELL = 12
"""Of 255: three pixels of a cell's 64."""


@dataclass(frozen=True)
class VisualDiff:
    picture: bytes
    """The new screenshot, faded, with what differs in magenta and what is masked in grey."""
    changed: float
    """The share of the picture that differs."""
    masked: int


def visual_diff(before: bytes, after: bytes) -> VisualDiff | None:
    """None where one is no picture, or their sizes differ."""
    try:
        old, new = (
            Image.open(BytesIO(data), formats=("JPEG", "PNG")).convert("RGB") for data in (before, after)
        )
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    if old.size != new.size:
        return None
    masks = [
        (
            box.x * new.width - MASK_MARGIN_PX,
            box.y * new.height - MASK_MARGIN_PX,
            (box.x + box.width) * new.width + MASK_MARGIN_PX,
            (box.y + box.height) * new.height + MASK_MARGIN_PX,
        )
        for box in (*volatile_regions_in(before), *volatile_regions_in(after))
    ]
    red, green, blue = ImageChops.difference(old, new).split()
    largest = ImageChops.lighter(ImageChops.lighter(red, green), blue)
    moved = largest.point(lambda level: 255 * (level > NOISE))
    picture = Image.blend(new, Image.new("RGB", new.size, "white"), 0.55)
    for mask in masks:
        ImageDraw.Draw(moved).rectangle(mask, fill=0)
        ImageDraw.Draw(picture).rectangle(mask, fill=_MASK_COLOUR)
    cells = moved.reduce(CELL_PX).point(lambda level: 255 * (level >= _LEAST_OF_A_CELL))
    marked = Image.blend(new, Image.new("RGB", new.size, MARK_COLOUR), 0.5)
    picture.paste(marked, mask=cells.resize(new.size, Image.Resampling.NEAREST))
    encoded = BytesIO()
    picture.save(encoded, "JPEG", quality=70)
    return VisualDiff(encoded.getvalue(), cells.histogram()[255] / (cells.width * cells.height), len(masks))
