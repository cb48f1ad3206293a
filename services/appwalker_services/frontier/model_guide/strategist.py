"""Has the model rank what waits, and mark dead ends.

In a hybrid walk an offer only moves within its level, so all that the rules would try is still tried, and
links still come before writes. In an `ai` walk a pick goes before everything, and a dead end is left out.
"""

from functools import partial

from appwalker.records.ai_state import DEAD_END, AiState, Decision
from appwalker.records.config import WalkConfig
from appwalker.records.guidance import MAX_PICKS, Advice, Choice, HeadStart, StrategyQuestion
from appwalker.text.formatting import counted, one_line
from appwalker_services.frontier.model_guide.briefing import action_of, address, page_of
from appwalker_services.frontier.model_guide.pending_questions import PendingQuestions
from appwalker_services.frontier.model_guide.shortlist import Shortlist, ShortlistEntry
from appwalker_services.frontier.planning.agenda import Slice
from appwalker_services.frontier.planning.explorer import Arrival, Explorer
from appwalker_services.frontier.planning.nodes import Node, Offer

_EAGER_QUESTIONS = 5
_BATCH = 10
"""After its first questions, a hybrid walk asks only once this many offers have gathered."""
_MISSED_HEAD_STARTS = 2
"""In a row. The model is then known to be slow, and no browser waits for it again."""
_GRACE_S = 2
_GRACE_WITH_SPARES_S = 10
_SCREENS_TOLD = 25
_PICKS_TOLD = 8


