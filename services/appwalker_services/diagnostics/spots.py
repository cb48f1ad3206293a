"""Sightings of something that is wrong with an element of the page."""

from typing import Literal

from appwalker.masking import UNIQUE_TOKEN
from appwalker.records.audit import Spot
from appwalker.records.base import Severity
from appwalker.records.evidence import Evidence
from appwalker.records.finding import Sighting
from appwalker_services.diagnostics.actions import arrived, has_appeared, typed_values

_LONGER_THAN_PEOPLE_TYPE = 40


def about_text(text: str, evidence: Evidence) -> Literal["action", "page"]:
    return "action" if not arrived(evidence) and has_appeared(text, evidence) else "page"


def layout_severity(evidence: Evidence, *spots: Spot) -> Severity:
    """Few layouts hold for the walker's own overlong values, and nobody asked that they should."""
    typed = [value[:30] for value in typed_values(evidence) if len(value) > _LONGER_THAN_PEOPLE_TYPE]
    for text in (spot.text for spot in spots):
        words = text.split()
        # Another browser may have typed it, so it is also known by its look.
        repeats = len(text) > 100 and (len(set(text)) < 12 or len(set(words)) * 3 < len(words))
        is_walkers = UNIQUE_TOKEN.search(text) and len(text) > _LONGER_THAN_PEOPLE_TYPE
        if repeats or is_walkers or any(value in text for value in typed):
            return "info"
    return "minor"


def spot_sighting(
    check: str,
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
        check=check,
        category=check,
        severity=severity,
        message=message,
        # What is excused in one place must not stand for the same element where it is not.
        cause=f"{cause} excused" if severity == "info" else cause,
        per_route=not spot.region,
        about=about,
        selector=spot.selector or None,
        details=details,
        facts=facts or {},
    )
