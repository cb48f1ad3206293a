"""Sightings of something that is wrong with an element of the page."""

from typing import Literal

from appwalker.records.audit import Spot
from appwalker.records.base import Record, Severity
from appwalker.records.finding import Sighting


def spot_sighting(
    spot: Spot,
    severity: Severity,
    message: str,
    *,
    cause: str,
    details: list[str],
    about: Literal["action", "page"] = "page",
    facts: dict[str, str] | None = None,
    also: Record | None = None,
) -> Sighting:
    """In the frame that pages share, an element is the same bug on every route."""
    return Sighting(
        severity=severity,
        message=message,
        cause=cause,
        per_route=not spot.region,
        about=about,
        selector=spot.selector or None,
        details=details,
        facts=facts or {},
        basis=[spot, also] if also else [spot],
    )
