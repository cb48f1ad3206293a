"""The parts of a screenshot that change by themselves. They travel inside the JPEG, as a comment.

Boxes are in shares of the picture's width and height, so they hold at any scale.
"""

from pydantic import TypeAdapter, ValidationError

from appwalker.records.base import Box

_COMMENT = b"\xff\xfe"
_TAG = b"appwalker-restless "
_MOST_BOXES = 200


def with_volatile_regions(jpeg: bytes, boxes: list[Box]) -> bytes:
    if not boxes:
        return jpeg
    payload = _TAG + TypeAdapter(list[Box]).dump_json(boxes[:_MOST_BOXES])
    at = _after_header(jpeg)
    return jpeg[:at] + _COMMENT + (len(payload) + 2).to_bytes(2) + payload + jpeg[at:]


def volatile_regions_in(jpeg: bytes) -> list[Box]:
    at = _after_header(jpeg)
    payload = jpeg[at + 4 : at + 2 + int.from_bytes(jpeg[at + 2 : at + 4])]
    if jpeg[at : at + 2] != _COMMENT or not payload.startswith(_TAG):
        return []
    try:
        boxes = TypeAdapter(list[Box]).validate_json(payload.removeprefix(_TAG))
    except ValidationError:
        return []
    return [box for box in boxes if box.width > 0 and box.height > 0]


def _after_header(jpeg: bytes) -> int:
    """The start marker and the JFIF segment must stay first."""
    return 4 + int.from_bytes(jpeg[4:6])