class Strategist:
    def __init__(
        self, config: WalkConfig, explorer: Explorer, questions: PendingQuestions, state: AiState
    ) -> None:
        self.leads = config.mode == "ai"
        """Turns false where the rules have to take over."""
        self._is_ai = self.leads
        self._config = config
        self._explorer = explorer
        self._questions = questions
        self._state = state
        self._shortlist = Shortlist(explorer, config.goal)
        self._asked = 0
        self._is_spent = False
        self._considered_up_to = 0
        self._under_review: set[Offer] = set()
        self._head_start: str | None = None
        self._missed = 0
        self._dead_addresses: dict[str, str] = {}

    @property
    def awaits_answer(self) -> bool:
        return bool(self._under_review)

    def arrived(self, arrival: Arrival) -> None:
        self._shortlist.arrived(arrival)
        for href in dict.fromkeys(offer.action.href for offer in arrival.offers):
            if href in self._dead_addresses:
                self._leave_out(arrival.node, None, href, self._dead_addresses[href])

    def has_first_say_on(self, part: Slice) -> bool:
        """Whether the slice is kept from the browsers for the moment that a quick model takes."""
        return self._head_start is not None and any(
            offer in self._under_review or self._shortlist.is_due(part.node, offer) for offer in part.offers
        )

    def ask_next(self) -> None:
        known = self._explorer.agenda.additions + len(self._explorer.coverage.left_out)
        if self.awaits_answer or self._is_spent or self._considered_up_to == known:
            return
        entries = self._shortlist.next()
        has_spares = any(entry.spare for entry in entries)
        is_eager = self._is_ai or has_spares or self._asked < _EAGER_QUESTIONS
        if len(entries) < (1 if is_eager else _BATCH):
            self._considered_up_to = known
        elif not self._questions.affords("strategy"):
            self._is_spent, self.leads = True, False
        else:
            self._ask(entries, _GRACE_WITH_SPARES_S if has_spares else _GRACE_S)

    def _ask(self, entries: list[ShortlistEntry], grace_s: float) -> None:
        self._asked += 1
        self._shortlist.shown(entries)
        self._under_review = {entry.offer for entry in entries}
        name = self._questions.ask(self._question(entries), partial(self._take, entries), grace_s=grace_s)
        if self.leads and self._missed < _MISSED_HEAD_STARTS:
            self._head_start = name
            self._questions.ask(HeadStart(consult=name), partial(self._end_head_start, name))

    def _end_head_start(self, name: str, advice: Advice) -> None:
        self._missed = self._missed + 1 if advice.lack else 0
        if advice.lack and self._head_start == name:
            self._head_start = None

    def _question(self, entries: list[ShortlistEntry]) -> StrategyQuestion:
        screens = dict.fromkeys(address(state.page.url) for state in self._explorer.graph.states)
        return StrategyQuestion(
            visited=list(screens)[-_SCREENS_TOLD:],
            chosen_before=[f"{one.action} on {one.page}" for one in self._state.decisions[-_PICKS_TOLD:]],
            offers=[
                Choice(
                    number=number,
                    page=page_of(entry.node),
                    action=action_of(entry.offer),
                    leads_to=address(entry.offer.action.href) if entry.offer.action.href else None,
                    near=one_line(entry.near, 80) or None,
                )
                for number, entry in enumerate(entries, 1)
            ],
        )

    def _take(self, entries: list[ShortlistEntry], advice: Advice) -> None:
        self._under_review, self._head_start = set(), None
        if advice.strategy is None:
            return
        unnamed = dict(enumerate(entries, 1))
        for position, pick in enumerate(advice.strategy.first):
            if entry := unnamed.pop(pick.offer, None):
                self._state.decisions.append(self._move_up(entry, position, one_line(pick.reason)))
        for pick in advice.strategy.dead_ends:
            if (entry := unnamed.pop(pick.offer, None)) and not entry.spare:
                self._state.dead_ends.append(self._move_down(entry, one_line(pick.reason)))
        if left_out := sum(one.effect == "left_out" for one in self._state.dead_ends):
            self._questions.notes["dead ends"] = (
                f"The model marked {counted(left_out, 'control')} as dead ends, which were not explored. "
                "--mode hybrid leaves nothing out."
            )

    def _move_up(self, entry: ShortlistEntry, position: int, reason: str) -> Decision:
        node, offer, explorer = entry.node, entry.offer, self._explorer
        decision = _decision(entry, reason)
        offer.proposed = True
        self._shortlist.picked[offer] = (self._asked + 1) * MAX_PICKS - position
        if not entry.spare:
            decision.effect = "moved_up" if explorer.agenda.pull(lambda _, one: one is offer) else "too_late"
        elif explorer.coverage.of(offer.action.key) == "sampled_out" and node.depth < self._config.max_depth:
            explorer.coverage.plan(offer.action.key, entry.spare, node)
            decision.effect = "revived"
        if decision.effect != "too_late" and self._is_ai:
            explorer.agenda.lead_with(node, offer, position)
        elif decision.effect != "too_late":
            explorer.agenda.put_first(node, offer)
        return decision

    def _move_down(self, entry: ShortlistEntry, reason: str) -> Decision:
        node, offer, agenda = entry.node, entry.offer, self._explorer.agenda
        decision = _decision(entry, reason)
        if not agenda.pull(lambda _, one: one is offer):
            return decision
        agenda.put_last(node, offer)
        decision.effect = "left_out" if self._is_ai else "moved_down"
        if self._is_ai:
            why = f"{DEAD_END}: {reason}".removesuffix(": ")
            if href := offer.action.href:
                self._dead_addresses[href] = why
            self._leave_out(node, offer, href, why)
        return decision

    def _leave_out(self, node: Node, offer: Offer | None, href: str | None, why: str) -> None:
        """With the other links to its address, and the other tries of its button."""

        def is_same(page: Node, other: Offer) -> bool:
            if href or offer is None:
                return other.action.href == href and not other.proposed
            return page is node and other.action.step == offer.action.step

        for _, one in self._explorer.agenda.pull(is_same):
            for key in (one.action.key, *one.covers):
                self._explorer.coverage.decide(key, "sampled_out", why)
        self._explorer.reconsider()


def _decision(entry: ShortlistEntry, reason: str) -> Decision:
    return Decision(page=page_of(entry.node), action=action_of(entry.offer), reason=reason, effect="too_late")
