"""What the frontier asks of the actuator, and what comes back."""

from typing import Literal

from appwalker.records.base import Record
from appwalker.records.evidence import Effect, Evidence
from appwalker.records.finding import Shot
from appwalker.records.step import Step
from appwalker.records.surface import Observation
from appwalker.records.walk import EndReason, HeldBack, Write


class Action(Record):
    key: str
    """The frontier's name for the control."""
    step: Step
    fill: Literal["none", "valid", "edge"] = "none"
    """Whether the control's form is filled first."""
    edge: int = 0
    """Which of the form's sets of edge values."""


class Trial(Record):
    """What one action led to."""

    key: str
    result: Literal["done", "unreachable", "leashed", "skipped"]
    reason: str = ""
    steps: list[Step] = []
    """From the state onward."""
    actions: int = 0
    look: str = ""
    page: Observation | None = None
    """Left out where the page looks as it did before."""
    screenshot: str | None = None
    effects: list[Effect] = []
    failed: bool = False
    """A script threw, the page died, or it answered with an error."""
    dead_end: bool = False
    """What is shown now is nothing to explore: an error page, an overlay, another site."""
    changed_data: bool = False
    """On the server or in the browser."""
    accepted: bool = False
    """The page had no complaint about the form."""
    revisit: bool = False
    """A look at another screen after the trial before it changed data."""


class Fatal(Record):
    reason: EndReason
    message: str


class FunctionsRun(Record):
    """Functions of one script, by the offset at which each starts."""

    url: str
    known: list[int] = []
    run: list[int] = []


class Tally(Record):
    """What any job in a browser adds to the walk's record."""

    writes: list[Write] = []
    held: list[HeldBack] = []
    notes: list[str] = []
    functions: list[FunctionsRun] = []
    seconds_by_phase: dict[str, float] = {}
    login_steps: list[Step] = []
    logged_in: bool = False
    fatal: Fatal | None = None


class Run(Record):
    """What a replay did in the browser."""

    evidence: dict[int, Evidence] = {}
    """By step index, for each action that was carried out or that met a cover."""
    blocked_at: int | None = None
    blocked_reason: str = ""
    before: dict[int, Shot] = {}
    after: dict[int, Shot] = {}
    """By step index, for watched steps. The mark is left to `marks`."""
    marks: dict[str, Shot] = {}
    """For each selector in the job's `show`: the last page, scrolled to that element."""
