"""What a platform has to offer so that it can be walked. Only a driver knows how the platform does it."""

import threading
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from appwalker.errors import AppWalkerError
from appwalker.leash import OutgoingRequest
from appwalker.records.audit import Audit, Violation
from appwalker.records.base import Box
from appwalker.records.collection import Collection as Listing
from appwalker.records.evidence import (
    AppFault,
    ConsoleLine,
    ControlCode,
    Download,
    Effect,
    OwnRow,
    PageError,
    Reach,
    Request,
    StackFrame,
)
from appwalker.records.exploration import FunctionsRun
from appwalker.records.inspection import FormView
from appwalker.records.job import WalkJob
from appwalker.records.login import Login, SavedSession
from appwalker.records.page_condition import Reading
from appwalker.records.step import Step
from appwalker.records.surface import Control, Observation
from appwalker.records.trace import FrameSnapshot
from appwalker.records.walk import HeldBack
from appwalker.web.injected_failures import FailureKind
from appwalker.web.scope import Scope

SHORT_TIMER_MS = 1000
LATE_TIMER_MS = 5000
MAX_LINES = 200
"""Console lines, and errors, for one action."""
MAX_BODY_BYTES = 2_000_000
ADDRESS_REFUSED = "the gateway refuses the address: "


class DriverError(Exception):
    """The page gave no answer. The platform itself still works."""


class PageChanged(DriverError):
    """The document that a call was meant for is gone."""


class PageUnreadable(PageChanged):
    """One of the walker's own scripts threw."""


class PageHung(DriverError):
    """A call met its deadline."""


class PlatformLost(Exception):
    """The browser or the device has gone."""


class DeviceTrouble(AppWalkerError):
    """No walk of the device can begin or go on. The message has the cause and the remedy."""


class Impossible(Exception):
    """The step cannot be carried out. The message says why."""


class Cancelled(Exception):
    """The work was called off."""


@dataclass(frozen=True)
class Capabilities:
    """What a platform can promise. A job that needs more is refused."""

    blocks_requests: bool = False
    """It asks the leash before each request leaves, and obeys a job's address rule."""
    carries_logins: bool = False
    """It saves and restores a session, and sends a login's headers."""
    fails_requests: bool = False
    """It obeys a decision's `failure`. Without that, a `fail_requests` step is impossible."""

    def lack(self, job: WalkJob, login: Login | None) -> str | None:
        if not self.blocks_requests and (job.address_rule or not job.may_write):
            return "This platform cannot block requests, so it can keep to no read-only walk or address rule."
        if not self.carries_logins and login and (login.session or login.headers):
            return "This platform cannot take a saved login or headers."
        return None


@dataclass(frozen=True)
class RequestDecision:
    held: HeldBack | None = None
    writes: bool = False
    leaves_app: bool = False
    """It would take a window out of the walk's scope, and is not sent."""
    operation: str | None = None
    adds: bool = False
    failure: FailureKind | None = None
    """It is not sent, and the page is given this in its answer's place."""


@dataclass(frozen=True)
class Intercepted:
    method: str
    url: str
    decision: RequestDecision
    request: Request | None = None
    """As it is among the exchanges. A socket's message is not among them."""


class LeashCallback(Protocol):
    """A driver may call it on a thread of its own."""

    scope: Scope
    headers: dict[str, str]
    """To add to the requests that go to the scope's origins."""

    def request(self, request: OutgoingRequest, *, is_page: bool, page_url: str) -> RequestDecision:
        """Also for each message that a socket is about to send."""

    def dialog(self, kind: str, message: str, page_url: str) -> HeldBack | None:
        """None where it is to be accepted."""


@dataclass(frozen=True)
class DriverOptions:
    job: WalkJob
    leash: LeashCallback
    is_proof: bool
    """A proof waits longer before it calls a page hung. Exploration counts the functions that run."""
    locates_hangs: bool = False
    slow_endpoints: set[str] = field(default_factory=set)
    """Those that are not worth waiting for. Drivers add to it, so that each is learned once."""
    login: Login | None = None
    """For its way to a device."""


@dataclass(frozen=True)
class Window:
    """A tab or a popup, at one moment."""

    id: str
    url: str
    status: int | None = None
    documents: int = 0
    """How many it has loaded."""
    is_readable: bool = True


