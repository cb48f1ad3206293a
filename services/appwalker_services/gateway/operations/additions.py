"""States, transitions and findings that an outside explorer adds to a walk."""

from typing import Self

from appwalker.api.requests import NewFinding, NewState, NewTransition
from appwalker.records.base import Document
from appwalker.records.finding import Finding, FindingEvidence, Place, Reproduction, Shot
from appwalker.records.step import Step
from appwalker.records.walk import Outcome, State, Transition, Walk
from appwalker.runtime.service import Files
from appwalker.storage.stores.documents import find_document, to_json
from appwalker.text.masking import dedup_key, digest
from appwalker.views.steps import in_words
from appwalker.web.urls import is_web_url, rough_route
from appwalker_services.gateway.operations.live import recounted
from appwalker_services.gateway.refusals import Invalid

_FILE = "additions.json"
_FINDING_ID_DIGITS = 12


class Additions(Document):
    """Kept beside the walk, since the services write a running walk's record anew when it ends."""

    states: list[State] = []
    transitions: list[Transition] = []
    findings: list[Finding] = []

    @classmethod
    def read(cls, files: Files) -> Self:
        return find_document(cls, files.get, _FILE) or cls()

    def write(self, files: Files) -> None:
        files.put(_FILE, to_json(self))

    @property
    def size(self) -> int:
        return len(self.states) + len(self.transitions) + len(self.findings)

    def onto(self, walk: Walk) -> Walk:
        if not self.size:
            return walk
        states = {state.state_id for state in walk.states}
        edges = {edge_of(transition) for transition in walk.transitions}
        findings = {finding.finding_id for finding in walk.findings}
        update = {
            "states": walk.states + [one for one in self.states if one.state_id not in states],
            "transitions": walk.transitions + [one for one in self.transitions if edge_of(one) not in edges],
            "findings": walk.findings + [one for one in self.findings if one.finding_id not in findings],
        }
        return recounted(walk.model_copy(update=update))


def edge_of(one: Transition) -> tuple[str | None, ...]:
    return one.from_state_id, one.to_state_id, one.action_type, one.selector, one.target_label


def state_from(new: NewState, walk: Walk) -> State:
    parent = _known(walk, "parent_state_id", new.parent_state_id) if new.parent_state_id else None
    route = new.route_template or rough_route(_web_url(new.url))
    return State(
        state_id=new.state_id or digest(new.url, new.title, new.dialog),
        screen_id=new.screen_id or digest(route, new.heading or new.title, new.dialog),
        depth=new.depth if new.depth is not None else parent.depth + 1 if parent else 0,
        url=_web_url(new.url),
        route_template=route,
        **new.model_dump(include={"parent_state_id", "title", "heading", "dialog"}),
    )


def transition_from(new: NewTransition, walk: Walk) -> Transition:
    start = _known(walk, "from_state_id", new.from_state_id)
    end = _known(walk, "to_state_id", new.to_state_id)
    outcome: Outcome = "same_screen" if start.screen_id == end.screen_id else "new_screen"
    return Transition(outcome=new.outcome or outcome, **new.model_dump(exclude={"outcome"}))


def finding_from(new: NewFinding, walk: Walk) -> Finding:
    state = _known(walk, "state_id", new.state_id) if new.state_id else None
    url = _web_url(new.url or (state.url if state else walk.app_url))
    route = new.route_template or (state.route_template if state else rough_route(url))
    control = new.model_dump(include={"selector", "target_label", "state_id"})
    place = Place(url=url, route_template=route, **control)
    key = dedup_key(new.category, route, new.selector, new.message)
    path = new.path or (_way_to(state, walk) if state else [Step(action_type="open_url", value=url)])
    shot = Shot(key=state.screenshot) if state and state.screenshot else None
    return Finding(
        finding_id=new.finding_id or key[:_FINDING_ID_DIGITS],
        dedup_key=key,
        cause_key=key,
        evidence=FindingEvidence(details=new.details, after=shot),
        steps=in_words(path),
        path=path,
        places=[place],
        reproduction=new.reproduction or Reproduction(status="reported", hits=0, runs=0),
        **new.model_dump(include={"category", "severity", "message"}),
        **place.model_dump(),
    )


def _way_to(state: State, walk: Walk) -> list[Step]:
    """Back through the parents, for as long as a click that can be made again leads on."""
    states = {one.state_id: one for one in walk.states}
    clicks = {
        (one.from_state_id, one.to_state_id): one
        for one in walk.transitions
        if one.action_type.endswith("click") and (one.selector or one.target_label)
    }
    steps = []
    while click := clicks.pop((state.parent_state_id or "", state.state_id), None):
        steps.append(Step(**click.model_dump(include={"action_type", "selector", "target_label"})))
        state = states.get(click.from_state_id, state)
    return [Step(action_type="open_url", value=state.url), *reversed(steps)]


def _known(walk: Walk, field: str, state_id: str) -> State:
    for state in walk.states:
        if state.state_id == state_id:
            return state
    raise Invalid(field, f"the walk has no state {state_id!r}; post the state first")


def _web_url(url: str) -> str:
    if not is_web_url(url):
        raise Invalid("url", "it must be an http or https URL")
    return url
