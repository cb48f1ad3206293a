"""Baselines, diffs and tickets."""

import contextlib

from appwalker.api import releases as api
from appwalker.errors import NotFound
from appwalker.records.baseline import PINNED, Baseline
from appwalker.records.diff import Diff
from appwalker.records.walk import Walk
from appwalker.releases.baselines import baseline_of, outline
from appwalker.releases.diffing import diff_of
from appwalker.releases.findings import chosen
from appwalker.releases.formats.outputs import ci_files, diff_files, stored_files
from appwalker.releases.opening import attached
from appwalker.releases.pins import Pins
from appwalker.releases.ticket_text import TicketSource
from appwalker.releases.tickets import tickets_for
from appwalker.storage.archive import Archive
from appwalker.storage.stores.documents import UnreadableDocument
from appwalker_services.gateway.operations.scenarios import Scenarios
from appwalker_services.gateway.operations.walks import Walks
from appwalker_services.gateway.refusals import Conflict, NoSuchRecord
from appwalker_services.gateway.users import User

_CI_FILES = ("summary.md", "junit.xml", "findings.sarif")
REPORT_FILES = ("diff.html", "diff.md", "diff.json", *_CI_FILES)


class Releases:
    """Baselines are the caller's own. An admin who pins another's walk sets that owner's."""

    def __init__(self, archive: Archive, walks: Walks, scenarios: Scenarios) -> None:
        self._archive = archive
        self._walks = walks
        self._scenarios = scenarios

    def set_baseline(self, user: User, request: api.NewBaseline) -> api.ListedBaseline:
        walk = self.finished(user, request.walk_id)
        baseline = baseline_of(walk)
        baseline.scenarios = [self._scenarios.get(user, one) for one in request.important_scenario_ids]
        return listed(Pins(self._archive.store, walk.owner).set(baseline, request.app_name, request.notes))

    def baseline(self, user: User, app_name: str) -> Baseline:
        return self._pins(user).get(app_name)

    def baselines(self, user: User) -> list[api.ListedBaseline]:
        return [listed(baseline) for baseline in self._pins(user).all()]

    def clear_baseline(self, user: User, app_name: str) -> None:
        """Its walk stays."""
        self._pins(user).clear(app_name)

    def diff(self, user: User, query: api.DiffQuery) -> Diff:
        """With the verdicts as they are now."""
        walk = self.finished(user, query.new_walk_id)
        return diff_of(self.base(user, query, walk), walk, query.fail_on)

    def report(self, user: User, query: api.DiffQuery, name: str = "diff.html") -> bytes:
        """One of `REPORT_FILES`. `diff.html` is the recursive report, a whole page."""
        if name not in REPORT_FILES:
            raise NoSuchRecord("report", name)
        walk = self.finished(user, query.new_walk_id)
        diff = diff_of(self.base(user, query, walk), walk, query.fail_on)
        if name in _CI_FILES:
            return ci_files(walk, diff, query.fail_on)[name]
        readers = (stored_files(self._archive.store, one) for one in (diff.base_walk_id, walk.walk_id))
        return diff_files(diff, walk, *readers)[name]

    def tickets(self, user: User, request: api.TicketRequest, base_url: str | None = None) -> api.TicketList:
        """It posts nothing."""
        walk = self.finished(user, request.walk_id)
        findings = chosen(walk, request.finding_ids, request.min_severity)
        source = TicketSource(self._archive.files(walk.walk_id), base_url)
        return api.TicketList(tickets=tickets_for(walk, findings, request.tracker, request.project, source))

    def finished(self, user: User, walk_id: str) -> Walk:
        walk = self._walks.get(user, walk_id)
        if walk.status == "running":
            raise Conflict(f"Walk {walk.walk_id} is still running: wait for it, or stop it.")
        return walk

    def base(self, user: User, query: api.DiffQuery, walk: Walk) -> Baseline:
        if query.base_walk_id not in (None, "", PINNED):
            return outline(self.finished(user, query.base_walk_id or ""))
        own = None if query.base_walk_id else self.started_with(walk)
        return own or Pins(self._archive.store, walk.owner).get(walk.app_name)

    def started_with(self, walk: Walk) -> Baseline | None:
        return attached(self._archive.files(walk.walk_id))

    def pinned_for(self, walk: Walk) -> Baseline | None:
        with contextlib.suppress(NotFound, UnreadableDocument):
            return Pins(self._archive.store, walk.owner).get(walk.app_name)
        return None

    def _pins(self, user: User) -> Pins:
        return Pins(self._archive.store, user.id)


def listed(baseline: Baseline) -> api.ListedBaseline:
    counts = {name: len(getattr(baseline, name)) for name in ("findings", "screens", "scenarios")}
    return api.ListedBaseline.model_validate(dict(baseline) | counts)
