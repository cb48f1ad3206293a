"""Keeps the list of what the walk has added, and of the pages on which that could be deleted again."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from appwalker.records.exploration import Tally, Trial, Way, way_to
from appwalker.records.surface import Control
from appwalker.records.walk import OwnRecord
from appwalker.runtime.messages import CleanedUp, CleanUp
from appwalker.text.danger import danger_hinted, danger_in
from appwalker.text.masking import tokens_in
from appwalker.web.urls import rough_route

MAX_WAYS = 3
MAX_LISTS = 12

NOT_REACHED = "the clean-up ran out of time or was stopped"


class LeftBehind:
    def __init__(self) -> None:
        self.removed = 0
        self._added: list[OwnRecord] = []
        self._deleted: set[str] = set()
        self._seen: dict[str, dict[str, Way]] = defaultdict(dict)
        """By token and route."""
        self._deleting: dict[str, Way] = {}
        """By route, the pages with a control that destroys."""
        self._reason = ""
        """Of those that the clean-up has not come to."""

    def add(self, tally: Tally) -> None:
        self._added += tally.added
        self._deleted.update(tally.deleted)

    def note_pages(self, trials: Iterable[Trial]) -> None:
        for trial in trials:
            if page := trial.page:
                rows = (text for one in page.controls for text in (one.row_text, one.name))
                for token in tokens_in(page.title, *rows):
                    self._seen[token].setdefault(rough_route(page.url), _way_of(trial, page.url))
                if any(map(_destroys, page.controls)):
                    self._deleting.setdefault(rough_route(page.url), _way_of(trial, page.url))

    def records(self) -> list[OwnRecord]:
        records = folded(self._added)
        for record in records:
            record.confirmed = record.confirmed and record.token not in self._deleted
            record.reason = record.reason or self._reason
        return records

    def clean_up(self) -> CleanUp:
        seen = {token: list(ways.values())[:MAX_WAYS] for token, ways in self._seen.items()}
        lists = {route: way for ways in self._seen.values() for route, way in ways.items()} | self._deleting
        of_many = [way for route, way in lists.items() if "{id}" not in route][:MAX_LISTS]
        return CleanUp(records=self.records(), seen=seen, lists=of_many, deleted=sorted(self._deleted))

    def take(self, cleaned: CleanedUp) -> None:
        self.removed, self._reason = cleaned.removed, cleaned.obstacle or NOT_REACHED
        if cleaned.left is not None:
            self._added = list(cleaned.left)

    def skip_clean_up(self, reason: str) -> None:
        self._reason = reason


def folded(added: Sequence[OwnRecord]) -> list[OwnRecord]:
    """Each page of a long form sends the same name, and only the last may have made a record of it."""
    confirmed = {(one.token, one.name) for one in added if one.confirmed}
    latest = {(one.token, one.name): one for one in added}
    records: dict[tuple[object, ...], OwnRecord] = {}
    for one in added:
        name = (one.token, one.name)
        if one.confirmed or not one.token or (name not in confirmed and one is latest[name]):
            key = (rough_route(one.url), one.target_label or "", *name, one.confirmed)
            records.setdefault(key, one.model_copy(update={"count": 0})).count += one.count
    return sorted(records.values(), key=lambda one: (one.url, one.name))


def _destroys(control: Control) -> bool:
    danger = danger_in(control.name) or danger_hinted(control.hints, named=bool(control.name))
    return not control.region and danger is not None and danger.harm == "destroy"


def _way_of(trial: Trial, url: str) -> Way:
    """With the click on a tab that has no address of its own."""
    clicks = (one for one in trial.steps[-1:] if one.action_type == "click" and one.role == "tab")
    return [*way_to(url), *(one for one in clicks if one.page_url == url and not one.wrote)]
