"""What happened in the browser because of one action. Facts only: diagnostics judges them."""

import re
from typing import Literal, get_args
from urllib.parse import urldefrag

from pydantic import Field

from appwalker.records.audit import Audit, Violation
from appwalker.records.base import Record
from appwalker.records.page_condition import Reading
from appwalker.records.source import SourcePlace
from appwalker.records.step import Step
from appwalker.records.submission import SubmitOutcome
from appwalker.records.surface import Control, Observation
from appwalker.records.walk import HeldBack
from appwalker.text.words import spelled

Source = Literal["page", "frame", "worker", "popup"]
Effect = Literal[
    "navigation", "request", "dom", "value", "focus", "scroll", "storage", "canvas", "dialog", "popup",
    "download", "file_chooser", "clipboard", "print", "external", "validation", "media", "socket",
]  # fmt: skip


RequestKind = Literal[
    "document", "stylesheet", "image", "media", "font", "script", "texttrack", "xhr", "fetch", "eventsource",
    "websocket", "manifest", "prefetch", "preflight", "ping", "report", "other",
]  # fmt: skip
Failure = Literal[
    "called_off", "unreachable", "certificate", "authentication", "redirect_loop", "bad_redirect", "other"
]  # fmt: skip
Handler = Literal["none", "page", "plain", "reactive"]
"""What could act on a click. `page`: only a listener for the whole page, which may not know the control.
`reactive`: one that a framework calls, which draws nothing where the state stays as it was."""
Moved = Literal["choice", "fields", "sibling"]
"""`choice`: a sibling took the control's styling from it. `fields`: its form was filled in.
`sibling`: one responded, and left the control as it was."""
RecordStage = Literal[
    "listed", "opened", "form", "edited", "relisted", "to_delete", "deleted", "deleted_and_loaded"
]  # fmt: skip
"""A page on which a flow has met the record that it made: in a list, on its own page, in its edit form,
after the edit, in the list after that, and in the list before and after it was deleted."""
_CALLS = ("document", "xhr", "fetch", "script", "websocket", "eventsource")


def kind_named(name: str) -> RequestKind:
    return next((kind for kind in get_args(RequestKind) if kind == name.lower()), "other")


def _handler_for(listener: str) -> Handler:
    return "none" if listener == "none" else "plain"


class Statement(Record):
    """The code at a place in a script, without the data that a template may have put there."""

    digest: str
    """Also of the statements that gave its variables their values."""
    repeat: int = 0
    """How many like it stand before it in its script."""
    names: list[str] = []
    """Its variables and properties."""
    sets: str | None = None
    """The variable that it gives a value."""


class StackFrame(Record):
    url: str
    function: str = ""
    line: int = 0
    column: int = 0
    """Lines and columns count from 1."""
    is_absolute: bool = False
    """For a place in a source file: its `url` is a path from the disk's root, less the first slash."""
    statement: Statement | None = None
    """For the innermost frames of the app's scripts, while their document is there."""

    @property
    def is_handler(self) -> bool:
        """Whether it is named as a handler in an attribute is, such as `onclick`."""
        return bool(re.fullmatch(r"(?:\w*Element\.)?on[a-z]+", self.function))


class PageError(Record):
    kind: Literal["exception", "rejection"]
    message: str
    stack: list[StackFrame] = []
    source: Source = "page"
    document_url: str = ""
    """The page, frame or worker that it happened in."""


