"""A device's screenshots."""

import io

from PIL import Image, ImageChops, ImageDraw

from appwalker.records.base import Box

_STATUS_BAR_SHARE = 0.06
_NOISE = 24


def picture_of(data: bytes | None, width: float) -> Image.Image | None:
    """In the units of the tree's boxes, where `width` is the screen's. A small window's says nothing."""
    try:
        picture = Image.open(io.BytesIO(data or b"")).convert("RGB")
    except OSError:
        return None
    scale = picture.width / width if width else 1
    is_dense = scale in (1.5, 2, 3) or abs(scale - 2 / 3) < 0.01
    return (
        picture.resize((round(picture.width / scale), round(picture.height / scale))) if is_dense else picture
    )


def encoded(picture: Image.Image, format: str) -> bytes:
    data = io.BytesIO()
    picture.save(data, format, quality=65)
    return data.getvalue()


def differ(before: Image.Image, after: Image.Image, pressed: Box) -> bool:
    """Apart from the clock at the top, and from the control's own ripple."""
    if before.size != after.size:
        return True
    difference = ImageChops.difference(before, after).convert("L")
    draw = ImageDraw.Draw(difference)
    draw.rectangle((0, 0, before.width, before.height * _STATUS_BAR_SHARE), fill=0)
    draw.rectangle((pressed.x, pressed.y, pressed.x + pressed.width, pressed.y + pressed.height), fill=0)
    return difference.point(lambda value: value > _NOISE).getbbox() is not None
