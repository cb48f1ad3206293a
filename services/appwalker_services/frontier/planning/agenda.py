"""The order in which offers are tried: breadth first, in slices, within the walk's budget of actions.

Flows stand outside the levels. Once links have had a head start, they take turns with all other work.
"""

import heapq
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from appwalker_services.frontier.planning.nodes import Node, Offer, Priority

WINDOW = 24
"""The fewest slices that may be out at once. It must not depend on the number of workers."""
_WIDE_LEVEL = 64
"""Slices of links. A fleet would idle while the frontier reads the pages of so many."""
_SLICE_COST = 12
_FIRST_SLICE_COST = 4
"""For the first page's links. Until they are followed, other browsers have nothing to do."""
_SPARE_INPUTS = 3
"""For each planned input of a slice: corrections, repeats and revisits."""
LINKS_HEAD_START = 60
"""Links to new routes that go before the first flow. A small app is then known before it is written to,
so that what a write breaks on another page is put down to that write."""
_FLOW_INPUTS = 60
"""For the pages of a form, and the visit to its record."""
_FLOW_COST = 10
_LESSER_AT_ONCE = 3
"""Of one page, before the next page has its turn."""
_FIRST_CREDIT = 4 * _FLOW_COST
_LANE = {Priority.FLOW: -1.75, Priority.LESSER_FLOW: -1.5}
_LEADING = -2.0
"""The level of what goes before everything."""


@dataclass(order=True)
class Slice:
    rank: tuple[float, int, bool, int]
    node: Node = field(compare=False)
    offers: list[Offer] = field(compare=False)
    budget: int | None = field(compare=False, default=None)

    @property
    def explores(self) -> bool:
        return self.offers[0].priority.explores

    @property
    def finds_routes(self) -> bool:
        return self.offers[0].priority is Priority.LINK

    @property
    def opens_main_menu(self) -> bool:
        return self.offers[0].priority is Priority.MENU and self.node.depth == 0

    def goes_before(self, level: float) -> bool:
        return self.rank[0] < level and self.explores

    @property
    def leads(self) -> bool:
        return self.rank[0] == _LEADING

    @property
    def urgency(self) -> int:
        """Links to new pages go before other work that is out, and before the proofs of lesser findings.

        A flow goes before those links, of which a large app has hundreds out.
        """
        priority = self.offers[0].priority
        return 2 if self.leads or priority is Priority.FLOW else int(priority is Priority.LINK)

    @property
    def is_in_lane(self) -> bool:
        return self.rank[0] in _LANE.values()

    @property
    def most_inputs(self) -> int:
        planned = sum(map(_inputs, self.offers)) * (1 if self.explores else 1 + _SPARE_INPUTS)
        return planned + sum(_FLOW_INPUTS for offer in self.offers if offer.action.flow)


