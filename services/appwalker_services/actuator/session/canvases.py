"""A name for what a page's canvases show, by which states are told apart where the DOM cannot."""

import io
from collections.abc import Sequence

from appwalker.records.base import Box
from appwalker.text.masking import digest
from appwalker_services.actuator.driver import Driver

_CELLS = 16
_LEVELS_PER_SHADE = 32
_STILL_FOR_S = 0.08


def picture_of(driver: Driver, canvases: Sequence[Box]) -> str:
    """Empty where they keep moving."""
    first = _pixels(driver, canvases)
    driver.cancelled.wait(_STILL_FOR_S)
    if not first or first != _pixels(driver, canvases):
        return ""
    return digest(*(bytes(level // _LEVELS_PER_SHADE for level in one).hex() for one in first), length=8)


def _pixels(driver: Driver, canvases: Sequence[Box]) -> list[bytes]:
    from PIL import Image

    if not (png := driver.screenshot("png")):
        return []
    shot = Image.open(io.BytesIO(png)).convert("RGB")
    parts = (shot.crop((box.x, box.y, box.x + box.width, box.y + box.height)) for box in canvases)
    return [part.resize((_CELLS, _CELLS), Image.Resampling.BOX).tobytes() for part in parts]
