"""Takes what each action led to, grows the graph, and plans what to try from there."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from appwalker.records.exploration import Action, Trial
from appwalker.records.job import WalkJob
from appwalker.records.step import Step
from appwalker.records.surface import Observation
from appwalker.records.walk import EndReason, Fate
from appwalker.text.words import says
from appwalker.web.identity import same_screen
from appwalker.web.login_pages import asks_for_login
from appwalker.web.urls import local_part
from appwalker_services.frontier.graph.app_map import MapNotes
from appwalker_services.frontier.graph.page_summary import PageSummary
from appwalker_services.frontier.graph.routes import Routes
from appwalker_services.frontier.graph.states import Graph, LiveState
from appwalker_services.frontier.planning.agenda import Agenda, Slice
from appwalker_services.frontier.planning.coverage import CoverageTracker
from appwalker_services.frontier.planning.flows import Flows
from appwalker_services.frontier.planning.link_offers import key_of
from appwalker_services.frontier.planning.links import VisitQuota, address_of
from appwalker_services.frontier.planning.nodes import Node, Offer, Priority
from appwalker_services.frontier.planning.planner import Planner
from appwalker_services.frontier.planning.revisits import Revisits
from appwalker_services.frontier.planning.ways_back import WayCounts


@dataclass(frozen=True)
class Arrival:
    """A page that was planned from."""

    node: Node
    page: Observation
    offers: list[Offer]
    via: Offer
    is_new_state: bool
    screenshot: str | None


class Explorer:
    def __init__(self, job: WalkJob) -> None:
        self._job = job
        self._config = job.config
        self.routes = Routes(job.app_url)
        self.graph = Graph(self.routes)
        self.coverage = CoverageTracker(keeps_left_out=bool(job.config.goal))
        self.planner = Planner(job, self.routes, self.coverage)
        self.agenda = Agenda(job.config.max_actions)
        self.revisits = Revisits()
        self.flows = Flows()
        self.map_notes = MapNotes()
        self.ways_back = WayCounts()
        self.limits_met: set[EndReason] = set()
        self.start: Trial | None = None
        self.opened: set[str] = set()
        """Every address that a link or a start URL was followed to."""
        self.stuck_at_login = False
        self._arrivals: list[Arrival] = []
        self._outside = Node()
        self.agenda.add(self._outside, [self._opening(job.app_url)])

    def take(self, part: Slice, trials: Sequence[Trial]) -> list[Arrival]:
        offers = {offer.action.key: offer for offer in part.offers}
        main, came_to, stored, look = None, part.node.state, False, ""
        for trial in trials:
            offer = offers[trial.key]
            self.ways_back.take(trial)
            if trial.sequel is None:
                main, stored = trial, False
                self._decide(offer, trial)
                self._take_form(part.node, offer, trial)
            elif trial.sequel == "flow" and not offer.action.probing:
                self._take_next_form(trial, look)
            if trial.result == "done" and main:
                start, stored = part.node.state if trial is main else came_to, stored or trial.stored
                end = self._follow(part.node, start, offer, trial, stored=stored)
                came_to = came_to if trial.sequel == "revisit" else end or start
                look = trial.look
        for node, offer in self.flows.retries():
            self.agenda.add(node, [offer])
        if self.start is None and trials:
            self.start = trials[0]
            self._add_start_urls()
        if part.explores:
            self.reconsider()
        if self.agenda.is_empty:
            self._use_spare_time()
        arrivals, self._arrivals = self._arrivals, []
        return arrivals

    def _take_form(self, node: Node, offer: Offer, trial: Trial) -> None:
        self.flows.take(node, offer, trial)
        self._vary(node, offer, trial)

    def _vary(self, node: Node, offer: Offer, trial: Trial) -> None:
        if trial.result == "done" and not (trial.reason or trial.failed):
            self.agenda.add(node, self.planner.forms.variations(offer, trial))

    def _take_next_form(self, trial: Trial, look: str) -> None:
        """The flow has sent a form that was offered on the way, on the page with that `look`."""
        sender = trial.sender and (trial.sender.selector, trial.sender.target_label)

        def is_it(node: Node, offer: Offer) -> bool:
            step, is_alike = offer.action.step, same_screen(node.fingerprint, look)
            return offer.action.is_flow and is_alike and (step.selector, step.target_label) == sender

        pulled = self.agenda.pull(is_it)
        for node, offer in pulled:
            self._decide(offer, trial.model_copy(update={"key": offer.action.key}))
            self._vary(node, offer, trial)
        self.flows.take_next(trial, [offer for _, offer in pulled])

    def _opening(self, url: str) -> Offer:
        self.planner.links.links.claim(address_of(url))
        step = Step(action_type="open_url", value=url)
        return Offer(Action(key=key_of(url), step=step, href=url), Priority.LINK)

    def _add_start_urls(self) -> None:
        scope, links = self.planner.links.scope, self.planner.links.links
        wanted = (url for url in self._config.start_urls if address_of(url) not in links.claimed)
        allowed = (url for url in wanted if scope.may_open(url) and links.wants(url, VisitQuota.MENU))
        self.agenda.add(self._outside, map(self._opening, allowed))

    def reconsider(self) -> None:
        """Once no link is left to follow, those that were left out may get their turn."""
        if self.agenda.is_exploring or len(self.graph.states) >= self._config.max_states:
            return
        self._schedule_all(self.planner.links.reconsider())

    def _use_spare_time(self) -> None:
        """Links that were sampled out get it, but never so many that they bring the walk to a limit."""
        most = self._config.max_states * 3 // 4 - len(self.graph.states)
        if self.agenda.actions_left is not None:
            most = min(most, self.agenda.actions_left)
        if most > 0:
            self._schedule_all(self.planner.links.left_over(most))

    def _schedule_all(self, offers_on: Iterable[tuple[Node, Offer]]) -> None:
        by_node: dict[Node, list[Offer]] = {}
        for node, offer in offers_on:
            by_node.setdefault(node, []).append(offer)
        for node, offers in by_node.items():
            self._schedule(node, offers)

    def _decide(self, offer: Offer, trial: Trial) -> None:
        if trial.result == "done" and offer.action.href:
            self.opened.add(offer.action.href)
        elif trial.result == "unreachable" and offer.action.href and offer.priority.explores:
            self.planner.links.give_up(offer.action.href)
        fate: Fate = "unreachable" if trial.result == "unreachable" else "leashed"
        if trial.result == "done" and not (trial.reason and "navigation" not in trial.effects):
            fate = "tried"
        for key in (trial.key, *offer.covers):
            self.coverage.decide(key, fate, "" if fate == "tried" else trial.reason)

    def _follow(
        self, node: Node, start: LiveState | None, offer: Offer, trial: Trial, *, stored: bool
    ) -> LiveState | None:
        """The state that the trial ended in, if it is in the graph."""
        if trial.reason and "navigation" not in trial.effects:  # it was held
            return None
        if trial.page:
            end = self._arrive(node, start, offer, trial, trial.page, stored)
        else:
            end = start if trial.dead_end else self.graph.by_fingerprint.get(trial.look, start)
        is_news = trial.sequel != "revisit" or (trial.page and end and end.parent is start) or trial.failed
        if start and end and is_news:
            self.graph.connect(start, end, trial)
        return end

    def _arrive(
        self, node: Node, start: LiveState | None, offer: Offer, trial: Trial, page: Observation, stored: bool
    ) -> LiveState | None:
        if self.start is None:
            self.planner.links.adopt(page.url)
            self.stuck_at_login = self._job.login_profile is None and asks_for_login(page)
        child = node.child(trial, page.url, stored=stored)
        summary = PageSummary.of(page)
        typed = [step.value or "" for step in child.path if step.action_type == "fill"]
        if typed and self.graph.nearest(summary)[0] is None:
            summary = PageSummary.of(page, typed)
        if "navigation" in trial.effects and trial.sequel in (None, "flow"):
            self.routes.learn(summary, among_records=offer.among_records)
        self.planner.links.links.claim(address_of(page.url))
        state, shows_more = self.graph.nearest(summary)
        child.is_new_screen, known = state is None, len(self.graph.states)
        # Links alone make no state: a trail of breadcrumbs differs on every visit.
        only_links = state and trial.sequel != "repeat" and "navigation" in trial.effects
        if state is None or (shows_more and (not only_links or self._has_new_tools(page, summary, state))):
            state = self._admit(summary, start, trial)
        if state is None:
            return None
        child.state, child.depth = state, max(child.depth, state.depth)
        self.graph.saw(summary, trial.look, state)
        if child.is_new_screen:
            self.planner.links.links.led_to_new_screen(page.url)
            self.revisits.add(child, is_routed=trial.is_routed)
            about = f"{summary.heading} {summary.dialog} {local_part(page.url)}"
            self.stuck_at_login &= asks_for_login(page) or says("open_to_guests", about.lower())
        if self._config.expectations_only:
            return state
        if len(self.graph.states) > known:
            self.map_notes.see(state, page, child.path, trial.text)
        offers = self.planner.offers(page, child)
        self.flows.see(page, child.url, offers)
        is_routed = trial.is_routed and child.is_new_screen and trial.sequel is None and not typed
        self._schedule(child, [*offers, *(self.planner.reload(page) if is_routed else ())])
        is_new_state = len(self.graph.states) > known
        self._arrivals.append(Arrival(child, page, offers, offer, is_new_state, trial.screenshot))
        return state

    def _has_new_tools(self, page: Observation, summary: PageSummary, nearest: LiveState) -> bool:
        return not summary.tools <= nearest.page.tools or self.planner.has_news(page)

    def _admit(self, summary: PageSummary, parent: LiveState | None, trial: Trial) -> LiveState | None:
        if len(self.graph.states) >= self._config.max_states:
            self.limits_met.add("max_states")
        elif parent and parent.depth >= self._config.max_depth:
            self.limits_met.add("max_depth")
        else:
            return self.graph.admit(summary, parent, trial.screenshot)
        return None

    def _schedule(self, node: Node, offers: list[Offer]) -> None:
        if node.depth < self._config.max_depth:
            self.agenda.add(node, offers)
            return
        # A long way may have led to a state that is near. Each form is offered once, so this has an end.
        is_near = node.state is not None and node.state.depth < self._config.max_depth
        self.agenda.add(node, forms := [one for one in offers if one.sends_form and is_near])
        for offer in (one for one in offers if one not in forms):
            self.limits_met.add("max_depth")
            for key in (offer.action.key, *offer.covers):
                self.coverage.decide(key, "over_budget", "it lies at the depth limit")
