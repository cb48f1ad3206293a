"""The order in which offers are tried: breadth first, in slices, within the walk's budget of actions."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from appwalker_services.frontier.nodes import Lag, Node, Offer

WINDOW = 24
"""The fewest slices that may be out at once. It must not depend on the number of workers."""
_SLICE_COST = 12
_SPARE_INPUTS = 3
"""For each planned input of a slice: corrections, repeats and revisits."""


@dataclass(order=True)
class Slice:
    rank: tuple[float, int, bool, int]
    node: Node = field(compare=False)
    offers: list[Offer] = field(compare=False)
    budget: int | None = field(compare=False, default=None)

    @property
    def explores(self) -> bool:
        return self.offers[0].lag.explores


class Agenda:
    def __init__(self, max_actions: int | None) -> None:
        self.out: dict[int, Slice] = {}
        self.over_budget = False
        self._waiting: list[Slice] = []
        self._serial = 0
        self._next_seq = 0
        self._exploring = 0
        self._left = max_actions

    @property
    def is_exploring(self) -> bool:
        """Whether any link is still to be followed."""
        return self._exploring > 0

    def add(self, node: Node, offers: Iterable[Offer]) -> None:
        """Every page of a level gets its first slice before any gets its second."""
        by_lag: dict[Lag, list[Offer]] = defaultdict(list)
        for offer in sorted(offers, key=lambda one: one.form is None):  # a page's own forms are its point
            by_lag[offer.lag].append(offer)
        for lag, alike in by_lag.items():
            for number, part in enumerate(_slices(alike)):
                self._serial += 1
                self._exploring += lag.explores
                rank = (node.depth + lag, number, not node.is_new_screen, self._serial)
                heapq.heappush(self._waiting, Slice(rank, node, part))

    def release(self) -> Iterator[tuple[int, Slice]]:
        while self._waiting and len(self.out) < max(WINDOW, len(self._waiting) // 2):
            level, explores = self._waiting[0].rank[0], self._waiting[0].explores
            if not explores and any(one.explores and one.rank[0] < level for one in self.out.values()):
                return
            if (
                self._left is not None
                and self.out
                and self._left < sum(map(_inputs, self._waiting[0].offers))
            ):
                return  # what is out may give some back
            part = heapq.heappop(self._waiting)
            if self._fit(part):
                self.out[self._next_seq] = part
                self._next_seq += 1
                yield self._next_seq - 1, part
            else:
                self._exploring -= explores

    def close(self, seq: int, inputs_made: int) -> Slice:
        part = self.out.pop(seq)
        self._exploring -= part.explores
        if self._left is not None and part.budget is not None:
            self._left += part.budget - inputs_made
        return part

    def _fit(self, part: Slice) -> bool:
        """Cuts the slice down to the budget. The start pages are free."""
        if self._left is None or not part.node.path:
            return True
        kept, planned = [], 0
        for offer in part.offers:
            if planned + _inputs(offer) <= self._left:
                kept.append(offer)
                planned += _inputs(offer)
        self.over_budget = self.over_budget or len(kept) < len(part.offers)
        part.offers = kept or part.offers
        part.budget = min(self._left, planned * (1 if part.explores else 1 + _SPARE_INPUTS))
        self._left -= part.budget
        return bool(kept)


def _inputs(offer: Offer) -> int:
    return 1 + len(offer.action.fills)


def _slices(offers: list[Offer]) -> Iterator[list[Offer]]:
    part: list[Offer] = []
    cost = 0
    for offer in offers:
        part.append(offer)
        cost += 4 if offer.action.fills else 2 if offer.action.href else 1
        if cost >= _SLICE_COST:
            yield part
            part, cost = [], 0
    if part:
        yield part