@dataclass
class Target:
    """A step's control, found again."""

    page: Observation
    """The control, and as much of the page as the leash needs."""
    handle: list[str] = field(default_factory=list)
    """The driver's own way back to it."""
    point: tuple[float, float] | None = None
    """Where the pointer meets it, once it is aimed at."""
    scrolled: bool = False
    """Aiming had to scroll to it."""
    box: Box | None = None
    reach: Reach | None = None
    dismisser: Control | None = None
    """It closes what lies on the control."""
    obstacle: str = "it cannot be scrolled into view"
    """Why it has no `point`, where nothing lies on it."""
    takes_enter: bool = False
    """Nothing lies on it, yet no scrolling brings it under the pointer: the keyboard is the last resort."""

    @property
    def control(self) -> Control:
        return self.page.controls[0]


@dataclass(frozen=True)
class Patience:
    quiet_ms: int = 10
    horizon_ms: int = SHORT_TIMER_MS
    """The action's timers up to this long are part of it."""
    real_time: bool = False
    """Wait for those timers. Otherwise they are run early."""


@dataclass
class Changes:
    """What the action did to the page."""

    effects: list[Effect] = field(default_factory=list)
    appeared: list[str] = field(default_factory=list)
    storage: int | None = None
    """A hash of what the app stores."""
    mutations: int = 0
    """It grows with each change to the page, whether or not that counts as an effect."""


@dataclass(eq=False)
class Exchange:
    """A request and its answer. The driver keeps it up to date until it has finished."""

    request: Request
    started_at: float = field(default_factory=time.monotonic)
    answered_at: float | None = None
    finished: bool = False
    size: int = 0
    headers: dict[str, str] = field(default_factory=dict)
    """Of the answer, with names in lower case."""
    sent_body: str = ""
    """Its start."""
    stack: list[StackFrame] = field(default_factory=list)


@dataclass
class Events:
    """What the platform has reported, and what the leash has decided."""

    errors: list[PageError] = field(default_factory=list)
    console: list[ConsoleLine] = field(default_factory=list)
    exchanges: list[Exchange] = field(default_factory=list)
    effects: list[Effect] = field(default_factory=list)
    intercepted: list[Intercepted] = field(default_factory=list)
    """The requests that write or were held."""
    declined: list[HeldBack] = field(default_factory=list)
    """Dialogs, pages and connections."""
    dialogs: list[str] = field(default_factory=list)
    outside: list[str] = field(default_factory=list)
    """Addresses that a window was kept from opening."""
    notes: list[str] = field(default_factory=list)
    fault: AppFault | None = None
    has_quit: bool = False


