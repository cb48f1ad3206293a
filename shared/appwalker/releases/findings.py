"""One owner's findings over time: review, verdicts, precision, the digest and filed issues."""

import contextlib
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, get_args

from appwalker.errors import AppWalkerError, NotFound
from appwalker.records.base import SEVERITIES
from appwalker.records.config import IgnoreRule
from appwalker.records.finding import VISUAL_JUDGE, Finding
from appwalker.records.history import (
    Event,
    History,
    Judgement,
    Precision,
    Switch,
    Tracked,
    TrackedFinding,
    Verdict,
)
from appwalker.records.scenario import ScenarioResult
from appwalker.records.walk import Walk
from appwalker.releases import review
from appwalker.releases.digest import Digest, digest_of, post
from appwalker.releases.history import event_of, trace, tracked_for, with_verdicts
from appwalker.releases.journal import Journal, app_names
from appwalker.releases.precision import precision_of, precisions
from appwalker.releases.review import Review
from appwalker.releases.scenes import fault_keys
from appwalker.releases.signal import is_failing
from appwalker.releases.ticket_text import TicketSource
from appwalker.releases.tickets import Filed, github_payload, marker
from appwalker.storage.archive import Archive
from appwalker.storage.stores.documents import UnreadableDocument
from appwalker.views.findings import cards_of

if TYPE_CHECKING:
    from appwalker.releases.github import GitHub

MAX_NOTE_CHARS = 2000


def verdict_of(word: str) -> Verdict | None:
    """As people write it: `Not a bug`, `agent's mistake`. `none` takes a verdict back."""
    plain = "_".join(word.lower().replace("'s", "").replace("’s", "").replace("-", " ").split())
    verdicts: dict[str, Verdict | None] = {one: one for one in get_args(Verdict)}
    verdicts |= {"agents_mistake": "agent_mistake", "none": None}
    if plain not in verdicts:
        raise AppWalkerError(
            f"{word[:40]!r} is no verdict: give real, duplicate, not-a-bug, agent-mistake or none."
        )
    return verdicts[plain]


