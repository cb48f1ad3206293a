"""Chooses the offers that the strategist is shown next. Each is shown once."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from appwalker.records.exploration import Action
from appwalker.records.surface import Control
from appwalker.text.words import words
from appwalker_services.frontier.planning.explorer import Arrival, Explorer
from appwalker_services.frontier.planning.nodes import Node, Offer, Priority

MAX_SHOWN = 40
MAX_SHOWN_PER_PAGE = 80
MAX_SPARES_SHOWN = 10
_STEM_LETTERS = 5


@dataclass(eq=False)
class ShortlistEntry:
    node: Node
    offer: Offer
    near: str
    spare: Control | None = None
    """Set where the rules have sampled the control out."""


class Shortlist:
    def __init__(self, explorer: Explorer, goal: str) -> None:
        self.picked: dict[Offer, int] = {}
        """The higher the number, the more the model wants what lies behind the offer."""
        self._explorer = explorer
        self._goal = _stems(goal)
        self._via: dict[Node, Offer] = {}
        self._near: dict[Offer, str] = {}
        self._shown: set[Offer] = set()
        self._shown_on = Counter[Node]()
        self._spares: list[ShortlistEntry] = []
        self._relevance: dict[Offer, int] = {}

    def arrived(self, arrival: Arrival) -> None:
        self._via[arrival.node] = arrival.via
        controls = {control.selector: control for control in arrival.page.controls}
        for offer in arrival.offers:
            if control := controls.get(offer.action.step.selector or ""):
                self._near[offer] = _near(control)

    def is_due(self, node: Node, offer: Offer) -> bool:
        """Whether it is still to be shown. Odd values and second links to a page never are."""
        is_odd = offer.action.probing and offer.covers
        is_plain = offer.priority not in (Priority.REPEATED_LINK, Priority.VARIATION) and not is_odd
        return is_plain and offer not in self._shown and self._shown_on[node] < MAX_SHOWN_PER_PAGE

    def next(self) -> list[ShortlistEntry]:
        """First the pages that the model's picks led to, and then what shares words with the goal."""
        waiting = [
            ShortlistEntry(part.node, offer, self._near.get(offer, ""))
            for part in self._explorer.agenda.waiting()
            for offer in part.offers
            if self.is_due(part.node, offer)
        ]
        entries = sorted(waiting, key=self._urgency)[: MAX_SHOWN - bool(self._goal) * MAX_SPARES_SHOWN]
        pages = {entry.node for entry in entries}
        spares = (one for one in self._left_out() if one.node in pages or self._relevance_of(one))
        return entries + sorted(spares, key=lambda one: -self._relevance_of(one))[:MAX_SPARES_SHOWN]

    def shown(self, entries: list[ShortlistEntry]) -> None:
        self._shown.update(entry.offer for entry in entries)
        self._shown_on.update(entry.node for entry in entries)

    def _left_out(self) -> Iterator[ShortlistEntry]:
        if not self._goal:
            return
        coverage = self._explorer.coverage
        for key, control, node in coverage.left_out[len(self._spares) :]:
            action = Action(key=key, step=control.step("click"), href=control.href)
            self._spares.append(ShortlistEntry(node, Offer(action, Priority.ADDED), _near(control), control))
        for entry in self._spares:
            if self.is_due(entry.node, entry.offer) and coverage.of(entry.offer.action.key) == "sampled_out":
                yield entry

    def _urgency(self, entry: ShortlistEntry) -> tuple[int, int]:
        via = self._via.get(entry.node)
        return -(self.picked.get(via, 0) if via else 0), -self._relevance_of(entry)

    def _relevance_of(self, entry: ShortlistEntry) -> int:
        if entry.offer not in self._relevance:
            action = entry.offer.action
            text = f"{action.step.target_label or ''} {(action.href or '').rpartition('/')[2]} {entry.near}"
            self._relevance[entry.offer] = len(self._goal & _stems(text)) if self._goal else 0
        return self._relevance[entry.offer]


def _near(control: Control) -> str:
    return control.row_text or control.dialog or control.region or control.section


def _stems(text: str) -> set[str]:
    found = set(re.findall(r"[^\W\d_]{3,}|\d+", text.casefold()))
    return {word[:_STEM_LETTERS] for word in found.difference(words("goal_filler").entries)}
