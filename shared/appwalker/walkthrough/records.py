"""What a walkthrough is asked to do, and what came of it."""

import uuid
from datetime import UTC, datetime
from typing import Literal

from pydantic import Field

from appwalker.records.base import Document, Record
from appwalker.records.job import WalkJob
from appwalker.records.model_usage import ModelUsage
from appwalker.records.submission import Submission, SubmitOutcome
from appwalker.records.walk import HeldBack, Write
from appwalker.walkthrough.source.records import SourceAnalysis

MAX_RETRIES = 20

OUTCOMES: dict[SubmitOutcome, str] = {
    "accepted": "Accepted",
    "advanced": "Went on",
    "rejected": "Rejected",
    "ignored": "Ignored",
    "unconfirmed": "Not confirmed",
    "broke": "Broke",
    "held": "Held back",
}
Status = Literal["passed", "failed", "unconfirmed", "analyzed", "blocked", "interrupted"]
Tone = Literal["plain", "heading", "good", "bad"]
Enforcement = Literal["enforced", "not_enforced", "untested"]
ENFORCEMENTS: dict[Enforcement, str] = {
    "enforced": "Enforced",
    "not_enforced": "Not enforced",
    "untested": "Could not be tested",
}

_EXIT_STATUS: dict[Status, int] = {
    "passed": 0,
    "analyzed": 0,
    "failed": 1,
    "unconfirmed": 1,
    "blocked": 2,
    "interrupted": 2,
}


class WalkthroughOptions(Record):
    source: SourceAnalysis = Field(default_factory=SourceAnalysis)
    form: str = ""
    """A part of the form's heading, button or selector, where it is not the page's main one."""
    inputs: dict[str, str] = {}
    """First values, by a field's name or label. Unlike the job's pinned `values`, they may be corrected."""
    expect: str = ""
    """Text that the page shows once it has taken the form. Nothing else then counts as success."""
    retries: int = Field(default=3, ge=0, le=MAX_RETRIES)
    negative: bool = False
    analyze_only: bool = False


class Brief(WalkthroughOptions):
    job: WalkJob


class RuleInWords(Record):
    text: str
    place: str


class FieldReport(Record):
    name: str
    label: str = ""
    type: str = ""
    selector: str = ""
    required: bool = False
    options: list[str] = []
    rules: list[RuleInWords] = []
    value: str | None = None
    """None where it was left as it was."""


class Change(Record):
    field: str
    old: str | None = None
    new: str | None = None
    by_model: bool = False


class SubmitAttempt(Submission):
    changes: list[Change] = []
    """What was corrected because of it."""

    @property
    def is_passed(self) -> bool:
        return self.outcome in ("accepted", "advanced")


class PageReport(Record):
    url: str = ""
    title: str = ""
    button: str = ""
    source: str = ""
    """The form in the source that it was joined with."""
    fields: list[FieldReport] = []
    attempts: list[SubmitAttempt] = []


class RuleCheck(Record):
    page: int
    field: str
    rule: RuleInWords
    value: str | None = None
    result: Enforcement
    reason: str
    screenshot: str | None = None


class NarrationLine(Record):
    text: str
    tone: Tone = "plain"
    screenshot: str | None = None


class Walkthrough(Document):
    walkthrough_id: str = Field(default_factory=lambda: uuid.uuid4().hex)
    url: str
    started_at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    seconds: float = 0
    status: Status = "interrupted"
    reason: str = "it was interrupted"
    entry: str = ""
    source_files: list[str] = []
    pages: list[PageReport] = []
    source_only: list[PageReport] = []
    """Fields that the source has, and that no page showed."""
    checks: list[RuleCheck] = []
    narration: list[NarrationLine] = []
    problems: list[str] = []
    """Exceptions and failed requests on the way."""
    writes: list[Write] = []
    held: list[HeldBack] = []
    notes: list[str] = []
    model: ModelUsage | None = None

    @property
    def exit_status(self) -> int:
        return _EXIT_STATUS[self.status]

    @property
    def headline(self) -> str:
        return f"{self.status.capitalize()}: {self.reason.rstrip('.')}."