class Findings:
    def __init__(self, archive: Archive, owner: str) -> None:
        self._archive = archive
        self._owner = owner

    def all(self, app_name: str | None = None) -> list[TrackedFinding]:
        """First those that wait for a verdict, the worst and the newest before the others."""
        found = [
            TrackedFinding(**dict(one), app_name=name)
            for name, history in self._histories(app_name).items()
            for one in history.findings
        ]
        found.sort(key=lambda one: one.first_seen, reverse=True)
        found.sort(
            key=lambda one: (
                one.status != "open",
                not one.awaits_verdict,
                SEVERITIES.index(one.finding.severity),
            )
        )
        return found

    def find(self, finding_id: str, app_name: str | None = None) -> TrackedFinding:
        """By any id that it has had, or the start of one."""
        known = [(one, (one.finding_id, *one.aliases)) for one in self.all(app_name)]
        found = [one for one, ids in known if finding_id in ids]
        if finding_id and not found:
            found = [one for one, ids in known if any(x.startswith(finding_id) for x in ids)]
        if not found:
            raise NotFound(f"There is no finding {finding_id[:80]!r}.")
        if len(apps := sorted({one.app_name for one in found})) > 1:
            raise AppWalkerError(f"Several apps have a finding {finding_id!r}; name one of {apps[:10]}.")
        if len(found) > 1:
            raise AppWalkerError(
                f"{len(found)} findings have an id that starts with {finding_id!r}: give more of it."
            )
        return found[0]

    def review(self, finding_id: str, app_name: str | None = None) -> Review:
        tracked = self.find(finding_id, app_name)
        shown = Review(**dict(tracked), replay_status=review.replay_status(tracked.finding))
        if source := self._source(tracked):
            walk, finding = source
            shown.finding = finding
            shown.contact_sheet = review.frames_of(walk, finding)
            shown.trajectory = review.trajectory_of(walk, finding)
            shown.exports = review.exports_of(finding, self._archive.files(walk.walk_id).list())
        shown.finding = tracked.onto(shown.finding)
        return shown

    def contact_sheet(self, finding_id: str, app_name: str | None = None) -> bytes:
        walk, finding = self.source(self.find(finding_id, app_name))
        return review.sheet_of(review.frames_of(walk, finding), self._archive.files(walk.walk_id).get)

    def source(self, tracked: TrackedFinding) -> tuple[Walk, Finding]:
        """The walk that saw it last, and the finding with its steps and evidence."""
        if source := self._source(tracked):
            return source
        raise NotFound(f"Walk {tracked.last_walk_id}, which has the steps of this finding, is not stored.")

    def judge(
        self, finding_id: str, verdict: Verdict | None, note: str = "", app_name: str | None = None
    ) -> TrackedFinding:
        if len(note) > MAX_NOTE_CHARS:
            raise AppWalkerError(f"A note holds at most {MAX_NOTE_CHARS:,} characters.")
        tracked = self.find(finding_id, app_name)
        judgement = Judgement(finding_id=tracked.finding_id, verdict=verdict, note=note)
        self._add(tracked.app_name, judgement=judgement)
        return self.find(tracked.finding_id, tracked.app_name)

    def adopt(self, walk: Walk) -> None:
        """Take in a walk that was made elsewhere, as on a CI machine."""
        journal = self._journal(walk.app_name)
        history = journal.read()
        if None in tracked_for(history, walk.findings):
            journal.add(event_of(walk, [], history))

    def verified(self, app_name: str, finding: Finding, result: ScenarioResult) -> None:
        if result.outcome != "blocked" and not result.new_fault:
            standing = "fixed" if result.outcome == "passed" else "still_there"
            self._add(app_name, **{standing: [trace(finding)]})

    def current(self, walk: Walk) -> Walk:
        """The walk with the verdicts that were given since."""
        if (walk.findings or walk.rechecks) and walk.status != "running":
            with contextlib.suppress(UnreadableDocument):  # a damaged history must not hide the walk
                return with_verdicts(walk, self._journal(walk.app_name).read())
        return walk

    def tracked(self, walk: Walk, findings: Sequence[Finding]) -> list[Tracked | None]:
        """For each of a walk's findings. A running walk's are in no history yet."""
        if walk.status != "running":
            with contextlib.suppress(UnreadableDocument):
                return tracked_for(self._journal(walk.app_name).read(), findings)
        return [None] * len(findings)

    def waived(self, app_name: str) -> tuple[list[str], list[IgnoreRule]]:
        """What no replay counts as a new fault: the keys of dismissed findings, and checks that are off."""
        try:
            history = self._journal(app_name).read()
        except UnreadableDocument:
            return [], []
        dismissed = (one.finding for one in history.findings if one.standing == "dismissed")
        keys = {key for one in dismissed for key in fault_keys(one.bug)}
        return sorted(keys), [
            IgnoreRule(category=row.check) for row in precisions(history) if not row.enabled
        ]

    def precision(self, app_name: str | None = None) -> dict[str, list[Precision]]:
        return {name: precisions(history) for name, history in self._histories(app_name).items()}

    def switch(self, app_name: str, check: str, *, on: bool) -> Precision:
        """The visual judge costs calls even where it reports nothing, so it can be switched at any time."""
        known = [row.check for row in self.precision(app_name).get(app_name, [])]
        if check not in (*known, VISUAL_JUDGE):
            raise NotFound(f"No check {check[:60]!r} has reported on {app_name!r}; those that have: {known}.")
        return precision_of(self._add(app_name, switch=Switch(check=check, on=on)), check)

    def digest(
        self, app_name: str | None = None, *, webhook: str | None = None, peek: bool = False
    ) -> Digest:
        """Unless it is a `peek`, the next digest leaves these findings out. An empty one is not sent."""
        digest = digest_of(self._histories(app_name))
        if webhook and digest.apps:
            post(digest, webhook)
            digest.sent = True
        for app in () if peek else digest.apps:
            self._add(app.app_name, announced=[finding.finding_id for finding in app.findings])
        return digest

    def file(
        self, github: "GitHub", walk: Walk, findings: Sequence[Finding], base_url: str | None = None
    ) -> list[Filed]:
        """Those of the findings that were judged real, each at most once."""
        tracked = tracked_for(self._journal(walk.app_name).read(), findings)
        pairs = zip(findings, tracked, strict=True)
        real = [(finding, one) for finding, one in pairs if one and one.verdict == "real"]
        # GitHub itself is asked too: another machine may have filed it, or this one died before noting it.
        issues = github.issues_by_first_line() if any(not one.issue_url for _, one in real) else {}
        filed: list[Filed] = []
        source = TicketSource(self._archive.files(walk.walk_id), base_url)
        for finding, one in real:
            markers = (marker(walk.app_name, name) for name in (one.finding_id, *one.aliases))
            known = one.issue_url or next(filter(None, map(issues.get, markers)), None)
            [card] = cards_of(walk.model_copy(update={"findings": [finding]}), [])
            try:
                url = known or github.create(github_payload(walk, card, one.finding_id, source))
            except AppWalkerError as error:
                made = ", ".join(earlier.url for earlier in filed if earlier.created)
                raise AppWalkerError(f"{error} Filed before that: {made or 'nothing'}.") from None
            if not one.issue_url:
                self._add(walk.app_name, issue_urls={one.finding_id: url})
            filed.append(Filed(finding_id=finding.finding_id, url=url, created=not known))
        return filed

    def _source(self, tracked: TrackedFinding) -> tuple[Walk, Finding] | None:
        walk = self._archive.finished(tracked.last_walk_id)
        if walk is None or walk.owner != self._owner:
            return None
        wanted = tracked.finding.finding_id
        return next(((walk, one) for one in walk.findings if one.finding_id == wanted), None)

    def _histories(self, app_name: str | None) -> dict[str, History]:
        names = app_names(self._archive.store, self._owner)
        if app_name and app_name not in names:
            raise NotFound(f"The app {app_name[:80]!r} has not been walked.")
        return {name: self._journal(name).read() for name in ([app_name] if app_name else names)}

    def _journal(self, app_name: str) -> Journal:
        return Journal(self._archive.store, self._owner, app_name)

    def _add(self, app_name: str, **fields: Any) -> History:
        return self._journal(app_name).add(Event(at=datetime.now(UTC), **fields))


def chosen(walk: Walk, finding_ids: Sequence[str], least: str = "minor") -> list[Finding]:
    """The findings that are named, or else all from that severity up that are not dismissed."""
    if not finding_ids:
        return [one for one in walk.findings if not one.dismissed and is_failing(one.severity, least)]
    found = {}
    for start in finding_ids:
        matches = [one for one in walk.findings if start and one.finding_id.startswith(start)]
        if len(matches) != 1:
            cause = f"{len(matches)} findings that start with" if matches else "no finding"
            raise NotFound(f"Walk {walk.walk_id} has {cause} {start[:80]!r}.")
        found[matches[0].finding_id] = matches[0]
    return list(found.values())
