"""A mission card, and how the mission went."""

from typing import Literal

from pydantic import Field

from appwalker.records.base import Record
from appwalker.records.step import Step

MAX_MISSION_STEPS = 200

ConditionKind = Literal["url", "text", "no_text", "selector", "request", "no_error"]


class Condition(Record):
    """What holds once a mission is finished. The harness checks it, as a scenario's `assert_KIND` step."""

    kind: ConditionKind
    value: str = ""


class Budget(Record):
    steps: int = Field(default=20, ge=1, le=MAX_MISSION_STEPS)
    """How many actions a model may choose, whether or not they can be carried out."""
    time_s: float | None = Field(default=None, gt=0)


class MissionCard(Record):
    name: str
    goal: str = ""
    persona: str = ""
    hints: list[str] = []
    budget: Budget = Field(default_factory=Budget)
    success: list[Condition] = []
    """All must hold at once."""
    start: str = ""
    """A path or a URL of the app. Empty for the walk's own URL."""
    steps: list[Step] = Field(default=[], max_length=MAX_MISSION_STEPS)
    """Carried out as they stand, with no model."""

    @property
    def needs_model(self) -> bool:
        return not self.steps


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
    model_calls: int = 0
    duration_s: float = 0
    screenshot: str | None = None
    """The last page, as a path below the walk's folder."""
    scenario_id: str | None = None
