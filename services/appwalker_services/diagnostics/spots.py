"""Sightings of something that is wrong with an element of the page."""

import re
from typing import Literal

from appwalker.records.audit import Spot
from appwalker.records.base import Severity
from appwalker.records.evidence import Evidence
from appwalker.records.finding import Sighting
from appwalker_services.diagnostics.actions import arrived, has_appeared, typed_values

_LONGER_THAN_PEOPLE_TYPE = 40
_PADDING = re.compile(r"and with a few more words|(?: with a few more words){2}|(?:walker){3}", re.I)


def about_text(text: str, evidence: Evidence) -> Literal["action", "page"]:
    return "action" if not arrived(evidence) and has_appeared(text, evidence) else "page"


def layout_severity(evidence: Evidence, *spots: Spot) -> Severity:
    """Few layouts hold for the walker's own overlong values, and nobody asked that they should."""
    typed = [value[:30] for value in typed_values(evidence) if len(value) > _LONGER_THAN_PEOPLE_TYPE]
    # Such a value also pushes its neighbours about, and another browser may have typed it.
    texts = [*(spot.text for spot in spots), evidence.audit.text if evidence.audit else ""]
    is_padded = any(map(_PADDING.search, texts))
    return "info" if is_padded or any(value in spot.text for value in typed for spot in spots) else "minor"


def spot_sighting(
    spot: Spot,
    severity: Severity,
    message: str,
    *,
    cause: str,
    details: list[str],
    about: Literal["action", "page"] = "page",
    facts: dict[str, str] | None = None,
) -> Sighting:
    """In the frame that pages share, an element is the same bug on every route."""
    return Sighting(
        severity=severity,
        message=message,
        # What is excused in one place must not stand for the same element where it is not.
        cause=f"{cause} excused" if severity == "info" else cause,
        per_route=not spot.region,
        about=about,
        selector=spot.selector or None,
        details=details,
        facts=facts or {},
        basis=[spot],
    )
