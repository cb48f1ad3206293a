"""What a model did in a walk: the content of `Walk.ai_state`."""

from typing import Literal

from pydantic import Field, ValidationError

from appwalker.records.base import Point, Record
from appwalker.records.guidance import SeenKind
from appwalker.records.model_usage import ModelUsage
from appwalker.records.walk import Walk

DEAD_END = "the model marked it as a dead end"
"""Starts the reason of such a control in the coverage."""


class Decision(Record):
    page: str
    action: str
    reason: str = ""
    effect: Literal["moved_up", "revived", "moved_down", "left_out", "too_late"]
    """`revived`: the rules had sampled it out. `too_late`: a browser had taken it already."""


class WrittenValues(Record):
    page: str
    button: str
    round: int
    complaints: list[str] = []
    values: dict[str, str] = {}
    """By the field's label."""
    accepted: bool | None = None
    """None until they are sent."""


class SeenControl(Record):
    page: str
    label: str
    kind: SeenKind
    point: Point
    """From the page's top left corner."""
    selector: str | None = None
    """Of the nameless control that it names. None for one that only the screenshot shows."""


class Refused(Record):
    page: str
    action: str
    reason: str


class AiState(Record):
    mode: Literal["ai", "hybrid"]
    goal: str = ""
    decisions: list[Decision] = []
    dead_ends: list[Decision] = []
    values: list[WrittenValues] = []
    controls_seen: list[SeenControl] = []
    refused: list[Refused] = []
    """What the model proposed or named, and the leash held back."""
    notes: list[str] = []
    """Where the walk went on without the model. The coverage has them too."""
    usage: ModelUsage = Field(default_factory=ModelUsage)

    @classmethod
    def of(cls, walk: Walk) -> "AiState | None":
        """None too where another program has put something else there."""
        try:
            return cls.model_validate(walk.ai_state) if walk.ai_state else None
        except ValidationError:
            return None
