"""Measures a native screen for the checks that look at a page."""

import re
from itertools import combinations

from appwalker.records.audit import Audit, OddText, Overlap, Spot
from appwalker_services.actuator.drivers.native.reader import ScreenReader
from appwalker_services.actuator.drivers.native.views import NativeView, shared_area

_MAX_TEXTS = 200
_MAX_ODD_TEXTS = 40
_ODD = re.compile(r"undefined|NaN|\b(?:null|nil|None|nan|Infinity|Invalid)\b|[{%@\[]|\w[._]\w|&#?\w+;|Ã|â€")
"""Wide on purpose: diagnostics judges."""
_SHARED_PART = 0.5
"""Of the smaller text's width and height. A view's box has padding, in which a neighbour may stand."""


def audit_of(reader: ScreenReader) -> Audit:
    shown = list((reader.dialog or reader.screen.root).within())
    texts = [one for one in shown if one.text.strip() and one.role != "textbox"][:_MAX_TEXTS]
    painted = [one for one in shown if one.label or one.role not in ("", "list", "dialog")]
    return Audit(
        text=reader.text[:2000],
        headings=[reader.title.text] if reader.title else [],
        prose_words=sum(len(one.text.split()) for one in texts if one.role == "text"),
        painted=len(painted),
        odd_texts=[_odd_text(reader, one) for one in texts if _ODD.search(one.text)][:_MAX_ODD_TEXTS],
        overlaps=[
            _overlap(reader, one, other) for one, other in combinations(texts, 2) if _collide(one, other)
        ],
    )


def _spot(reader: ScreenReader, view: NativeView) -> dict[str, str]:
    shape, text = reader.selectors.shape(view), " ".join(view.text.split())[:200]
    return {"selector": reader.selectors.of_text(view), "shape": f"{shape} {view.id}", "text": text}


def _odd_text(reader: ScreenReader, view: NativeView) -> OddText:
    spot, is_repeated = _spot(reader, view), any(one.role == "list" for one in view.around())
    return OddText.model_validate(spot | {"own": spot["text"], "repeated": is_repeated})


def _overlap(reader: ScreenReader, one: NativeView, other: NativeView) -> Overlap:
    width, height = shared_area(one.box, other.box)
    return Overlap(**_spot(reader, one), other=Spot(**_spot(reader, other)), width=width, height=height)


def _collide(one: NativeView, other: NativeView) -> bool:
    """Only siblings: a tree does not say which of two layers hides the other."""
    if (
        one.parent is not other.parent
        or one.text == other.text
        or {one.role, other.role} - {"text", "heading"}
    ):
        return False
    width, height = shared_area(one.box, other.box)
    narrow, low = min(one.box.width, other.box.width), min(one.box.height, other.box.height)
    # A label that fills its row may leave room for a short one at its end.
    starts_together = abs(one.box.x - other.box.x) < narrow * _SHARED_PART
    return starts_together and width > narrow * _SHARED_PART and height > low * _SHARED_PART
