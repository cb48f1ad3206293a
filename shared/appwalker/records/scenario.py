"""Steps that replay a finding, and how a replay went."""

from typing import Literal

from pydantic import Field

from appwalker.records.base import Document, Record, Severity, WayIn
from appwalker.records.config import BrowserName, InputKind, Viewport
from appwalker.records.step import Step

NAME_ID_DIGITS = 6


class BlockedRequest(Record):
    method: str
    route: str
    """The path, with ids as `{id}`."""


class Scenario(Document):
    scenario_id: str = ""
    name: str = ""
    """Safe as a file name and, after `test_`, as a Python module's."""
    title: str = ""
    app_name: str = ""
    app_url: str = ""
    walk_id: str | None = None
    finding_id: str | None = None
    cause_key: str | None = None
    severity: Severity | None = None
    mission: str | None = None
    """The name of its mission, or the sentence of its expectation. Such a scenario is of no bug."""
    steps: list[Step] = Field(min_length=1)
    important: bool = False
    """A walk with a baseline runs it, and fails if it does."""
    needs_login: bool = False
    got_in_by: WayIn | None = None
    """Its walk got a login by itself, and so does a replay that is given none."""
    login_steps: list[Step] = []
    """How the walk logged in, with `{{username}}`, `{{password}}` and `{{totp}}` for the secrets."""
    blocked_requests: list[BlockedRequest] = []
    """What the walk held back, for exported tests to block as well."""
    viewport: Viewport = Field(default_factory=Viewport)
    locale: str | None = None
    insecure: bool = False
    browser: BrowserName = "chromium"
    input: InputKind | None = None
    needs_look: str | None = None
    """Why a checkpoint's judge has flagged it. Empty once it was looked at."""
    owner: str = "local"
    edited: bool = False
    """A person saved or changed it, so no walk overwrites it."""


class ScenarioResult(Record):
    outcome: Literal["passed", "failed", "blocked"]
    """`blocked`: a step could not be carried out, which is never a pass."""
    step: int | None = None
    """The index of the step that failed or was blocked."""
    reason: str = ""
    new_fault: str | None = None
    """Set where it failed not by its bug, but by a fault that its steps did not show before."""
