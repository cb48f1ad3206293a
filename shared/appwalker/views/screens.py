"""A walk's states, gathered into screens that form a tree along the way each was first reached."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeGuard

from appwalker.records.base import SEVERITIES, Severity
from appwalker.records.finding import Finding
from appwalker.records.walk import State, Walk


@dataclass(eq=False)
class Visit:
    """A state, with what is known about it."""

    number: int
    state: State
    reached_by: str
    """The label of the control that first led here."""
    findings: list[Finding] = field(default_factory=list)

    @property
    def worst(self) -> Severity | None:
        return worst_of(self.findings)


@dataclass(eq=False)
class ShownScreen:
    number: int
    """Its place in the list of screens. A parent's is always lower."""
    name: str
    route: str
    parent: int | None
    visits: list[Visit] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    leads_to: set[int] = field(default_factory=set)
    actions: int = 0
    untried: int = 0

    @property
    def worst(self) -> Severity | None:
        return worst_of(self.findings)


def worst_of(findings: Iterable[Finding]) -> Severity | None:
    return min((finding.severity for finding in findings), key=SEVERITIES.index, default=None)


def screens_of(walk: Walk) -> list[ShownScreen]:
    screens = _gather(walk)
    home = {visit.state.state_id: screen for screen in screens for visit in screen.visits}
    for transition in walk.transitions:
        if source := home.get(transition.from_state_id):
            source.actions += 1
            if (target := home.get(transition.to_state_id)) and target is not source:
                source.leads_to.add(target.number)
    for control in walk.coverage.untried:
        if control.state_id in home:
            home[control.state_id].untried += 1
    _pin_findings(walk, screens, home)
    return screens


def _gather(walk: Walk) -> list[ShownScreen]:
    labels = {(t.from_state_id, t.to_state_id): t.target_label for t in reversed(walk.transitions)}
    titles = Counter({state.screen_id: state.title for state in walk.states}.values())
    screens: dict[str, ShownScreen] = {}
    home: dict[str | None, int] = {}
    for number, state in enumerate(sorted(walk.states, key=lambda state: state.depth)):
        label = labels.get((state.parent_state_id or "", state.state_id)) or ""
        if state.screen_id not in screens:
            # A title that many screens share names the app, not the screen.
            title = state.title if titles[state.title] == 1 else ""
            name = state.dialog or state.heading or title or label or state.title or state.route_template
            parent = home.get(state.parent_state_id)
            screens[state.screen_id] = ShownScreen(len(screens), name, state.route_template, parent)
        screen = screens[state.screen_id]
        screen.visits.append(Visit(number, state, label))
        home[state.state_id] = screen.number
    return list(screens.values())


def _pin_findings(walk: Walk, screens: list[ShownScreen], home: dict[str, ShownScreen]) -> None:
    visits = {visit.state.state_id: visit for screen in screens for visit in screen.visits}
    by_route = {screen.route: screen for screen in reversed(screens)}

    def is_at(state_id: str | None, route: str) -> TypeGuard[str]:
        """A state is where the action was tried, which for a bug of another page is only the way there."""
        return state_id in home and (home[state_id].route == route or route not in by_route)

    counted = (finding for finding in walk.findings if not finding.dismissed)
    for finding in sorted(counted, key=lambda finding: SEVERITIES.index(finding.severity)):
        places = {(finding.state_id, finding.route_template)}
        places |= {(place.state_id, place.route_template) for place in finding.places}
        pins = {(state_id if is_at(state_id, route) else "", route) for state_id, route in places}
        for screen in {home.get(state_id) or by_route.get(route) for state_id, route in pins}:
            if screen:
                screen.findings.append(finding)
        for state_id in {state_id for state_id, _ in pins if state_id}:
            visits[state_id].findings.append(finding)
