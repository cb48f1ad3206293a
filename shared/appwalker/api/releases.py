"""Requests and replies about baselines, diffs, verdicts and tickets."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from appwalker.api.replies import Page, ScenarioRun
from appwalker.api.requests import Line, Name, Paging, RunOptions, Submitted
from appwalker.records.base import Record, Severity
from appwalker.records.finding import Standing
from appwalker.records.history import Precision, TrackedFinding, Verdict
from appwalker.records.scenario import ScenarioResult
from appwalker.releases.tickets import Filed, Ticket, Tracker

FailOn = Literal["blocker", "major", "minor", "never"]


class NewBaseline(Submitted):
    walk_id: Name
    app_name: Name | None = None
    """By default the walk's."""
    notes: Line = ""
    important_scenario_ids: list[Name] = Field(default=[], max_length=200)
    """Scenarios that each walk with this baseline must pass."""


class ListedBaseline(Record):
    app_name: str
    app_url: str
    walk_id: str | None
    set_at: datetime | None
    notes: str
    findings: int
    screens: int
    scenarios: int


class BaselineList(Record):
    baselines: list[ListedBaseline]


class DiffQuery(Record):
    new_walk_id: Name
    base_walk_id: Name | None = None
    """`pinned` for the app's baseline. By default what the walk was started with, or else that."""
    fail_on: FailOn | None = None


class TrackedQuery(Paging):
    app_name: Name | None = None
    severity: Severity | None = None
    status: Literal["open", "fixed", "gone"] | None = None
    standing: Standing | None = None
    verdict: Verdict | Literal["none"] | None = None


class TrackedPage(Page):
    findings: list[TrackedFinding]


class Where(Record):
    """Needed only where several apps have a finding of that id."""

    app_name: Name | None = None
    walk_id: Name | None = None
    """Any walk of the app. With it an admin reaches another user's findings."""


class NewFindingVerdict(Submitted, Where):
    verdict: Verdict | None
    """null takes a verdict back."""
    note: Line = ""


class Verification(RunOptions, Where):
    pass


class Verified(ScenarioResult):
    finding_id: str
    status: Literal["resolved", "persistent", "not_rechecked"]
    elsewhere: bool = False
    """It was replayed at another address than its walk's, so its history is unchanged."""


class AppRun(RunOptions):
    app_name: Name


class TitledRun(ScenarioRun):
    title: str
    important: bool


class AppRuns(Record):
    app_name: str
    passed: int
    failed: int
    blocked: int
    runs: list[TitledRun]


class CheckList(Record):
    apps: dict[str, list[Precision]]


class CheckSwitch(Submitted):
    app_name: Name
    enabled: bool


class DigestRequest(Submitted):
    app_name: Name | None = None
    peek: bool = False
    """Leave the findings new for the next digest."""
    send: bool = False
    """Post it to the server's APPWALKER_DIGEST_WEBHOOK. For admins."""


class TicketRequest(Submitted):
    walk_id: Name
    tracker: Tracker = "github"
    finding_ids: list[Name] = Field(default=[], max_length=1000)
    """By default all from `min_severity` up that are not dismissed."""
    min_severity: Severity = "minor"
    project: Name | None = None
    """Jira's project key, or Linear's team id."""


class TicketList(Record):
    tickets: list[Ticket]


class FilingRequest(Submitted):
    walk_id: Name
    finding_ids: list[Name] = Field(default=[], max_length=1000)


class FiledList(Record):
    filed: list[Filed]
