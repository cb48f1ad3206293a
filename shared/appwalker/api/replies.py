"""What the gateway answers."""

from datetime import datetime

from appwalker.records.base import Record
from appwalker.records.config import WalkConfig
from appwalker.records.finding import Finding
from appwalker.records.scenario import Scenario, ScenarioResult
from appwalker.records.walk import EndReason, Fate, Outcome, State, Status, Totals, Transition, Walk


class Problem(Record):
    detail: str
    field: str | None = None
    """The argument at fault."""


class ShownConfig(WalkConfig):
    destructive_allowed: bool = False


class ShownWalk(Walk):
    config: ShownConfig
    dashboard_url: str
    report_url: str


class ListedWalk(Record):
    walk_id: str
    app_name: str
    project: str | None
    owner: str
    app_url: str
    vm_name: str | None
    status: Status
    end_reason: EndReason | None
    error: str | None
    started_at: datetime
    finished_at: datetime | None
    totals: Totals


class Page(Record):
    count: int
    """On this page."""
    total: int
    next_offset: int | None


class WalkPage(Page):
    walks: list[ListedWalk]


class ScenarioPage(Page):
    scenarios: list[Scenario]


class StatePage(Page):
    states: list[State]


class TransitionPage(Page):
    transitions: list[Transition]


class FindingPage(Page):
    findings: list[Finding]


class Stopped(Record):
    walk_id: str
    status: Status
    cancel_requested: bool
    """False for a walk that had already ended."""
    finished_at: datetime | None
    """None while the report is still being written."""


class StateControl(Record):
    label: str
    selector: str
    fate: Fate
    reason: str = ""
    outcome: Outcome | None = None
    to_state_id: str | None = None


class ShownState(State):
    control_fates: list[StateControl]
    """A control that many screens share is listed where the walk dealt with it."""


class ScenarioRun(ScenarioResult):
    scenario_id: str


class Tester(Record):
    vm_name: str
    browser_version: str | None
    capacity: int
    busy: int
    seen_at: datetime
    drives: list[str] = ["chromium"]


class TesterList(Record):
    testers: list[Tester]
    count: int
