"""The walk record: `walk.json`."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from appwalker.records.app_map import AppMap
from appwalker.records.base import Document, Record, WayIn
from appwalker.records.config import WalkConfig
from appwalker.records.diff import Diff, Recheck
from appwalker.records.expectation import ExpectationResult
from appwalker.records.experiment import ExperimentRun
from appwalker.records.finding import Finding, Unproven
from appwalker.records.flow import Flow
from appwalker.records.mission import MissionResult
from appwalker.records.step import ActionType, Step

Status = Literal["running", "completed", "stopped", "error"]
EndReason = Literal[
    "exhausted", "max_states", "max_depth", "max_actions", "time_limit", "stopped",
    "unreachable", "login_failed", "login_lost", "no_browser", "internal_error",
]  # fmt: skip
Outcome = Literal["same_screen", "new_screen", "modal", "error", "no_effect"]
Fate = Literal["tried", "sampled_out", "leashed", "unreachable", "over_budget"]
BROWSERS_FAILED = "every browser that tried it failed"
"""Starts the reason of a control that was given up."""


class State(Record):
    state_id: str
    screen_id: str
    parent_state_id: str | None = None
    depth: int
    url: str
    route_template: str
    title: str = ""
    heading: str = ""
    dialog: str = ""
    controls: list[str] = []
    """The names of its own controls: not those of menus that pages share, nor of repeated rows."""
    screenshot: str | None = None
    """The path below the walk's folder."""


class Transition(Record):
    from_state_id: str
    to_state_id: str
    action_type: ActionType
    target_label: str | None = None
    selector: str | None = None
    outcome: Outcome


class Write(Record):
    """Requests that may have changed data, counted by method, URL and control."""

    method: str
    url: str
    status: int | None = None
    target_label: str | None = None
    count: int = 1
    maybe_repeated: bool = False
    """The work was done again after its worker was lost."""


class HeldBack(Record):
    """Something that the leash did not let happen."""

    kind: Literal["control", "request", "dialog"]
    what: str
    """A control's label, a request's method and URL, or a dialog's question."""
    url: str
    """The page."""
    reason: str
    flag: str | None = None
    """What would allow it, ready for a shell. None where nothing does."""
    target_label: str | None = None
    """The control that caused the request."""


class OwnRecord(Record):
    """A record that the walk added, as far as it can tell."""

    name: str
    """The first text with a made-up word that it typed into the form, or else the first text."""
    token: str = ""
    """The made-up word in it, by which it can be searched for."""
    target_label: str | None = None
    """The control that added it."""
    url: str
    """The page of that control."""
    shown_at: str = ""
    """The page that followed."""
    confirmed: bool = False
    """Something showed that the record was made. Otherwise the walk may have added it."""
    count: int = 1
    reason: str = ""
    """Why `--clean-up` left it."""


class ControlFate(Record):
    label: str
    selector: str
    route_template: str
    state_id: str
    fate: Fate
    reason: str = ""


class RouteCoverage(Record):
    route_template: str
    url: str
    visited: bool
    """False for a route that a link named and the walk did not open."""


class ScriptCoverage(Record):
    url: str
    functions: int
    functions_run: int


class Coverage(Record):
    controls: dict[Fate, int] = {}
    untried: list[ControlFate] = []
    routes: list[RouteCoverage] = []
    scripts: list[ScriptCoverage] = []
    held_back: list[HeldBack] = []
    unproven: list[Unproven] = []
    dropped_candidates: int = 0
    """Seen once, and in neither replay."""
    ignored_findings: int = 0
    excused: dict[str, int] = {}
    """By rule, how many different sightings of exploration it dropped or lowered to info."""
    unused_excludes: list[str] = []
    """Patterns that matched no link or request."""
    notes: list[str] = []
    """Limits that were hit, and anything else that narrowed the walk."""


class SeverityCounts(Record):
    blocker: int = 0
    major: int = 0
    minor: int = 0
    info: int = 0


class Totals(Record):
    states: int = 0
    transitions: int = 0
    actions: int = 0
    """Inputs made while exploring. Replayed steps are not counted."""
    scenarios_emitted: int = 0
    findings_by_severity: SeverityCounts = Field(default_factory=SeverityCounts)
    """Dismissed findings are not counted."""
    findings_new: int = 0
    """Those that no earlier walk of the app has seen."""
    findings_repeated: int = 0
    regressions: int = 0
    findings_dismissed: int = 0
    pending_checkpoints: int = 0
    """While it runs: how many of its scenarios wait for a verdict."""


class Walk(Document):
    walk_id: str
    app_name: str
    project: str | None = None
    owner: str = "local"
    app_url: str
    vm_name: str | None = None
    status: Status
    end_reason: EndReason | None = None
    error: str | None = None
    """One line that names the cause, where the status is `error`."""
    config: WalkConfig
    may_write: bool = False
    logged_in: bool = False
    """Something showed that the login took."""
    login_unproven: bool | None = None
    """True where the app looked the same without its login. None with no login, and in earlier releases."""
    got_in_by: WayIn | None = None
    """Set where it was given no login, and got one by itself."""
    login_profile: str | None = None
    """The name under which a fleet keeps its login."""
    login_steps: list[Step] = []
    started_at: datetime
    finished_at: datetime | None = None
    totals: Totals = Field(default_factory=Totals)
    coverage: Coverage = Field(default_factory=Coverage)
    states: list[State] = []
    transitions: list[Transition] = []
    findings: list[Finding] = []
    flows: list[Flow] = []
    """Empty for an app with no forms, and in a walk from before they were recorded."""
    experiments: list[ExperimentRun] = []
    missions: list[MissionResult] = []
    expectations: list[ExpectationResult] = []
    map: AppMap | None = None
    """None while it runs, and in a walk from before maps were recorded."""
    checks: list[str] = []
    """The checks and experiments that it had. Empty in a walk from before they were recorded."""
    about_checks: dict[str, str] = {}
    """What each check that has a finding looks for."""
    checks_off: list[str] = []
    rechecks: list[Recheck] = []
    diff: Diff | None = None
    """Set where the walk was started with a baseline."""
    scenario_ids: list[str] = []
    writes: list[Write] = []
    left_behind: list[OwnRecord] = []
    cleaned_up: int = 0
    """How many of its own records `--clean-up` removed."""
    testers: dict[str, int] = {}
    """How many expansions each tester did."""
    seconds_by_phase: dict[str, float] = {}
    """Browser time, summed over all browsers."""
    ai_state: dict[str, Any] | None = None

    @property
    def had_login(self) -> bool:
        return self.logged_in or bool(self.login_unproven)
