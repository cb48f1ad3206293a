"""A walk held against a baseline."""

from typing import Any, Literal

from appwalker.records.base import Document, Record
from appwalker.records.finding import Finding, Standing
from appwalker.records.scenario import ScenarioResult

Signal = Literal["pass", "fail", "inconclusive"]


class Recheck(ScenarioResult):
    """How the replay of a baseline's finding, or of an important scenario, went."""

    cause_key: str | None = None
    """The finding's. None for a scenario."""
    scenario_id: str = ""
    title: str = ""
    standing: Standing = "open"
    times_back: int = 0
    """Both are the finding's."""


class DiffFinding(Finding):
    note: str = ""
    """Why it is in its list, where that is not plain."""


class Screen(Record):
    """What a comparison knows of a screen."""

    screen_id: str
    route_template: str
    name: str = ""
    title: str = ""
    dialog: str = ""
    parent_id: str | None = None
    """The screen from which it was first reached."""
    state_ids: list[str] = []
    controls: list[str] = []
    screenshot: str | None = None


class ScreenChange(Screen):
    """The screen as the new walk saw it."""

    before: Screen
    changes: list[str]


class Difference(Record):
    setting: str
    base: Any
    new: Any


class Diff(Document):
    app_name: str
    base_walk_id: str | None = None
    """None for a baseline file."""
    new_walk_id: str | None = None
    signal: Signal
    reasons: list[str] = []
    """Why the signal is not `pass`."""
    notes: list[str] = []
    """What a reviewer should know, and that does not change the signal."""
    findings_new: list[DiffFinding] = []
    findings_persistent: list[DiffFinding] = []
    findings_resolved: list[DiffFinding] = []
    findings_not_rechecked: list[DiffFinding] = []
    findings_dismissed: list[DiffFinding] = []
    """Still there, but dismissed by a verdict."""
    findings_of_new_checks: list[DiffFinding] = []
    """Of a check or an experiment that the baseline's walk lacked. They fail no gate."""
    states_added: list[Screen] = []
    states_removed: list[Screen] = []
    states_changed: list[ScreenChange] = []
    states_not_reached: list[Screen] = []
    """The baseline's screens that the new walk ended too soon to look for."""
    scenarios: list[Recheck] = []
    """The important ones."""
    config_differences: list[Difference] = []
