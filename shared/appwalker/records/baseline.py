"""What later walks are held against."""

from datetime import datetime

from appwalker.records.base import Document, WayIn
from appwalker.records.config import WalkConfig
from appwalker.records.diff import Screen
from appwalker.records.finding import Finding
from appwalker.records.scenario import Scenario
from appwalker.records.walk import EndReason, Status

PINNED = "pinned"
"""In place of a walk's id: the baseline that is set for the app."""


class Baseline(Document):
    """As a file for a repository it has no walk id, time, host or screenshot, so that it seldom changes."""

    app_name: str = ""
    walk_id: str | None = None
    set_at: datetime | None = None
    notes: str = ""
    app_url: str
    status: Status = "completed"
    end_reason: EndReason | None
    config: WalkConfig
    may_write: bool = False
    logged_in: bool = False
    login_unproven: bool | None = None
    """See `Walk.login_unproven`."""
    got_in_by: WayIn | None = None
    """See `Walk.got_in_by`."""
    controls_tried: int = 0
    checks: list[str] = []
    """See `Walk.checks`."""
    findings: list[Finding] = []
    screens: list[Screen]
    scenarios: list[Scenario] = []
    """The important ones: each must pass."""
