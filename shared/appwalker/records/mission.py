"""A mission card, and how the mission went."""

import operator
import re
from typing import Annotated, Literal, Self

from pydantic import Field, ValidationError, model_validator

from appwalker.records.app_map import KnownFlow
from appwalker.records.base import Record
from appwalker.records.page_condition import PageCondition
from appwalker.records.step import Step

MAX_MISSION_STEPS = 200
MAX_HINTS = 50
MAX_TEXT_CHARS = 4000

REQUEST = r"(?:([A-Za-z]+) +)?(?=\S*[/*])(\S+)(?: +([1-5](?:\d\d|xx)))?"
"""A request condition's method, address and status."""

_Text = Annotated[str, Field(max_length=MAX_TEXT_CHARS)]
ConditionKind = Literal["url", "text", "no_text", "selector", "request", "no_error", "that"]


class Condition(Record):
    """What holds once a mission is finished. The harness checks it, as a scenario's `assert_KIND` step."""

    kind: ConditionKind
    value: _Text = ""

    @model_validator(mode="after")
    def _can_be_checked(self) -> Self:
        if lack := condition_problem(self.kind, self.value):
            raise ValueError(f"`{self.kind}` needs {lack}")
        return self


def condition_problem(kind: str, value: str) -> str | None:
    """What the condition needs and lacks."""
    if kind != "no_error" and not value.strip():
        return "a value"
    if kind == "request" and not re.fullmatch(REQUEST, value):
        return "a path, with or without a method and a status, such as POST /orders 201"
    if kind == "that":
        try:
            PageCondition.model_validate_json(value)
        except ValidationError:
            return 'a condition as JSON, such as {"subject": "present", "name": "Saved"}'
    if kind == "url" and value.startswith("re:"):
        try:
            re.compile(value.removeprefix("re:"))
        except (re.error, RecursionError, OverflowError) as error:
            return f"a regular expression that compiles: {error}"
    return None


class Budget(Record):
    steps: int = Field(default=20, ge=1, le=MAX_MISSION_STEPS)
    """How many actions a model may choose, whether or not they can be carried out."""
    time_s: float | None = Field(default=None, gt=0)


class MissionCard(Record):
    name: _Text = Field(min_length=1)
    goal: _Text = ""
    persona: _Text = ""
    hints: list[_Text] = Field(default=[], max_length=MAX_HINTS)
    budget: Budget = Field(default_factory=Budget)
    success: list[Condition] = Field(default=[], max_length=MAX_MISSION_STEPS)
    """All must hold at once."""
    start: _Text = ""
    """A path or a URL of the app. Empty for the walk's own URL."""
    steps: list[Step] = Field(default=[], max_length=MAX_MISSION_STEPS)
    """Carried out as they stand, with no model."""
    flows: dict[str, KnownFlow] = Field(default={}, exclude_if=operator.not_)
    """Those that its steps reuse, by the name that they give."""
    as_guest: bool = Field(default=False, exclude_if=operator.not_)
    """It begins with no login."""

    @property
    def needs_model(self) -> bool:
        return not self.steps

    @model_validator(mode="after")
    def _can_be_finished(self) -> Self:
        if not self.success:
            raise ValueError("it has no success condition. Add one, such as `success: {text: Thank you}`")
        if not (self.steps or self.goal.strip()):
            raise ValueError("it needs a `goal` for a model to follow, or `steps`")
        if not self.steps and all(one.kind == "no_error" for one in self.success):
            raise ValueError("`no_error` alone cannot tell that a goal was reached. Add another condition")
        return self


class ConditionResult(Record):
    condition: str
    """In words."""
    holds: bool
    held_at_start: bool = False


class Turn(Record):
    """One action that was asked for, and what came of it."""

    action: str
    outcome: str
    done: bool = True


MissionEnd = Literal[
    "success", "held_at_start", "unmet", "blocked", "gave_up", "loop", "out_of_steps", "out_of_time",
    "model_failed", "called_off", "error",
]  # fmt: skip


class MissionResult(Record):
    name: str
    goal: str = ""
    outcome: Literal["finished", "failed", "not_run"]
    """`not_run`: the model, the browser or the walk's time gave out, which says nothing about the app."""
    end: MissionEnd | None = None
    reason: str = ""
    by_model: bool = False
    """A model chose the steps."""
    steps: list[str] = []
    """The path in words."""
    path: list[Step] = []
    """What was done, and after it the success conditions as assertions where the mission is finished."""
    turns: list[Turn] = []
    """All that was asked for, with what was refused."""
    conditions: list[ConditionResult] = []
    logged_out: bool = False
    """It began with no login, since it logs in by itself."""
    model_calls: int = 0
    duration_s: float = 0
    screenshot: str | None = None
    """The last page, as a path below the walk's folder."""
    scenario_id: str | None = None
    url: str = ""
    """Of the last page."""
    failed: Step | None = None
    """The assertion that did not hold after `path`."""
    seen: str = ""
    """What the page showed for that assertion, or for those that held."""
    nearest: list[str] = []
    """Where it failed: names on the last page, the closest to what was asked for first."""
    page_text: str = ""
    """Where it failed: what the last page said, first what was new, without its controls' names."""
