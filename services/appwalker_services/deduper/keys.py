"""The names of a finding. None of them depends on the host, the port or the walk."""

from appwalker.records.finding import Candidate, Sighting
from appwalker.text.masking import digest
from appwalker.web.urls import rough_route

SHA256_DIGITS = 64
FINDING_ID_DIGITS = 12


def cause_key(sighting: Sighting, route_template: str) -> str:
    route = route_template if sighting.per_route else ""
    return digest(sighting.check, sighting.identity, route, length=SHA256_DIGITS)


def former_key(sighting: Sighting, route_template: str) -> str | None:
    """Its key in the releases that knew no `site`. They told controls apart by route, but not errors."""
    route = route_template if sighting.per_route and sighting.likeness else ""
    return digest(sighting.check, sighting.cause, route, length=SHA256_DIGITS) if sighting.site else None


def finding_id(candidate: Candidate) -> str:
    """Given while the walk runs, so before any route template is learned."""
    return cause_key(candidate.sighting, rough_route(candidate.url))[:FINDING_ID_DIGITS]
