"""How one walk is to be done. It holds no secret, and is stored with the walk."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, ConfigDict, Field

from appwalker.records.base import Record
from appwalker.records.expectation import MAX_EXPECTATIONS, MAX_SPEC_CHARS, ExpectationCard
from appwalker.records.mission import MissionCard

MAX_GOAL_CHARACTERS = 2000

BrowserName = Literal["chromium", "firefox"]
InputKind = Literal["touch", "dpad"]


def _as_list(names: object) -> object:
    return [name.strip() for name in names.split(",")] if isinstance(names, str) else names


class Viewport(Record):
    width: int = Field(default=1280, ge=200, le=7680)
    height: int = Field(default=800, ge=200, le=4320)
    mobile: bool = False
    user_agent: str | None = None


class IgnoreRule(Record):
    """Silences the findings that match every field given."""

    model_config = ConfigDict(extra="forbid")

    category: str | None = None
    url: str | None = None
    """A URL pattern for the page."""
    message: str | None = None
    """A part of the message, or `re:` and a regex."""
    selector: str | None = None
    label: str | None = None
    reason: str = ""


class WalkConfig(Record):
    mode: Literal["mechanical", "ai", "hybrid"] = "mechanical"
    goal: str = Field(default="", max_length=MAX_GOAL_CHARACTERS)
    """What the model steers the walk towards."""
    missions: list[MissionCard] = []
    expectations: list[ExpectationCard] = Field(default=[], max_length=MAX_EXPECTATIONS)
    """They are checked once the exploration has ended."""
    expectations_only: bool = False
    """Open the start page, and explore nothing."""
    spec: str = Field(default="", max_length=MAX_SPEC_CHARS)
    """What the app is meant to do, as prose. The model turns it into expectations."""
    model_calls: int = Field(default=200, ge=0, le=10**12)
    """The most calls that the walk makes to its model."""
    model_tokens: int = Field(default=500_000, ge=0, le=10**12)
    """The most tokens that those calls use."""
    fail_on_judgement: bool = False
    """Whether a finding that is a model's judgement counts for `fail_on`."""

    max_states: int = Field(default=200, ge=1)
    max_depth: int = Field(default=6, ge=0)
    max_actions: int | None = Field(default=None, ge=1)
    time_limit_s: float = Field(default=600, gt=0)
    workers: int = Field(default=2, ge=1)
    """The most browser contexts that work on this walk at once."""
    seed: int = 0
    delay_s: float = Field(default=0, ge=0)
    """A pause before each action, in each browser."""

    start_urls: list[str] = []
    """Pages to start from besides the app's URL, those of a sitemap included."""
    allow_origins: list[str] = []
    exclude: list[str] = []

    allow_writes: bool | None = None
    """Left unset, a walk writes on loopback and nowhere else."""
    allow_edits: bool = False
    clean_up: bool = False
    """The walk may delete the records that it made, and does so at its end."""
    disposable: bool = False
    """All of the app's data may be changed or deleted."""
    allow_requests: list[str] = []
    allow_destructive: list[str] = []

    insecure: bool = False
    viewport: Viewport = Field(default_factory=Viewport)
    locale: str | None = None
    fuzz: Literal["off", "valid", "edge"] = "edge"
    experiments: Annotated[list[str], BeforeValidator(_as_list)] = ["all"]
    """Which experiments run: their names, `all` or `none`."""
    accessibility: bool = False
    """Run axe-core on each screen, and report its serious and critical rules."""
    values: dict[str, str] = {}
    """Form values that the user pinned, by a field's label, name or `re:` pattern."""
    ignore: list[IgnoreRule] = []
    fail_on: Literal["blocker", "major", "minor", "never"] = "major"
    min_coverage: float = Field(default=0, ge=0, le=100)
    """The walk is inconclusive where it tried under this percentage of the controls that it saw."""

    mining_verification: Literal["off", "polling"] = "off"
    """With `polling`, each proposed scenario and each replayed step waits for an outside judge's verdict."""
    checkpoint_timeout_s: float = Field(default=600, gt=0, le=7 * 86400)

    browser: BrowserName = "chromium"
    device: str | None = Field(default=None, pattern=r"^[!-~]{1,200}$")
    """A serial or a UDID, where there is more than one."""
    input: InputKind | None = None
    """On a device. Left unset, its usual one."""
    clear_data: bool = False
    """What the app has stored on its device may be cleared, so that each run starts clean."""

    @property
    def may_clear_data(self) -> bool:
        return self.clear_data or self.disposable

    @property
    def expectations_limit_s(self) -> float:
        """How long the expectations may take, on top of the time limit."""
        return self.time_limit_s if self.expectations_only else max(300.0, self.time_limit_s)

    @property
    def clean_up_limit_s(self) -> float:
        """How long the clean-up may take, on top of the time limit."""
        return max(60.0, self.time_limit_s / 2)