class Driver(Protocol):
    """One isolated run of an app: in a browser, a context with its windows.

    A call may raise a `DriverError`, `PlatformLost` or `Cancelled`. The methods that have a body here are
    for what only some platforms can do.
    """

    cancelled: threading.Event
    """The present job's."""

    @property
    def window(self) -> Window:
        """The one in front."""

    @property
    def windows(self) -> list[Window]:
        """Those that are open, the first one first."""

    @property
    def is_fit(self) -> bool:
        """False for good once a page has hung or crashed."""

    # Observing

    def observe(self) -> Observation: ...

    def audit(self) -> Audit: ...

    def text(self) -> str: ...

    def screenshot(self, format: Literal["jpeg", "png"] = "jpeg") -> bytes | None:
        """None where the page gives none."""

    def glance(self) -> Observation:
        """It may leave out the controls."""
        return self.observe()

    def inspect(self) -> tuple[Observation, Audit]:
        return self.observe(), self.audit()

    def form_state(self) -> FormView:
        """The text, what the fields hold now, and the styled notices."""
        return FormView(text=self.text())

    def rows_with(self, word: str, *, or_section: bool = False) -> list[OwnRow]:
        """The first few rows and cards that show the word. With `or_section`, any box that it heads."""
        return []

    def read_condition(self, written: str, remembered: Mapping[str, str]) -> Reading:
        """Of a `PageCondition` that is about neither a form nor a download."""
        return Reading(holds=None, seen="This platform cannot read such a condition.")

    def collections(self) -> list[Listing] | None:
        """Those of the page that was last observed, outside of its frames, with all of their rows."""
        return None

    def violations(self) -> list[Violation] | None:
        """The serious rules of accessibility that the screen breaks. None where they cannot be measured."""
        return None

    def show(self, selector: str) -> Box | None:
        """Scroll the element into view."""
        return None

    # Performing

    def locate(self, step: Step) -> Target | None:
        """A step that has only a point of the page is pinned to the element under it."""

    def aim(self, step: Step, target: Target) -> None:
        """Scroll to the target, and note where the pointer meets it, or what lies on it."""

    def perform(self, step: Step, value: str | None, target: Target | None) -> int | None:
        """Begin an action. `value` has its placeholders filled in. Returns `Changes.storage` from before."""

    def settle(self, patience: Patience) -> bool:
        """Returns whether the action has timers left that are due within `LATE_TIMER_MS`."""

    def changes(self) -> Changes:
        """Since the action began, or since the last call."""

    def events(self, *, keep: bool = False) -> Events:
        """Those not yet taken. With `keep` they stay to be taken."""

    def route(self, url: str) -> None:
        """Begin an action that gives the address to the app's own router, as Back does, and loads nothing."""
        raise Impossible("this platform has no routers")

    def point_at(self, target: Target) -> None:
        """Before the action begins, since a tooltip is no effect."""
        return

    def blur(self, target: Target) -> None:
        return

    def end_action(self) -> None:
        """What the page does from now on is its own doing."""
        return

    def resume_action(self) -> None:
        """What the page does from now on belongs to the last action again."""
        return

    def await_answers(self, exchanges: Sequence[Exchange], within_s: float) -> bool:
        return False

    def bodies(self, exchanges: Sequence[Exchange], within_s: float) -> Mapping[Exchange, bytes]:
        """The answers that the platform still holds. The app is asked for nothing again."""
        return {}

    def download(self, *, may_ask_again: bool) -> Download | None:
        """The last one that began. A file from a server can be read only by asking for it again."""
        return None

    def stored_read(self) -> Mapping[str, str | None] | None:
        """What the page has read of the app's storage. None where it has inputs that cannot be listed."""
        return None

    def reread(self, urls: Sequence[str], keys: Sequence[str]) -> list[str | None] | None:
        """What a page's address, its calls and those keys give now. None where one of them fails."""
        return None

    def has_crashed(self, within_s: float = 0) -> bool:
        return False

    def interrupt(self) -> list[StackFrame] | None:
        """Give up a page that does not answer. Returns where it hangs, or None if it is no hang."""
        return []

    # Resetting

    def freeze(self) -> None:
        """Close the popups, and keep the page from doing any more."""

    def reset(self, session: SavedSession | None) -> None:
        """Forget all that the app has stored, and put the session in its place."""

    def close(self) -> None: ...

    def blank(self) -> None:
        """Leave the app, which would go on polling and drawing."""
        return

    def saved_session(self) -> SavedSession:
        return SavedSession()

    def apply_headers(self) -> None:
        """The leash callback's `headers` have changed."""
        return

    def close_window(self, window: Window) -> None:
        return

    def facing(self, window: Window) -> "Driver":
        """For reading a window that is not in front."""
        return self

    # Looking into the app

    def volatile_regions(self) -> list[Box]:
        """The parts of the screen that change by themselves."""
        return []

    def functions_run(self) -> list[FunctionsRun]:
        return []

    def source_maps(self, script_urls: Collection[str]) -> Mapping[str, bytes | None]:
        """For those of the scripts that are loaded."""
        return {}

    def code_behind(self, step: Step) -> ControlCode | None:
        """Of the step's control, where a framework has rendered it."""
        return None

    def snapshot(self, selector: str | None) -> tuple[list[FrameSnapshot], dict[str, str]]:
        """For a trace: the frames, and by URL the style sheets that only the page can give."""
        return [], {}

    def metrics(self) -> dict[str, float]:
        return {}


class Platform(Protocol):
    """A running browser, or a device."""

    capabilities: Capabilities

    @property
    def version(self) -> str:
        """Waits until it has started, and raises `AppWalkerError` where it does not."""

    @property
    def is_lost(self) -> bool: ...

    def open(self, options: DriverOptions) -> Driver: ...

    def close(self) -> None: ...
