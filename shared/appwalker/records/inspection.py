"""A call to a user's open browser, and what it shows."""

from typing import Literal

from pydantic import Field

from appwalker.records.base import Record
from appwalker.records.evidence import ConsoleLine, Evidence, PageError, Request
from appwalker.records.job import WalkJob
from appwalker.records.step import Step
from appwalker.records.surface import Control, Observation
from appwalker.records.trace import Recording
from appwalker.records.walk import HeldBack, Write

MAX_STEPS = 50
MAX_COLLECT_MS = 30_000


class FormCall(Record):
    """A call of a walkthrough. With a job it starts afresh, with nothing kept but the login."""

    walkthrough_id: str
    """Each has a browser of its own, beside the one that its user keeps open."""
    logs_in: bool = True
    """False where the form is the login itself."""
    pictures: bool = False
    """One after each step."""
    lingers: bool = False
    """First give the page time for what it does late."""


class BrowserCall(Record):
    owner: str
    wants: Literal["page", "controls", "diagnostics", "close"] = "page"
    job: WalkJob | None = None
    """Open its `app_url`, under its scope and leash."""
    walk_id: str | None = None
    """Go where this walk last was. `job` then only stands in for a walk that the tester has forgotten."""
    steps: list[Step] = Field(default=[], max_length=MAX_STEPS)
    tab_filter: str = ""
    collect_ms: int = Field(default=0, ge=0, le=MAX_COLLECT_MS)
    screenshot: bool = False
    form: FormCall | None = None


class Done(Record):
    """What came of one step."""

    step: Step
    result: Literal["done", "unreachable", "leashed"] = "done"
    reason: str = ""
    evidence: Evidence
    calls: list[Request] = []
    """What the page sent because of it, with the start of each JSON answer."""
    outside: list[str] = []
    stored: bool = False


class Notice(Record):
    """A line that is styled as an error, a success or a message."""

    text: str
    tone: Literal["good", "bad", "plain"]
    is_marked: bool = False
    """A class says so, and not only its colour."""
    is_boxed: bool = False
    """It is marked as a message too: an alert, a flash, a toast."""


class FormView(Record):
    done: list[Done] = []
    page: Observation | None = None
    """None where it hung or crashed."""
    text: str = ""
    values: dict[str, str] = {}
    """What the fields hold now, by selector. A star for each character of a password."""
    notices: list[Notice] = []
    writes: list[Write] = []
    recording: Recording = Field(default_factory=Recording)


class Diagnostics(Record):
    """Since the page was loaded."""

    errors: list[PageError] = []
    console: list[ConsoleLine] = []
    failed_requests: list[Request] = []
    metrics: dict[str, float] = {}


class BrowserView(Record):
    vm_name: str = ""
    is_new: bool = False
    """This call opened the browser."""
    idle_s: float = 0
    """How long it stays open without a call."""
    url: str = ""
    title: str = ""
    status: int | None = None
    tabs: list[str] = []
    walk_id: str | None = None
    """The walk whose page was opened."""
    viewport: tuple[int, int] = (0, 0)
    controls: list[Control] = []
    diagnostics: Diagnostics | None = None
    held: list[HeldBack] = []
    notes: list[str] = []
    screenshot: str | None = None
    """A JPEG, in base64."""
    milliseconds: dict[str, int] = {}
    form: FormView | None = None
