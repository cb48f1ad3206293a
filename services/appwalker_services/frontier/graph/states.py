"""The walk's states and transitions."""

from collections import defaultdict
from dataclasses import dataclass

from appwalker.records.exploration import Trial
from appwalker.records.step import Step
from appwalker.records.walk import Outcome, State, Transition
from appwalker.text.masking import digest
from appwalker_services.frontier.graph.page_summary import PageSummary, overlap
from appwalker_services.frontier.graph.routes import Routes
from appwalker_services.frontier.graph.screens import LiveScreen, Screens

MAX_PICTURES = 8
"""The most states of one screen that only their canvases tell apart."""


@dataclass(eq=False)
class LiveState:
    """A state while the walk runs. Its id is final only once all routes are learned."""

    id: str
    page: PageSummary
    screen: LiveScreen
    parent: "LiveState | None"
    screenshot: str | None
    by_picture: bool = False
    """Its controls are those of an earlier state."""

    @property
    def depth(self) -> int:
        return self.parent.depth + 1 if self.parent else 0


@dataclass(frozen=True)
class FinalGraph:
    states: list[State]
    transitions: list[Transition]
    ids: dict[str, str]
    """The final state id for each fingerprint and each live state."""
    routes: dict[str, str]
    """The route template of each URL."""


class Graph:
    def __init__(self, routes: Routes) -> None:
        self.states: list[LiveState] = []
        self.by_fingerprint: dict[str, LiveState] = {}
        self._routes = routes
        self._screens = Screens(routes)
        self._by_screen: dict[LiveScreen, list[LiveState]] = defaultdict(list)
        self._by_url: dict[str, tuple[LiveState, PageSummary]] = {}
        self._edges: dict[tuple[str, str, str, str | None], tuple[LiveState, LiveState, Step, Trial]] = {}

    @property
    def transition_count(self) -> int:
        return len(self._edges)

    def nearest(self, page: PageSummary) -> tuple[LiveState | None, bool]:
        """The state of the page's screen that is most like it, and whether the page shows more."""
        screen = self._screens.find(page)
        known = self._by_screen[screen] if screen else []
        if not known:
            return None, True
        best = max(
            known, key=lambda one: (overlap(one.page.kinds, page.kinds), one.page.picture == page.picture)
        )
        return best, _has_new_controls(page, known) or _has_new_picture(page, known)

    def admit(self, page: PageSummary, parent: LiveState | None, screenshot: str | None) -> LiveState:
        live = LiveState(f"state-{len(self.states)}", page, self._screens.add(page), parent, screenshot)
        live.by_picture = bool(page.picture) and not _has_new_controls(page, self._by_screen[live.screen])
        self.states.append(live)
        self._by_screen[live.screen].append(live)
        return live

    def saw(self, page: PageSummary, fingerprint: str, live: LiveState) -> None:
        live.screen.add(page)
        self.by_fingerprint.setdefault(fingerprint, live)
        self._by_url.setdefault(page.url, (live, page))

    def connect(self, start: LiveState, end: LiveState, trial: Trial) -> None:
        step = trial.steps[-1]
        brief = Trial(key="", result="done", effects=trial.effects, failed=trial.failed)
        key = (start.id, end.id, step.action_type, step.selector or step.value)
        if key not in self._edges or trial.failed:
            self._edges[key] = (start, end, step, brief)

    def final(self) -> FinalGraph:
        """Pages that were sampled before their slug was learned fold into one state here."""
        screens = Screens(self._routes)
        screen_of = {live: screens.add(live.page) for live in self.states}
        for live, page in self._by_url.values():
            screen_of[live].add(page)
        states: dict[str, State] = {}
        state_of: dict[LiveState, State] = {}
        kept: dict[LiveScreen, list[LiveState]] = defaultdict(list)
        for live in self.states:
            screen = screen_of[live]
            others = (one for one in kept[screen] if one.screen is not live.screen)
            if twin := next((one for one in others if _adds_nothing(live, one)), None):
                state_of[live] = state_of[twin]
                continue
            kept[screen].append(live)
            state = _state(live, screens, screen, state_of[live.parent] if live.parent else None)
            state_of[live] = states.setdefault(state.state_id, state)
        transitions: dict[tuple[str, ...], Transition] = {}
        for start, end, step, trial in self._edges.values():
            one = _transition(state_of[start], state_of[end], step, trial)
            key = one.from_state_id, one.to_state_id, one.action_type, str(one.selector)
            transitions.setdefault(key, one)
        ids = {live.id: state.state_id for live, state in state_of.items()}
        ids |= {fingerprint: state_of[live].state_id for fingerprint, live in self.by_fingerprint.items()}
        routes = {url: state_of[live].route_template for url, (live, _) in self._by_url.items()}
        return FinalGraph(list(states.values()), list(transitions.values()), ids, routes)


def _has_new_controls(page: PageSummary, known: list[LiveState]) -> bool:
    return not known or not page.kinds <= frozenset().union(*(live.page.kinds for live in known))


def _has_new_picture(page: PageSummary, known: list[LiveState]) -> bool:
    is_new = bool(page.picture) and all(live.page.picture != page.picture for live in known)
    return is_new and sum(live.by_picture for live in known) < MAX_PICTURES


def _adds_nothing(live: LiveState, other: LiveState) -> bool:
    return live.page.tools <= other.page.tools and not live.by_picture


def _state(live: LiveState, screens: Screens, screen: LiveScreen, parent: State | None) -> State:
    screen_id, page = screens.identity(screen), live.page
    return State(
        state_id=digest(screen_id, *sorted(page.kinds), *[page.picture] * live.by_picture),
        screen_id=screen_id,
        parent_state_id=parent.state_id if parent else None,
        depth=parent.depth + 1 if parent else 0,
        url=page.url,
        route_template=screens.template(screen),
        title=page.title,
        heading=page.heading,
        dialog=page.dialog,
        controls=list(page.names),
        screenshot=live.screenshot,
    )


def _transition(start: State, end: State, step: Step, trial: Trial) -> Transition:
    outcome: Outcome = "new_screen"
    if trial.failed:
        outcome = "error"
    elif end.dialog and end.dialog != start.dialog:
        outcome = "modal"
    elif end.screen_id == start.screen_id:
        outcome = "same_screen" if trial.effects or start is not end else "no_effect"
    return Transition(
        from_state_id=start.state_id,
        to_state_id=end.state_id,
        action_type=step.action_type,
        target_label=step.target_label,
        selector=step.selector,
        outcome=outcome,
    )
