"""Which findings of two walks are the same bug.

A cause key names the line that throws, which a rebuilt bundle moves. So findings that no key joins are
joined by their signature and their place. What an earlier release stored as one finding may now be
several, and the other way round.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from appwalker.records.finding import Finding, Place
from appwalker.releases.baselines import MAX_PLACES
from appwalker.text.masking import mask
from appwalker.web.urls import rough_route

_Naming = Callable[[Finding], Iterable[Hashable]]


def pair(old: Sequence[Finding], new: Sequence[Finding]) -> dict[int, int]:
    """For each position in `new` that has one, the position of the same bug in `old`.

    None is used twice, unless it has since been split.
    """
    pairs: dict[int, int] = {}
    for names_of in _KEYS:
        _join(pairs, old, new, names_of, names_of)
    for position, finding in enumerate(new):
        if position not in pairs and (earlier := forerunners(old, finding)):
            pairs[position] = earlier[0]
    for names_of in _LIKENESSES:
        _join(pairs, old, new, names_of, names_of)
    _join(pairs, old, new, lambda one: [one.cause_key], lambda one: one.former_keys)
    return pairs


def seen_again(old: Sequence[Finding], new: Sequence[Finding]) -> set[int]:
    """The positions in `old` of the bugs that `new` has too."""
    return {*pair(old, new).values(), *(position for one in new for position in forerunners(old, one))}


def forerunners(old: Sequence[Finding], finding: Finding) -> list[int]:
    """The positions of the findings under which an earlier walk or release listed this one's sightings."""
    keys = {finding.cause_key, *finding.joined_keys}
    joined = [
        at
        for at, one in enumerate(old)
        if (one.joined_keys or finding.joined_keys) and keys & {one.cause_key, *one.joined_keys}
    ]
    return list(dict.fromkeys([*joined, *_by_former_keys(old, finding)]))


def _by_former_keys(old: Sequence[Finding], finding: Finding) -> list[int]:
    if not finding.former_keys or any(one.cause_key == finding.cause_key for one in old):
        return []
    routes = {route for route, _ in _places(finding)}

    def was_there(one: Finding) -> bool:
        return len(one.places) >= MAX_PLACES or any(route in routes for route, _ in _places(one))

    return [at for at, one in enumerate(old) if one.cause_key in finding.former_keys and was_there(one)]


def _join(
    pairs: dict[int, int], old: Sequence[Finding], new: Sequence[Finding], of_old: _Naming, of_new: _Naming
) -> None:
    """Add those that are still free and share a name."""
    taken = set(pairs.values())
    free: dict[Hashable, list[int]] = defaultdict(list)
    for position, finding in enumerate(old):
        for name in () if position in taken else of_old(finding):
            free[name].append(position)
    for position, finding in enumerate(new):
        names = () if position in pairs else of_new(finding)
        namesakes = (one for name in names for one in free[name])
        if (match := next((one for one in namesakes if one not in taken), None)) is not None:
            pairs[position] = match
            taken.add(match)


def _kind(finding: Finding) -> tuple[str | None, ...]:
    # Two failures of one request may differ by their status alone, which a signature hides.
    return finding.check, finding.bug.signature, finding.bug.facts.get("status")


def _places(finding: Finding) -> list[tuple[str, Finding | Place]]:
    """Each under both of its routes, since one walk may learn a slug that the other does not."""
    places: list[Finding | Place] = [finding, *finding.places]
    return [
        (route, one) for one in places for route in dict.fromkeys((one.route_template, rough_route(one.url)))
    ]


_KEYS: tuple[_Naming, ...] = (lambda one: [one.cause_key], lambda one: [one.finding_id])
_LIKENESSES: tuple[_Naming, ...] = (
    lambda one: [(_kind(one), route, place.selector, place.target_label) for route, place in _places(one)],
    lambda one: [(_kind(one), route, mask(place.target_label or "")) for route, place in _places(one)],
    lambda one: [(_kind(one), route, place.selector) for route, place in _places(one) if place.selector],
)
