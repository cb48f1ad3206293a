"""Deletes one record, from a page that shows it, and makes sure that it is gone."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from appwalker.records.exploration import Way, way_to
from appwalker.records.step import Step
from appwalker.records.surface import Control, Observation
from appwalker.text.formatting import one_line
from appwalker.text.masking import tokens_in
from appwalker_services.actuator.jobs.own_records import moves
from appwalker_services.actuator.jobs.own_records.finding import Finder

NO_CONTROL = "no control was found that deletes it"
STILL_THERE = "it was still there after its control for deleting had been used"

MAX_STOPS = 8
MAX_DEPTH = 3
MAX_QUESTIONS = 2
MAX_PLACED = 150
_CUT_ROW_CHARS = 78
"""A row's text of this length may go on."""


@dataclass(frozen=True)
class _Stop:
    """A page on the way from a list to the control that deletes."""

    way: Way
    before: Observation | None = None
    """The page before the last step."""
    own_page: str = ""
    """The record's own address, once the way has passed it."""


class Deletion:
    def __init__(self, finder: Finder, start: Way, tokens: Collection[str], name: str) -> None:
        self._finder = finder
        self._start = start
        self._tokens = tokens
        self._name = name
        self._used: Way = []
        """The control that was last tried, and the answers to its questions."""
        self.obstacle = ""
        """Why it has stayed. Empty where the page only repeats what was searched for."""
        self.is_shown_again = False
        """The list still shows its token, as that of another record."""

    def carry_out(self, then: Callable[[Way], None] = lambda _: None) -> bool:
        """Tries its row, then the row's menu, its own page and its edit page. Says whether it is gone.

        `then` is called once the deletion is sent, with the steps from the start to there.
        """
        shown = self._finder.times_shown(self._start, self._tokens)
        is_search = any(step.is_input for step in self._start)
        stops, tried = [_Stop(self._start)], set[tuple[str, str | None]]()
        for _ in range(MAX_STOPS):
            if not stops:
                break
            if not (page := self._finder.go((stop := stops.pop()).way)):
                continue
            if stop.before and stop.before.url != page.url and not self._is_about_it(stop, page):
                continue
            if moves.is_page_of(page, self._tokens) and not stop.own_page:
                stop = replace(stop, own_page="" if stop.before and stop.before.url == page.url else page.url)
            row = [] if stop.before else self._row(page)
            loose = self._loose(stop, page)
            if not self.obstacle and (row or loose or not is_search):
                self.obstacle = NO_CONTROL
            onward = moves.ways_in(row, self._tokens, is_row=not stop.own_page)
            onward += moves.ways_in(loose, self._tokens, is_row=False)
            for step in reversed(onward if len(stop.way) - len(self._start) < MAX_DEPTH else []):
                if (key := (step.action_type, step.selector)) not in tried:
                    tried.add(key)
                    stops.append(_Stop([*stop.way, step], page, stop.own_page))
            found = moves.deleting(row) or moves.deleting(loose)
            if found and self._use(found[0], page):
                then([*stop.way[len(self._start) :], *self._used])
                return self._is_gone(stop.own_page, shown)
        return False

    def _is_about_it(self, stop: _Stop, page: Observation) -> bool:
        """A link beside the record may as well lead to its author or its project."""
        names = [page.url, page.title, stop.way[-1].target_label or "", *(one.text for one in page.headings)]
        names += (one.field.value for one in page.controls if one.field)
        return not tokens_in(*names).isdisjoint(self._tokens)

    def _loose(self, stop: _Stop, page: Observation) -> list[Control]:
        """Those of use on its page, or in what a step has opened, outside of other records' rows."""
        is_about_it = stop.before is not None or bool(stop.own_page)
        new = moves.brought_up(stop.before or Observation(url=""), page) if is_about_it else []
        of_use = [
            one for one in new if moves.deletes(one) or moves.ways_in([one], self._tokens, is_row=False)
        ]
        return self._not_of_others(of_use)

    def _row(self, page: Observation) -> list[Control]:
        controls = list(filter(moves.is_usable, page.controls))
        near = self._finder.placed([one for one in controls if moves.is_in_row_of(one, self._tokens)])
        if not any(moves.deletes(one) for one in near):
            unclear = (one for one in controls if not 0 < len(one.row_text) < _CUT_ROW_CHARS or one.in_menu)
            near += self._finder.placed([one for one in unclear if moves.deletes(one)][-MAX_PLACED:])
        return [one for one in near if moves.is_in_row_of(one, self._tokens)]

    def _not_of_others(self, controls: Sequence[Control]) -> list[Control]:
        placed = self._finder.placed(controls[:MAX_PLACED])
        return [one for one in placed if not one.record or moves.is_in_row_of(one, self._tokens)]

    def _use(self, control: Control, page: Observation) -> bool:
        """Also answers what it asks. Says whether anything was sent."""
        steps: list[Step] = [control.step("click")]
        has_sent, self._used = False, []
        for _ in range(1 + MAX_QUESTIONS):
            for step in steps:
                acted = self._finder.act(step)
                self._used.append(acted.step)
                if held := next(iter(acted.evidence.held), None):
                    obstacle: str | None = f"the leash holds it back: {held.reason}"
                else:
                    obstacle = acted.obstacle
                if obstacle:
                    self.obstacle = (
                        f'"{one_line(step.target_label or "its control", 60)}" failed, as {obstacle}'
                    )
                    return has_sent
            has_sent = has_sent or acted.step.wrote or acted.stored
            is_done = any(one.is_write and one.method != "GET" for one in acted.evidence.requests)
            if acted.page is None or (is_done and not acted.page.dialog):
                break
            asked = moves.brought_up(page, acted.page)
            named = moves.naming(asked, self._name)
            in_dialog = (one for one in acted.page.controls if named and one.dialog)
            answers = moves.confirming([*asked, *in_dialog])
            if not (answers := self._not_of_others(answers)):
                break
            steps, page = [*named, answers[0].step("click")], acted.page
        self.obstacle = STILL_THERE if has_sent or self.obstacle == NO_CONTROL else self.obstacle
        return has_sent

    def _is_gone(self, own_page: str, shown_before: int) -> bool:
        if own_page:
            page = self._finder.go(way_to(own_page))
            return page is not None and not moves.is_page_of(page, self._tokens)
        shown = self._finder.times_shown(self._start, self._tokens)
        self.is_shown_again = shown > 0
        return shown < shown_before
