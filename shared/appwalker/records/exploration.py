"""What the frontier asks of the actuator, and what comes back."""

from typing import Literal

from pydantic import Field

from appwalker.records.base import Record, WayIn
from appwalker.records.evidence import Effect, Evidence
from appwalker.records.finding import Shot
from appwalker.records.flow import FlowKind, FlowOutcome, RecordUse
from appwalker.records.scene import ScreensSeen
from appwalker.records.step import Step
from appwalker.records.submission import Submission
from appwalker.records.surface import Observation
from appwalker.records.walk import EndReason, HeldBack, OwnRecord, Write
from appwalker.text.formatting import one_line

_UNFILLED = "it could not be filled in"

Sequel = Literal["repeat", "revisit", "flow"]
WayBack = Literal["escape", "close", "back", "link", "clear", "address", "router", "reopen"]
"""What spares a load. `address`: a page's plain links are followed with no return to it. `router`: the app's
own is given the address of a page to revisit. `reopen`: a form that was sent is opened for other values."""
Way = list[Step]
"""Steps that lead to a page and change nothing. The first opens an address."""


def way_to(url: str) -> Way:
    return [Step(action_type="open_url", value=url)]


class Action(Record):
    key: str
    """The frontier's name for the control."""
    step: Step
    href: str | None = None
    form: str = ""
    """The key of the form that `fills` fill."""
    fills: list[Step] = []
    """Done first. Where the page rejects them they are corrected, unless `probing`."""
    probing: bool = False
    """The form's values are odd, or missing, on purpose."""
    flow: Literal["open", "send"] | None = None
    """It opens a form or sends one. The visit goes on to that form's end."""
    uses_record: bool = False
    """The record that the flow makes is then sought, opened and edited."""

    @property
    def sends(self) -> bool:
        return bool(self.form) or self.is_flow

    @property
    def is_flow(self) -> bool:
        return self.flow == "send"


class Trial(Record):
    """What one action led to."""

    key: str
    result: Literal["done", "unreachable", "leashed", "skipped"]
    reason: str = ""
    """Set on a trial that is done, too, where the leash held back what followed from it."""
    steps: list[Step] = []
    """From the state onward."""
    actions: int = 0
    look: str = ""
    page: Observation | None = None
    """Left out where the page looks as it did before."""
    screenshot: str | None = None
    text: str = ""
    """The start of what the `page` says."""
    effects: list[Effect] = []
    failed: bool = False
    """A script threw, the page died, or it answered with an error."""
    dead_end: bool = False
    """What is shown now is nothing to explore: an error page, an overlay, another site."""
    stored: bool = False
    """It changed what the browser stores. A step's `wrote` says the same of the server."""
    accepted: bool = False
    """The page had no complaint about the form."""
    submission: Submission | None = None
    sender: Step | None = None
    """The step that was to send a form."""
    filled: list[Step] = []
    """What went into that form: values, and clicks on choices."""
    is_live: bool = False
    """That form has no button, and the page showed or kept what was typed into it."""
    empty_list: str = ""
    """The name of a list in that form that had nothing to choose."""
    uses: list[RecordUse] = []
    """What was then done with the record that it made."""
    is_of_record: bool = False
    """It is one of those uses."""
    is_routed: bool = False
    """The app's own router changed the address, and no document was loaded."""
    ways_back: dict[WayBack, bool] = {}
    """Those that were tried after it, and whether each worked."""
    sequel: Sequel | None = None
    """It goes on from the trial before: the same control again, another screen once data has changed, or
    the next form of a flow."""

    def end_of_sending(self, kind: FlowKind) -> tuple[FlowOutcome, str]:
        sent = self.submission
        if self.result == "leashed" or (sent and sent.outcome == "held"):
            return "leashed", self.reason
        if self.empty_list and not (sent and sent.outcome in ("accepted", "advanced", "unconfirmed")):
            return "blocked", f'"{one_line(self.empty_list, 60)}" has nothing to choose'
        if self.result != "done" or sent is None:
            is_disabled = sent is not None and sent.outcome == "rejected"
            return "blocked", "its button stays disabled" if is_disabled else self.reason or _UNFILLED
        if sent.outcome == "rejected":
            return "refused", one_line(
                sent.complaints[0].text
            ) if sent.complaints else "the app did not take it"
        if sent.outcome == "broke" or (self.failed and sent.outcome != "accepted"):
            return "blocked", "the app failed when it was sent"
        if sent.outcome == "advanced":
            return "blocked", "its next page was not finished"
        is_kept = self.stored or any(step.wrote for step in self.steps[-1:])
        # A list narrows as one types, before Enter. A record that is saved as it was shows no change.
        is_quiet = kind == "find" or (kind == "edit" and sent.outcome == "unconfirmed")
        if sent.outcome == "accepted" or is_kept or is_quiet or self.is_live:
            return "done", ""
        return "blocked", "nothing showed that the app took it"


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
    added: list[OwnRecord] = []
    deleted: list[str] = []
    """The tokens of the walk's records on which it has used a control that deletes."""
    held: list[HeldBack] = []
    notes: list[str] = []
    functions: list[FunctionsRun] = []
    seconds_by_phase: dict[str, float] = {}
    login_steps: list[Step] = []
    logged_in: bool = False
    used_login: bool = False
    got_in_by: WayIn | None = None
    entry_note: str = ""
    """How a walk with no login got in, or why it did not."""
    fatal: Fatal | None = None


class Run(Record):
    """What a replay did in the browser."""

    evidence: dict[int, Evidence] = {}
    """By step index, for each action that was carried out or that met a cover."""
    blocked_at: int | None = None
    blocked_reason: str = ""
    is_refused: bool = False
    """The blocked step's control was there, and was disabled or did not offer its value."""
    screens: ScreensSeen = Field(default_factory=ScreensSeen)
    cleared: dict[int, list[Step]] = {}
    """By step index: what was done first, unasked, to get a banner out of the step's way."""
    steered: dict[int, Step] = {}
    """By step index: each step that a remote control did, with the `presses` of this run."""
    before: dict[int, Shot] = {}
    after: dict[int, Shot] = {}
    """By step index, for watched steps. The mark is left to `marks`."""
    marks: dict[str, Shot] = {}
    """For each selector in the job's `show`: the last page, scrolled to that element."""
    trace: str | None = None
    """The path below the walk's folder."""
    traces: dict[int, str] = {}
    """The same for each step in the job's `trace_until`."""
