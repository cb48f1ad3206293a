"""What the frontier asks a model, and what comes back. A reply names things by number, and holds no code."""

from typing import Literal

from pydantic import Field, FiniteFloat, field_validator

from appwalker.records.base import Record
from appwalker.records.model_usage import ModelUsage

MAX_PICKS = 5
MAX_DEAD_ENDS = 10
MAX_FIELDS = 30
MAX_SEEN = 24

Purpose = Literal["strategy", "values", "vision"]
SeenKind = Literal["button", "link", "icon", "field", "other"]


class Choice(Record):
    number: int
    page: str
    action: str
    leads_to: str | None = None
    near: str | None = None
    """Its row, dialog or section."""


class StrategyQuestion(Record):
    kind: Literal["strategy"] = "strategy"
    visited: list[str] = []
    chosen_before: list[str] = []
    offers: list[Choice]


class Pick(Record):
    offer: int
    reason: str = Field(default="", max_length=160)


class Strategy(Record):
    first: list[Pick] = Field(max_length=MAX_PICKS)
    dead_ends: list[Pick] = Field(default=[], max_length=MAX_DEAD_ENDS)


class FieldBrief(Record):
    number: int
    label: str
    kind: str
    rules: str | None = None
    options: list[str] | None = None
    tried: str | None = None
    complaint: str | None = None


class ValuesQuestion(Record):
    kind: Literal["values"] = "values"
    page: str
    button: str
    complaints: list[str] = []
    fields: list[FieldBrief]
    rejected_before: list[str] = []


class Value(Record):
    field: int
    value: str = Field(max_length=500)

    @field_validator("value", mode="before")
    @classmethod
    def _as_text(cls, value: object) -> object:
        return str(value).lower() if isinstance(value, int | float) else value


class Values(Record):
    values: list[Value] = Field(max_length=MAX_FIELDS)


class VisionQuestion(Record):
    kind: Literal["vision"] = "vision"
    screenshot: str
    """The path below the walk's folder."""


class SeenPoint(Record):
    label: str = Field(max_length=60)
    kind: SeenKind = "other"
    x: FiniteFloat
    y: FiniteFloat


class Sight(Record):
    controls: list[SeenPoint] = Field(max_length=MAX_SEEN)


class HeadStart(Record):
    """A timer, for a machine that has no clock. It ends early once the other question is answered."""

    kind: Literal["head_start"] = "head_start"
    consult: str


Subject = StrategyQuestion | ValuesQuestion | VisionQuestion | HeadStart


class Question(Record):
    about: Subject = Field(discriminator="kind")
    grace_s: float = 0
    """How long the model has, even if the question is withdrawn."""


class Advice(Record):
    strategy: Strategy | None = None
    values: Values | None = None
    sight: Sight | None = None
    lack: Literal["failed", "broken", "withdrawn", "blind", "gone"] | None = None
    """Why there is no reply. `broken` is the worker's own failure.

    After `blind` no image is worth sending, and after `gone` nothing is."""
    usage: ModelUsage | None = None
    """The whole walk's, so far."""
