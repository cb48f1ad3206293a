"""What callers send. No field names a file, and an unknown field is refused."""

from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field

from appwalker.records.base import Record, Severity
from appwalker.records.config import BrowserName, WalkConfig
from appwalker.records.finding import Reproduction
from appwalker.records.login import Login
from appwalker.records.scenario import Scenario
from appwalker.records.step import ActionType, Step
from appwalker.records.walk import Outcome, Status

MAX_PAGE = 200
MAX_OFFSET = 10**9

Name = Annotated[str, Field(max_length=255)]
Line = Annotated[str, Field(max_length=2000)]
Url = Annotated[str, Field(min_length=1, max_length=8000)]
Id = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.:-]{0,127}$")]

_STRICT = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True, defer_build=False)


class Submitted(Record):
    model_config = _STRICT


class ThroughAppium(Record):
    appium_url: Url | None = Field(default=None, repr=False)
    """By default a device is reached as its tester is set up to."""
    capabilities: dict[str, Any] = Field(default={}, repr=False)

    def with_appium(self, login: Login | None) -> Login | None:
        """They may hold a device cloud's key, so they travel as a login does."""
        is_given = self.appium_url or self.capabilities
        return (login or Login()).through(self.appium_url, self.capabilities) if is_given else login


class NewWalk(ThroughAppium, WalkConfig):
    """Every field of a walk's `config` may be given here too."""

    model_config = _STRICT

    app_url: Url
    app_name: Name = ""
    project: Name | None = None
    vm_name: Name | None = None
    """The one tester that may do the walk."""
    mode: Literal["mechanical", "ai", "hybrid"] | None = None  # type: ignore[assignment]
    """By default `hybrid`. Where no model is set up, that is mechanical, and `ai` is refused."""
    ai_goal: Line | None = None
    """Another name for `goal`."""
    missions: list[dict[str, Any] | str] = []  # type: ignore[assignment]
    """Mission cards, each an object or YAML text: `goal`, `success`, and `persona`, `hints` or `steps`."""
    expectations: list[dict[str, Any] | str] = []  # type: ignore[assignment]
    """Each an object or YAML text: `that`, `steps` and `then`. They are checked after the exploration."""
    destructive_allowed: bool = False
    destructive_label_allowlist: list[Line] = []
    """Labels, or `re:` and a regex. They count only with `destructive_allowed`."""
    login: Login | None = None
    login_profile: Name | None = None
    """The name of one of the caller's stored logins."""
    baseline: Name | None = None
    """`pinned` for the app's baseline, or a walk's id. The walk replays its findings and gets a `diff`."""
    explorer: Literal["builtin", "outside"] = "builtin"
    """`outside` opens an empty walk for the caller to fill and finish."""


class Paging(Record):
    model_config = ConfigDict(defer_build=False)

    limit: int = Field(default=20, ge=1, le=MAX_PAGE)
    offset: int = Field(default=0, ge=0, le=MAX_OFFSET)


class WalkQuery(Paging):
    app_name: Name | None = None
    project: Name | None = None
    status: Status | None = None


class ScenarioQuery(Paging):
    app_name: Name | None = None
    walk_id: Name | None = None
    severity: Severity | None = None


class NewState(Submitted):
    url: Url
    state_id: Id | None = None
    """Derived from the URL and title where it is left out."""
    screen_id: Id | None = None
    parent_state_id: Id | None = None
    depth: int | None = Field(default=None, ge=0, le=10_000)
    route_template: Line | None = None
    title: Line = ""
    heading: Line = ""
    dialog: Line = ""
    screenshot_base64: str | None = None
    """A PNG or JPEG."""


class NewTransition(Submitted):
    from_state_id: Id
    to_state_id: Id
    action_type: ActionType = "click"
    target_label: Line | None = None
    selector: Line | None = None
    outcome: Outcome | None = None


class NewFinding(Submitted):
    category: str = Field(pattern=r"^[a-z][a-z0-9_]{0,63}$")
    severity: Severity
    message: Line = Field(min_length=1)
    finding_id: Id | None = None
    state_id: Id | None = None
    url: Url | None = None
    """The page. By default the state's, or else the app's."""
    route_template: Line | None = None
    selector: Line | None = None
    target_label: Line | None = None
    details: list[Line] = Field(default=[], max_length=100)
    path: list[Step] = Field(default=[], max_length=1000)
    """By default the transitions that lead to the state."""
    reproduction: Reproduction | None = None


class NewScenario(Scenario):
    model_config = _STRICT


class RunOptions(ThroughAppium, Submitted):
    """What is left out is as in the walk that emitted the scenario."""

    base_url: Url | None = None
    """Another deployment of the app. The walk's permissions do not carry over to it."""
    vm_name: Name | None = None
    login: Login | None = None
    login_profile: Name | None = None
    allow_writes: bool | None = None
    allow_edits: bool | None = None
    clean_up: bool | None = None
    disposable: bool | None = None
    allow_requests: list[Line] | None = None
    allow_destructive: list[Line] | None = None
    allow_origins: list[Url] | None = None
    browser: BrowserName | None = None
    device: str | None = Field(default=None, pattern=r"^[!-~]{1,200}$")
    clear_data: bool | None = None
    time_limit_s: float = Field(default=120, gt=0, le=600)
    mining_verification: Literal["off", "polling"] = "off"
    """With `polling`, the answer waits for a verdict on each step's checkpoint."""
    checkpoint_timeout_s: float = Field(default=600, gt=0, le=3600)
