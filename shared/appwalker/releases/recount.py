"""Brings the totals in a listing of walks up to the verdicts that were given since."""

import contextlib
from collections.abc import Sequence
from datetime import datetime

from appwalker.records.history import History
from appwalker.records.walk import Totals, Walk
from appwalker.releases.history import with_verdicts
from appwalker.releases.journal import Journal
from appwalker.storage.archive import Archive
from appwalker.storage.stores.documents import UnreadableDocument

_MOST_KEPT = 2000


class Recount:
    """A listing has no findings, so a walk is read whole, once after each verdict on its app."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._totals: dict[tuple[str, datetime], Totals] = {}

    def current(self, walks: Sequence[Walk]) -> list[Walk]:
        histories: dict[tuple[str, str], History] = {}
        listed = list(walks)
        for at, walk in enumerate(walks):
            counts = walk.totals.findings_by_severity
            if walk.finished_at and (walk.totals.findings_dismissed or any(count for _, count in counts)):
                with contextlib.suppress(UnreadableDocument):  # a damaged record must not hide the list
                    if (app := (walk.owner, walk.app_name)) not in histories:
                        histories[app] = Journal(self._archive.store, *app).read()
                    listed[at] = walk.model_copy(update={"totals": self._totals_of(walk, histories[app])})
        return listed

    def _totals_of(self, walk: Walk, history: History) -> Totals:
        last = max(filter(None, (one.judged_at for one in history.findings)), default=None)
        if last is None:
            return walk.totals
        if (totals := self._totals.get((walk.walk_id, last))) is None:
            whole = self._archive.finished(walk.walk_id)
            totals = with_verdicts(whole, history).totals if whole else walk.totals
            self._totals = {} if len(self._totals) >= _MOST_KEPT else self._totals
            self._totals[walk.walk_id, last] = totals
        return totals
