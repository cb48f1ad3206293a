"""Which findings of two walks are the same bug.

A cause key names the line that throws, which a rebuilt bundle moves. So findings that no key joins are
joined by their signature and their place.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from appwalker.records.finding import Finding, Place
from appwalker.text.masking import mask
from appwalker.web.urls import rough_route


def pair(old: Sequence[Finding], new: Sequence[Finding]) -> dict[int, int]:
    """For each position in `new` that has one, the position of the same bug in `old`. None is used twice."""
    pairs: dict[int, int] = {}
    for names_of in _NAMINGS:
        taken = set(pairs.values())
        free: dict[Hashable, list[int]] = defaultdict(list)
        for position, finding in enumerate(old):
            for name in () if position in taken else names_of(finding):
                free[name].append(position)
        for position, finding in enumerate(new):
            names = () if position in pairs else names_of(finding)
            namesakes = (one for name in names for one in free[name])
            if (match := next((one for one in namesakes if one not in taken), None)) is not None:
                pairs[position] = match
                taken.add(match)
    return pairs


def _kind(finding: Finding) -> tuple[str | None, ...]:
    # Two failures of one request may differ by their status alone, which a signature hides.
    return finding.check, finding.bug.signature, finding.bug.facts.get("status")


def _places(finding: Finding) -> list[tuple[str, Finding | Place]]:
    """Each under both of its routes, since one walk may learn a slug that the other does not."""
    places: list[Finding | Place] = [finding, *finding.places]
    return [
        (route, one) for one in places for route in dict.fromkeys((one.route_template, rough_route(one.url)))
    ]


_NAMINGS: tuple[Callable[[Finding], Iterable[Hashable]], ...] = (
    lambda one: [one.cause_key],
    lambda one: [one.finding_id],
    lambda one: [(_kind(one), route, place.selector, place.target_label) for route, place in _places(one)],
    lambda one: [(_kind(one), route, mask(place.target_label or "")) for route, place in _places(one)],
    lambda one: [(_kind(one), route, place.selector) for route, place in _places(one) if place.selector],
)
