"""One thing done to a page, or asserted about it."""

from typing import Literal, Self

from pydantic import model_validator

from appwalker.records import format_1
from appwalker.records.base import Point, Record
from appwalker.records.scene import Scene
from appwalker.records.traits import Traits

Gesture = Literal[
    "click", "double_click", "right_click", "long_press", "hover", "focus", "scroll", "drag", "press"
]
Widget = Literal["", "dropdown", "listbox", "calendar", "clock", "segments", "slider", "rating", "shortcut"]
"""What a page draws itself. `segments` is a date or a time that is typed part by part."""
ActionType = (
    Gesture
    | Literal["open_url", "fill", "select", "check", "uncheck", "upload", "back", "reload", "translate"]
    | Literal["time_zone", "fail_requests"]
    | Literal["assert_no_error", "assert_text", "assert_check"]
    | Literal["assert_no_text", "assert_url", "assert_selector", "assert_request", "assert_that"]
)


class Expectation(Record):
    """The bug that an assertion is about, in terms that hold at any base URL."""

    check: str
    category: str
    cause: str
    """Equal for sightings with one cause, at any host and port: a throw site, an endpoint, a control."""
    message: str
    selector: str | None = None
    """The element at fault, where that is not the control that was acted on."""
    facts: dict[str, str] = {}
    """What an exported test looks for. The keys depend on `traits.export`."""
    signature: str = ""
    """Knows the bug again in a build that has moved its cause. By default, a hash of the masked message."""
    traits: Traits = Traits()
    scene: Scene | None = None
    """Set by the replay that showed it."""

    @model_validator(mode="after")
    def _fill_in(self) -> Self:
        self.signature = self.signature or format_1.signature(self.category, self.message)
        if "traits" not in self.model_fields_set:
            self.traits = format_1.traits(self.check, self.category)
            self.facts = self.facts or format_1.facts(self.category, self.message)
        return self


class StepIntent(Record):
    """What a card asks of a step beyond its control's name. The steps that are done for it have none."""

    row: str = ""
    """The control is the one in the row, card or section that shows this."""
    nth: int = 1
    """Among the controls that answer to its name."""
    values: dict[str, str] | None = None
    """The step sends a form: with these values, by their fields' names, and valid ones in the others."""
    flow: str = ""
    """The name of the known flow that leads to that form and fills it in."""


class Step(Record):
    """What `value` means depends on the action.

    open_url: the URL. fill: the text. select: the option's label. press: the key as Playwright
    names it, such as `Enter` or `Control+k`. back, reload: nothing.
    translate: nothing. It emulates a browser's page translator until another document loads.
    time_zone: a name such as `Asia/Tokyo`. The browser is in that zone for the rest of the run.
    fail_requests: `500` or `offline`, a method and a route, as `InjectedFailure` reads them.
    A fill of a picker: an ISO date or time, or two dates around a `/`. drag: the selector of where to drop.
    upload: a file name, whose ending chooses the sample content. assert_text: text that must be visible.
    assert_no_error: a part of the error's message, or nothing for any error.
    assert_no_text, assert_url, assert_selector, assert_request: as in a mission's `Condition`.
    assert_that: a `PageCondition`, as JSON.
    A value may hold `{{unique}}`, `{{username}}`, `{{password}}`, `{{totp}}` and a day such as `{{today-7}}`.
    """

    action_type: ActionType
    value: str | None = None
    target_label: str | None = None
    """The control's accessible name."""
    target_description: str | None = None
    """A control that has no name, in words. It is never sought by them."""
    drop_description: str | None = None
    """Where a `drag` ended, in words, such as `to "Done"`."""
    selector: str | None = None
    """CSS, where ` >>> ` enters a shadow root. A `scroll` with no selector scrolls the page to its end.
    `:has-text("{{unique}}")` picks the row of the run's own record."""
    alternatives: list[str] = []
    role: str | None = None
    widget: Widget = ""
    namesakes: int = 0
    """How many other visible controls had the same role and label."""
    spot: Point | None = None
    """Where in the page it lay, for a control that its name does not tell from others."""
    frames: list[str] = []
    """The selectors of the iframes around the control, outermost first."""
    point: Point | None = None
    """Where to aim, for a control that only a screenshot shows: from the top left corner of the selector's
    element, or of the whole page where there is no selector yet."""
    page_url: str | None = None
    """Where the step was done."""
    wrote: bool = False
    """It changed data on the server."""
    held: bool = False
    """The leash kept its writes from the server."""
    opens_popup: bool = False
    """The steps that follow are done in the window that this one opens."""
    experiment: str | None = None
    """The experiment that it is a part of. Every replay of it has that experiment judge its steps."""
    unread: bool = False
    """In an experiment: the page is not read after it, so its evidence has no `page` and no `content`."""
    tags: list[str] = []
    """In an experiment: its own names for the step, by which its `judge` knows what the step is for."""
    breaks: str = ""
    """In an experiment: the rule that it breaks on purpose. The app may rightly stop the later steps."""
    expect: Expectation | None = None
    intent: StepIntent | None = None
    is_given: bool = False
    """A card gave its value. No other day is picked in its place, and an option may be named by a part."""
    as_guest: bool = False
    """On a first step: the steps begin with no login."""
    confirms: bool = False
    """It brought up a native question, which was answered with yes."""
    presses: list[Literal["up", "down", "left", "right"]] | None = None
    """With a remote control: the arrow keys that took the focus to its control."""

    @property
    def key(self) -> str:
        """What a `press` presses, without its modifiers."""
        value = self.value or ""
        return value[value.rfind("+", 0, -1) + 1 :] if self.action_type == "press" else ""

    @property
    def navigates(self) -> bool:
        """It uses the browser's own address bar or buttons, and no control of the page."""
        return self.action_type in ("open_url", "back", "reload")

    @property
    def is_input(self) -> bool:
        return self.action_type in ("fill", "select", "check", "uncheck", "upload")

    @property
    def is_assertion(self) -> bool:
        return self.action_type.startswith("assert_")
