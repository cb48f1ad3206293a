"""What is known of an app's findings over many walks."""

from datetime import datetime
from typing import Literal

from pydantic import computed_field

from appwalker.records.base import Document, Record
from appwalker.records.finding import DISMISSING, Finding, Standing

Verdict = Literal["real", "duplicate", "not_a_bug", "agent_mistake"]


class Tracked(Record):
    """One bug, however many walks have seen it."""

    finding_id: str
    """The id that it had when it was first seen."""
    aliases: list[str] = []
    """The other ids that it has had, as after a bundle was rebuilt."""
    finding: Finding
    """As it was last seen, without its steps and evidence."""
    status: Literal["open", "fixed", "gone"] = "open"
    """`fixed`: its replay passed. `gone`: a whole walk came by its place and did not see it."""
    seen_count: int = 1
    first_walk_id: str
    last_walk_id: str
    first_seen: datetime
    last_seen: datetime
    regressed_in: str | None = None
    """The first walk that saw it after it last came back."""
    back_at: datetime | None = None
    """When a walk or a replay last saw it come back."""
    times_back: int = 0
    announced: bool = False
    """A digest has told of it since it appeared or came back."""
    verdict: Verdict | None = None
    verdict_note: str = ""
    judged_at: datetime | None = None
    issue_url: str | None = None

    @property
    def standing(self) -> Standing:
        if self.verdict in DISMISSING:
            return "dismissed"
        if self.status != "open":
            return "fixed"
        return "back" if self.back_at or self.regressed_in else "open"

    @property
    def awaits_verdict(self) -> bool:
        """A verdict of `real` from before it came back was about the first time."""
        is_outdated = self.back_at and self.judged_at and self.judged_at < self.back_at
        return self.standing in ("open", "back") and bool(not self.verdict or is_outdated)

    def onto(self, finding: Finding) -> Finding:
        """The finding with what has become of it."""
        known = {"verdict": self.verdict, "verdict_note": self.verdict_note, "standing": self.standing}
        return finding.model_copy(update=known)


class TrackedFinding(Tracked):
    app_name: str

    @computed_field  # type: ignore[prop-decorator]
    @property
    def standing(self) -> Standing:
        return super().standing


class Switch(Record):
    check: str
    on: bool


class Judgement(Record):
    finding_id: str
    verdict: Verdict | None
    """None takes the verdict back."""
    note: str = ""


class Event(Document):
    """One entry in an app's journal. It is written once and never changed."""

    at: datetime
    walk_id: str | None = None
    seen: list[Finding] = []
    fixed: list[Finding] = []
    """Their replays passed."""
    still_there: list[Finding] = []
    """Their replays failed."""
    gone: list[str] = []
    judgement: Judgement | None = None
    switch: Switch | None = None
    issue_urls: dict[str, str] = {}
    announced: list[str] | None = None
    """Set by a digest."""


class History(Document):
    """The sum of an app's events."""

    events: list[str] = []
    findings: list[Tracked] = []
    switched_on_at: dict[str, datetime] = {}
    switched_off: list[str] = []
    """By hand."""
    last_digest_at: datetime | None = None


class Precision(Record):
    check: str
    real: int
    false: int
    duplicates: int
    precision: float | None
    """`real` over `real` and `false`. None before the first such verdict."""
    enabled: bool
    reason: str = ""
    """Why it is off."""