class Agenda:
    def __init__(self, max_actions: int | None) -> None:
        self.out: dict[int, Slice] = {}
        self.over_budget = False
        self._waiting: list[Slice] = []
        self._flows: list[Slice] = []
        """Those that wait in the lane."""
        self.additions = 0
        """It grows whenever something joins the agenda."""
        self._next_seq = 0
        self._exploring = 0
        self._most_waiting = 0
        self._links_followed = 0
        self._flow_credit = _FIRST_CREDIT
        """Other work adds its cost to it while a flow waits, and a flow takes its own."""
        self.actions_left = max_actions

    @property
    def is_exploring(self) -> bool:
        """Whether any link is still to be followed."""
        return self._exploring > 0

    @property
    def is_empty(self) -> bool:
        return not (self._waiting or self._flows or self.out)

    def waiting(self) -> list[Slice]:
        return sorted([*self._waiting, *self._flows])

    def offers_on(self, node: Node) -> list[Offer]:
        return [
            offer for part in (*self._waiting, *self._flows) if part.node is node for offer in part.offers
        ]

    def add(self, node: Node, offers: Iterable[Offer]) -> None:
        """Every page of a level gets its first slice before any gets its second."""
        by_priority: dict[Priority, list[Offer]] = defaultdict(list)
        for offer in sorted(offers, key=lambda one: one.form is None):  # a page's own forms are its point
            if offer.priority is Priority.LINK and offer.leads_to_form and node.depth > 0:
                self._push(node, [offer], 0, 0)
            else:
                by_priority[offer.priority].append(offer)
        for priority, alike in by_priority.items():
            if priority.is_flow:
                for turn, part in _turns(alike):
                    self._push(node, part, _LANE[priority], turn)
                continue
            is_first = self._next_seq == 1 and node.depth == 0 and priority is Priority.LINK
            for number, part in enumerate(_slices(alike, _FIRST_SLICE_COST if is_first else _SLICE_COST)):
                self._push(node, part, node.depth + priority, number)

    def put_first(self, node: Node, offer: Offer) -> None:
        """Of its level."""
        self._push(node, [offer], _LANE.get(offer.priority, node.depth + offer.priority), -1)

    def put_last(self, node: Node, offer: Offer) -> None:
        """Of its level."""
        self._push(node, [offer], node.depth + offer.priority, sys.maxsize)

    def lead_with(self, node: Node, offer: Offer, position: int) -> None:
        """Before every level. Of one position the newest goes first, so a trail is followed to its end."""
        self.additions += 1
        self._exploring += offer.priority.explores
        heapq.heappush(self._waiting, Slice((_LEADING, position, False, -self.additions), node, [offer]))

    def pull(self, is_meant: Callable[[Node, Offer], bool]) -> list[tuple[Node, Offer]]:
        """Takes offers off the agenda. Those that are out stay out."""
        pulled: list[tuple[Node, Offer]] = []
        for part in (*self._waiting, *self._flows):
            if meant := [offer for offer in part.offers if is_meant(part.node, offer)]:
                pulled += [(part.node, offer) for offer in meant]
                self._exploring -= part.explores and len(meant) == len(part.offers)
                part.offers = [offer for offer in part.offers if offer not in meant]
        for queue in (self._waiting, self._flows):
            queue[:] = [part for part in queue if part.offers]
            heapq.heapify(queue)
        return pulled

    def release(
        self, window: int | None = None, must_wait: Callable[[Slice], bool] | None = None
    ) -> Iterator[tuple[int, Slice]]:
        """Other slices go past one that `must_wait`."""
        passed: list[Slice] = []
        goes_first = self._head_start()
        try:
            while queue := self._due_queue(window, flows_may_go=not goes_first):
                part = queue[0]
                # Results are taken in order, so any other work would hold up the end of the head start.
                holds_up = goes_first and self._flows and not (goes_first(part) or part.leads)
                if holds_up or (must_wait and must_wait(part)):
                    passed.append(heapq.heappop(queue))
                elif self._awaits_budget(part):
                    return
                elif self._fit(heapq.heappop(queue)):
                    self._count(part)
                    self.out[self._next_seq] = part
                    self._next_seq += 1
                    yield self._next_seq - 1, part
                else:
                    self._exploring -= part.explores
        finally:
            for part in passed:
                heapq.heappush(self._queue_of(part), part)

    def _head_start(self) -> Callable[[Slice], bool] | None:
        """What goes before the first flow: links, or else the first page's menus, which may hold more."""
        if self._links_followed >= LINKS_HEAD_START:
            return None
        pending = (*self.out.values(), *self._waiting)
        if any(one.finds_routes for one in pending):
            return lambda part: part.finds_routes
        if any(one.opens_main_menu for one in pending):
            return lambda part: part.opens_main_menu
        return None

    def _queue_of(self, part: Slice) -> list[Slice]:
        return self._flows if part.is_in_lane else self._waiting

    def _due_queue(self, window: int | None, *, flows_may_go: bool) -> list[Slice] | None:
        """The one whose first slice goes out next. A flow with credit needs no room in the window."""
        first = self._waiting[0] if self._waiting else None
        if first and first.leads:
            return self._waiting
        has_room = len(self.out) < (window or self._window())
        if self._flows and flows_may_go and (self._flow_credit >= 0 or (has_room and not first)):
            return self._flows
        return self._waiting if first and has_room and self._is_due(first) else None

    def _window(self) -> int:
        """Half the backlog. After a very large one it stays wide, so that a fleet is busy to the end."""
        backlog = len(self._waiting) + len(self._flows)
        self._most_waiting = max(self._most_waiting, backlog)
        return max(WINDOW, backlog // 2, self._most_waiting // 8)

    def _awaits_budget(self, part: Slice) -> bool:
        """What is out may give some back."""
        left = self.actions_left
        return left is not None and bool(self.out) and left < sum(map(_inputs, part.offers))

    def _is_due(self, part: Slice) -> bool:
        """Links that are out may find a page that comes before it. Very many take too long to wait for."""
        if part.explores or not self._exploring:
            return True
        before = sum(one.goes_before(part.rank[0]) for one in self.out.values())
        return not 0 < before < _WIDE_LEVEL

    def _count(self, part: Slice) -> None:
        cost = sum(map(_cost, part.offers))
        if part.is_in_lane:
            self._flow_credit = max(self._flow_credit - cost, -_SLICE_COST * 2)
        elif self._flows and self._flow_credit < 0:
            self._flow_credit += cost

    def close(self, seq: int, inputs_made: int) -> Slice:
        part = self.out.pop(seq)
        self._links_followed += len(part.offers) * part.finds_routes
        self._exploring -= part.explores
        if self.actions_left is not None and part.budget is not None:
            self.actions_left += part.budget - inputs_made
        return part

    def _push(self, node: Node, offers: list[Offer], level: float, number: int) -> None:
        self.additions += 1
        self._exploring += offers[0].priority.explores
        rank = (level, number, not (node.is_new_screen or level in _LANE.values()), self.additions)
        part = Slice(rank, node, offers)
        heapq.heappush(self._queue_of(part), part)

    def _fit(self, part: Slice) -> bool:
        """Cuts the slice down to the budget. The start pages are free."""
        if self.actions_left is None or not part.node.path:
            return True
        kept, planned = [], 0
        for offer in part.offers:
            if planned + _inputs(offer) <= self.actions_left:
                kept.append(offer)
                planned += _inputs(offer)
        self.over_budget = self.over_budget or len(kept) < len(part.offers)
        part.offers = kept or part.offers
        part.budget = min(self.actions_left, part.most_inputs if kept else 0)
        self.actions_left -= part.budget
        return bool(kept)


def _inputs(offer: Offer) -> int:
    return 1 + len(offer.action.fills)


def _turns(flows: list[Offer]) -> Iterator[tuple[int, list[Offer]]]:
    """Each is a slice, but a turn's odd values for one form share one: each starts where the last ended."""
    alike: dict[tuple[int, str], list[Offer]] = defaultdict(list)
    for number, flow in enumerate(flows):
        if flow.action.probing and not (flow.action.flow or flow.is_whole_choice):
            alike[_turn_of(flow, number), flow.action.form].append(flow)
        else:
            yield _turn_of(flow, number), [flow]
    yield from ((turn, part) for (turn, _), part in alike.items())


def _turn_of(flow: Offer, number: int) -> int:
    """Each form is sent once before any is sent again. It is its page's `number`th offer of that priority."""
    if flow.priority is Priority.FLOW:
        return 2 if not flow.is_for_record else int(flow.action.flow == "open")
    if flow.is_whole_choice:  # with another option it is another form
        return -1 if number < 2 * _LESSER_AT_ONCE else 1
    return number // _LESSER_AT_ONCE + flow.action.probing


def _cost(offer: Offer) -> int:
    if offer.priority is Priority.FLOW:
        return _FLOW_COST
    if offer.priority is Priority.VARIATION:
        return 1
    return 4 if offer.action.fills else 2 if offer.action.href or offer.priority is Priority.MENU else 1


def _slices(offers: list[Offer], most_cost: int) -> Iterator[list[Offer]]:
    part: list[Offer] = []
    cost = 0
    for offer in offers:
        part.append(offer)
        cost += _cost(offer)
        if cost >= most_cost:
            yield part
            part, cost = [], 0
    if part:
        yield part