class Request(Record):
    method: str
    url: str
    """As first asked for."""
    resource_type: str
    """The browser's own name for its kind, such as `XHR`. Decisions go by `kind`."""
    kind: RequestKind = Field(default_factory=lambda known: kind_named(known.get("resource_type", "")))
    redirects: list[str] = []
    """The URLs that it was sent on to, in order."""
    status: int | None = None
    error: str | None = None
    """The browser's own words for a failure, to show. Decisions go by `failure`."""
    failure: Failure | None = None
    blocked_reason: str | None = None
    """Why the browser refused it: `csp`, `mixed-content`, `cors: ...`."""
    mime_type: str = ""
    body: str | None = None
    """The start of the answer: for the app's XHR and fetch calls that failed or look like GraphQL."""
    sent_body: str | None = None
    """The start of what it sent, with no secret: for a request to the app that failed."""
    stack: list[StackFrame] = []
    """Of the call that made it, for a fetch or XHR call that failed."""
    operation: str | None = None
    """Set for a GraphQL request: its operation's name, or "" where it has none."""
    source: Source = "page"
    document_url: str = ""
    is_page: bool = False
    """The top-level document of the tab or of a popup."""
    cancelled: bool = False
    pending: bool = False
    """Still unanswered when the wait ended."""
    download: bool = False
    prefetch: bool = False
    ambient: bool = False
    """The page sent it by itself, as a poll."""
    held: bool = False
    """The leash blocked it."""
    injected: bool = False
    """A `fail_requests` step made it fail in the browser."""
    is_write: bool = False
    caller: str = ""
    """For a fetch or XHR call: a hash of the stack that made it."""
    follows: str = ""
    """The URL of the action's last call that had been answered with an error when this call was made."""

    @property
    def is_telemetry(self) -> bool:
        pattern = rf"(?i){spelled('telemetry_name')}|/{spelled('telemetry_path')}/?(\?|$)"
        return self.kind == "ping" or (self.method == "POST" and bool(re.search(pattern, self.url)))

    @property
    def is_call(self) -> bool:
        """Whether it shows that the page set out to do something."""
        return not (self.ambient or self.prefetch or self.is_telemetry) and (
            self.kind in _CALLS or self.is_write
        )


class ConsoleLine(Record):
    level: Literal["error", "warning"]
    text: str
    channel: str = "console"
    """`console` for the page's own calls, else the browser's log source: network, security, ..."""
    url: str = ""
    stack: list[StackFrame] = []
    source: Source = "page"
    document_url: str = ""
    socket: Request | None = None
    """The WebSocket whose failure the browser logs here. A worker's may show nowhere else."""


class Reach(Record):
    """How the pointer met the control."""

    covered_by: str | None = None
    """The selector of what lay on all of it. The step was then not carried out."""
    cover_text: str = ""
    cover_is_overlay: bool = False
    """The cover is something that a user dismisses: a dialog, its backdrop, a banner, an open menu."""
    cover_is_meant: bool = False
    """The page is built so: the cover takes the click in its place, or shows that it is not on offer."""
    listener: Literal["own", "delegated", "none", "unknown"] = "none"
    """Who hears a click, a framework's root included. Messages go by it, and decisions by `handler`."""
    handler: Handler = Field(default_factory=lambda known: _handler_for(known.get("listener", "none")))
    is_plain_link: bool = False
    """Its markup asks for nothing but its address, and no handler of its own hears the click."""
    invites: Literal["click", "drag", "hover", "nothing"] = "click"
    """What its cursor and markup ask a person to do with it."""
    styling: str = ""
    """A hash of its classes and inline style, which is all that marks many a chosen tab."""
    takes_no_focus: bool = False
    """With a remote control: no arrow key brings the focus to it. The step was then not carried out."""
    focus_trap: list[str] = []
    """With a remote control: the names of it and of the few others from which no arrow key leads back."""


class SecondTry(Record):
    """What came of moving the state that an idle control could act on, and clicking it again."""

    responded: bool = False
    went_away: bool = False
    """A sibling took it off the page and stayed, as a crumb does to those after it."""
    moved: Moved | None = None
    """The best reason to think that it then had something to do."""
    steps: list[Step] = []
    """Those that gave that reason."""


class SourceMap(Record):
    script_url: str
    key: str
    """Where the archive holds the map's JSON."""


class ControlCode(Record):
    """What a framework knows of the code behind a control."""

    component: str = ""
    frames: list[StackFrame] = []
    """Its handlers and the places that render it, the most telling first. Some may be a library's."""
    stated: SourcePlace | None = None
    """The framework's own word, for where no frame can be mapped."""


class AppFault(Record):
    """A crash or a hang of a device's app, as its log tells it."""

    summary: str
    is_hang: bool = False
    place: str = ""
    """The innermost frame."""
    log: list[str] = []


class OwnRow(Record):
    """A row or a card that shows the run's unique word."""

    path: str = ""
    """Its selector, by tags and positions alone."""
    cells: list[str] = []
    """A table's, one for each column. A card's lines of text."""
    columns: list[str] = []
    others: list[list[str]] = []
    """The cells of the first rows beside it."""
    in_collection: bool = False
    in_dialog: bool = False


class Download(Record):
    name: str
    text: str | None = None
    """None where it is no text, is too long, or could not be read."""


