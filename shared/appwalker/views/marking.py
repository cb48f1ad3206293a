"""Shrinks a screenshot and draws a frame around the control on it."""

from dataclasses import dataclass
from io import BytesIO

from PIL import Image, ImageDraw

from appwalker.records.base import Box

MARK_COLOUR = (236, 18, 120)
"""A magenta that few pages use, and that stands out on light and dark ones."""
MARK_GAP_PX = 5
MARK_WIDTH_PX = 4
JPEG_QUALITY = 62


@dataclass(frozen=True)
class Jpeg:
    data: bytes
    width: int
    height: int


def redraw(screenshot: bytes, mark: Box | None, max_pixels: int) -> Jpeg | None:
    """The screenshot, halved until it has at most `max_pixels`. None if it is no picture."""
    try:
        with Image.open(BytesIO(screenshot), formats=("JPEG", "PNG", "WEBP")) as source:
            width, height = source.size
            factor = 1
            while width * height > max_pixels * factor**2:
                factor *= 2
            # A JPEG decodes straight to a half, a quarter or an eighth, far faster than it is resized.
            source.draft("RGB", (max(width // factor, 1), max(height // factor, 1)))
            image = source.convert("RGB")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    if (rest := round(image.width * factor / width)) > 1:
        image = image.reduce(rest)
    if mark:
        _draw_mark(image, mark, image.width / width)
    encoded = BytesIO()
    image.save(encoded, "JPEG", quality=JPEG_QUALITY)
    return Jpeg(encoded.getvalue(), *image.size)


def _draw_mark(image: Image.Image, mark: Box, scale: float) -> None:
    line = max(round(MARK_WIDTH_PX * scale), 3)
    reach = MARK_GAP_PX * scale + line
    left, top = max(mark.x * scale - reach, 0), max(mark.y * scale - reach, 0)
    right = min((mark.x + mark.width) * scale + reach, image.width - 1)
    bottom = min((mark.y + mark.height) * scale + reach, image.height - 1)
    if not (left < right and top < bottom):
        return
    pen = ImageDraw.Draw(image)
    pen.rectangle((left - 1, top - 1, right + 1, bottom + 1), outline="white", width=line + 2)
    pen.rectangle((left, top, right, bottom), outline=MARK_COLOUR, width=line)
