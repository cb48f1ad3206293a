"""Which findings a review shows, and in what order."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from appwalker.records.base import Record, Severity
from appwalker.records.finding import Finding
from appwalker.records.history import Tracked
from appwalker_services.gateway.dashboard.rendering import link
from appwalker_services.gateway.refusals import NoSuchRecord

Shown = Literal["waiting", "back", "real", "dismissed", "fixed", "all"]
WINDOW = 200


class Selection(Record):
    """The arguments in a review's URL."""

    app: str = ""
    show: Shown
    severity: Severity | None = None
    q: str = ""
    finding: str = ""
    of: str = ""
    """The finding's app, where the review has several."""
    judged: str = ""
    """The finding that was just given a verdict."""
    judged_of: str = ""


@dataclass(frozen=True, eq=False)
class QueueEntry:
    finding_id: str
    app_name: str
    finding: Finding
    """With today's verdict."""
    status: Literal["open", "fixed", "gone"] = "open"
    is_due_again: bool = False
    """Its verdict is from before it came back."""

    @classmethod
    def of(cls, finding_id: str, app_name: str, finding: Finding, tracked: Tracked | None) -> "QueueEntry":
        if tracked is None:
            return cls(finding_id, app_name, finding)
        return cls(finding_id, app_name, tracked.onto(finding), tracked.status, tracked.awaits_verdict)

    @property
    def awaits_verdict(self) -> bool:
        return self.is_due_again or (self.status == "open" and not self.finding.verdict)


def wanted(entries: Sequence[QueueEntry], selection: Selection) -> list[QueueEntry]:
    words = selection.q.casefold().split()

    def is_wanted(entry: QueueEntry) -> bool:
        finding = entry.finding
        is_shown = {
            "waiting": entry.awaits_verdict,
            "back": finding.standing == "back",
            "real": finding.verdict == "real",
            "dismissed": finding.dismissed,
            "fixed": entry.status != "open",
            "all": True,
        }[selection.show]
        parts = (finding.message, finding.route_template, finding.target_label or "", finding.check)
        text = " ".join([*parts, finding.check.replace("_", " ")]).casefold()
        passes = selection.severity in (None, finding.severity) and selection.app in ("", entry.app_name)
        return is_shown and passes and all(word in text for word in words)

    return list(filter(is_wanted, entries))


class ReviewQueue:
    def __init__(self, path: Sequence[str], selection: Selection, entries: Sequence[QueueEntry]) -> None:
        self.path, self.selection, self.entries = path, selection, entries
        self.queue = wanted(entries, selection)
        chosen = self._named(selection.finding, selection.of or selection.app)
        if selection.finding and chosen is None:
            raise NoSuchRecord("finding", selection.finding)
        self.current = chosen or next(iter(self.queue), None)
        self.judged = self._named(selection.judged, selection.judged_of)
        self._at = self.queue.index(self.current) if self.current in self.queue else -1

    @cached_property
    def apps(self) -> list[str]:
        return sorted({one.app_name for one in self.entries})

    @property
    def listed(self) -> list[QueueEntry]:
        """The part of a long queue that holds the current finding."""
        start = max(self._at - WINDOW // 2, 0)
        return self.queue[start : start + WINDOW]

    @property
    def following(self) -> QueueEntry | None:
        """The next that waits for a verdict, going round at the end."""
        others = [*self.queue[self._at + 1 :], *self.queue[: max(self._at, 0)]]
        return next((one for one in others if one.awaits_verdict), None)

    def neighbour(self, step: int) -> QueueEntry | None:
        return self.queue[self._at + step] if 0 <= self._at + step < len(self.queue) else None

    def link(self, entry: QueueEntry | None, judged: QueueEntry | None = None) -> str:
        query = self.selection.model_dump(include={"app", "show", "severity", "q"})
        for one, id_name, app_name in ((entry, "finding", "of"), (judged, "judged", "judged_of")):
            if one:
                query |= {id_name: one.finding_id, app_name: len(self.apps) > 1 and one.app_name}
        return link(*self.path, **query)

    def _named(self, finding_id: str, app_name: str) -> QueueEntry | None:
        matches = (one for one in self.entries if finding_id in (one.finding_id, one.finding.finding_id))
        return next((one for one in matches if app_name in ("", one.app_name)), None)