class PageContent(Record):
    unique: str
    """What `{{unique}}` stood for in this run."""
    values: dict[str, str] = {}
    """What the fields hold now, by selector. A star for each character of a password."""
    download: Download | None = None
    """The file that an experiment's step has made the browser download."""
    notices: list[str] = []
    """The lines that are styled as an error, a success or a message."""
    own_rows: list[OwnRow] = []


class Evidence(Record):
    steps: list[Step]
    """From a clean browser up to the action, which is last."""
    trail: list[Step] = []
    """All that this browser did since it was clean, where that is more than `steps`."""
    state_id: str | None = None
    """The state that the action was tried in."""
    control: Control | None = None
    reach: Reach | None = None
    second_try: SecondTry | None = None
    url_before: str = ""
    url: str = ""
    title: str = ""
    look: str = ""
    """The `look_of` the page afterwards. The frontier knows which state that is."""
    new_document: bool = False
    status: int | None = None
    """The HTTP status of the document that is shown afterwards."""
    logged_in: bool = False
    probing: bool = False
    """Form values were odd on purpose."""
    submission: SubmitOutcome | None = None
    """In a walk, what came of the form that the action sent. None where it sent none."""
    speculative: bool = False
    """A mission guessed this address, or made a click that may have had nothing to do."""

    errors: list[PageError] = []
    console: list[ConsoleLine] = []
    requests: list[Request] = []
    earlier_failures: list[Request] = []
    """Requests of the same document that failed or were held before this action."""
    earlier_errors: list[PageError] = []
    """The first few that the same document threw before this action, in one in which a script failed."""
    source_maps: list[SourceMap] = []
    control_code: ControlCode | None = None
    """In a proof."""
    server_output: list[str] = []
    """In a proof: what an app that App Walker has started printed meanwhile."""
    effects: list[Effect] = []
    """What the action changed, leaving out hover, ripples, focus styles and what changes by itself."""
    appeared: list[str] = []
    """Text that the action put on the page or in a native dialog, even if it went again."""
    complaints: list[str] = []
    """Validation and error messages that the page shows afterwards."""
    held: list[HeldBack] = []
    hung: bool = False
    """The page's script did not yield until it was terminated. `hang_stack` says where it was."""
    hang_stack: list[StackFrame] = []
    crashed: bool = False
    fault: AppFault | None = None
    has_quit: bool = False
    """The app has left a device on its home screen, and no log says why."""
    waited_s: float = 0
    """How long the page was given. A replay waits longer than exploration for spinners and requests."""
    audit: Audit | None = None
    violations: list[Violation] | None = None
    """Where axe-core ran: the serious and critical rules that the page breaks."""
    text: str | None = None
    """The visible text, where an assertion follows, and where there is a `content`."""
    page: Observation | None = None
    """For experiments: where exploration came to another state, and where there is a `content`."""
    content: PageContent | None = None
    """After each step of an experiment, and after a form with ordinary values that the app did not refuse."""
    page_before: Observation | None = None
    """In exploration, where there is a `content`: the form's page before it was filled."""
    typed_in: list[Control] = []
    """With `page_before`: the fields that `steps` have just filled, on a wizard's other pages too."""
    record_views: dict[RecordStage, "Evidence"] = {}
    """With `page_before`: what became of the form's record. Each has a page and its content, and as its
    `steps` the way there from the submit, which any run can take."""
    shown: list[str] = []
    """Of the selectors that the following assertions name, those that match a visible element."""
    readings: dict[str, Reading] = {}
    """For the `assert_that` steps that follow, by their values."""

    @property
    def had_effect(self) -> bool:
        effects = set(self.effects)
        if self.control and self.control.placeholder and self.url == urldefrag(self.url_before).url + "#":
            effects -= {"scroll", "navigation"}  # All that the browser does for `href="#"`.
        return bool(effects or self.appeared)

    @property
    def met_injected_failure(self) -> bool:
        """In this action, or earlier in its document."""
        return any(one.injected for one in (*self.requests, *self.earlier_failures))

    @property
    def may_be_handled(self) -> bool:
        """Whether some code may have taken the click, and found nothing to do."""
        control, handler = self.control, self.reach.handler if self.reach else "none"
        if control is None or control.href or handler == "none":
            return False
        return not (handler == "page" and control.placeholder)
