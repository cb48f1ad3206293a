"""Puts the findings into the walk, under the routes and states that the frontier learned in the end."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from appwalker.records.base import SEVERITIES
from appwalker.records.expectation import UNMET, cause_of
from appwalker.records.finding import Candidate, Finding, Place
from appwalker.records.walk import SeverityCounts, Walk
from appwalker.runtime.messages import Conclude
from appwalker.text.masking import dedup_key
from appwalker.web.urls import rough_route
from appwalker_services.deduper import keys
from appwalker_services.deduper.cause import MAX_PLACES, Cause
from appwalker_services.deduper.joining import Witnessed, joined


def conclude(message: Conclude, causes: Sequence[Cause], *, ignored: int, notes: Iterable[str]) -> Walk:
    walk = message.walk.model_copy(deep=True)
    atlas = _Atlas(message)
    bugs: dict[str, list[Cause]] = defaultdict(list)
    for cause in causes:
        bugs[keys.cause_key(cause.witness.sighting, atlas.route(cause.witness.url))].append(cause)

    proven = []
    for cause_key, alike in bugs.items():
        if witnessed := _merged(cause_key, alike, atlas):
            proven.append(witnessed)
        elif blocked := [cause for cause in alike if cause.final_standing == "blocked"]:
            walk.coverage.unproven.append(blocked[0].unproven())
        else:
            walk.coverage.dropped_candidates += 1

    # An element that is at fault in one state is not listed again for a state in which it is excused.
    found = [*walk.findings, *(one.finding for one in proven)]
    at_fault = {_element(one) for one in found if one.severity != "info" and one.selector}
    walk.findings += joined([one for one in proven if not _is_shadow(one.finding, at_fault)])
    walk.findings.sort(key=lambda finding: SEVERITIES.index(finding.severity))
    walk.coverage.unproven.sort(key=lambda unproven: SEVERITIES.index(unproven.severity))
    walk.coverage.ignored_findings = ignored
    _settle_expectations(walk, causes)
    walk.coverage.notes = list(dict.fromkeys([*walk.coverage.notes, *notes]))
    walk.totals.findings_by_severity = SeverityCounts(**Counter[str](one.severity for one in walk.findings))
    return walk


def _settle_expectations(walk: Walk, causes: Sequence[Cause]) -> None:
    """One is unmet only where its replays say so too."""
    by_cause = {one.witness.sighting.cause: one for one in causes if one.witness.sighting.check == UNMET}
    proven = {finding.finding_id for finding in walk.findings}
    for result in walk.expectations:
        if result.outcome != "unmet":
            continue
        cause, seen = by_cause.get(cause_of(result.sentence)), result.seen
        if cause and cause.finding_id in proven:
            result.finding_id = cause.finding_id
        elif cause:  # otherwise an ignore rule has silenced it
            blocked = f"a replay could not confirm that: {cause.unproven().reason.rstrip('.')}"
            why = "its replays did not both show that" if cause.final_standing == "dropped" else blocked
            result.outcome, result.seen = "not_carried_out", f"It looked unmet, but {why}. {seen}"
    walk.coverage.unproven = [one for one in walk.coverage.unproven if one.category != UNMET]


def _element(finding: Finding) -> tuple[str, str, str | None]:
    return finding.category, finding.route_template, finding.selector


def _is_shadow(finding: Finding, at_fault: set[tuple[str, str, str | None]]) -> bool:
    return finding.severity == "info" and _element(finding) in at_fault


class _Atlas:
    def __init__(self, message: Conclude) -> None:
        self._routes = message.routes
        self._final_ids = message.states
        self._known_ids = {state.state_id for state in message.walk.states}

    def route(self, url: str) -> str:
        return self._routes.get(url) or rough_route(url)

    def state_id(self, candidate: Candidate) -> str | None:
        names = [candidate.state_id or "", candidate.look]
        if candidate.sighting.about == "page":
            names.reverse()
        final_ids = (self._final_ids.get(name, name) for name in names)
        return next((state_id for state_id in final_ids if state_id in self._known_ids), None)

    def place(self, candidate: Candidate) -> Place:
        return Place(
            url=candidate.url,
            route_template=self.route(candidate.url),
            selector=candidate.sighting.selector or candidate.selector,
            target_label=candidate.target_label,
            target_description=candidate.target_description,
            state_id=self.state_id(candidate),
        )


def _merged(cause_key: str, alike: Sequence[Cause], atlas: _Atlas) -> Witnessed | None:
    """One finding for causes that turned out to lie on one route. The best proven of them speaks for all."""
    proven = [(finding, cause) for cause in alike if (finding := cause.finding())]
    if not proven:
        return None
    finding, speaker = max(proven, key=lambda pair: pair[0].reproduction.hits)
    home = atlas.place(speaker.witness)
    places: dict[tuple[str, str | None], Place] = {}
    for place in [home, *(atlas.place(candidate) for cause in alike for candidate in cause.places)]:
        places.setdefault((place.url, place.selector), place)
    finding.cause_key = cause_key
    former = {key for cause in alike for key in cause.former_keys}
    former.update(filter(None, [keys.former_key(speaker.witness.sighting, home.route_template)]))
    finding.former_keys = sorted(former)[:MAX_PLACES]
    finding.route_template, finding.state_id = home.route_template, home.state_id
    finding.dedup_key = dedup_key(finding.category, home.route_template, home.selector, finding.message)
    finding.places = list(places.values())[:MAX_PLACES]
    return Witnessed(finding, speaker.witness.sighting)
