"""Measurements of a settled page, for the checks that look at it."""

from appwalker.records.base import Record


class Spot(Record):
    """An element that was measured."""

    selector: str = ""
    shape: str = ""
    """Equal for the same cell of repeated rows."""
    region: str = ""
    """Set in the navigation, header or footer that pages share."""
    text: str = ""


class OddText(Spot):
    """Text that holds something like `NaN`, `{{x}}` or `a.b.c`. `text` is the whole line around it."""

    own: str = ""
    """The part of the line that is the element's own."""
    tag: str = ""
    attribute: str = ""
    """Where it stands if not in the page's text: `aria-label`, `alt`, `title`, `placeholder` or `value`."""
    unseen: bool = False
    """In an accessible name, a tooltip or the window's title."""
    label: str = ""
    """The column heading or the term that it stands under."""
    in_code: bool = False
    """In a code sample or an editor. It then has no selector."""
    in_control: bool = False
    live: bool = False
    """In a toast, an alert or a status line."""
    repeated: bool = False
    caption: str = ""
    """For a `nan` by itself: the short text before it, outside of tables and lists."""
    among_numbers: bool = False
    """For a `nan` by itself: the same part of the other rows or tiles holds a number."""


class Trace(Spot):
    """Text that looks like a stack trace or a server's error message."""

    in_code: bool = False
    in_link: bool = False
    """It is the title of a record."""
    in_alert: bool = False
    lead: str = ""
    """The text just before it, and for one in an alert only what the alert says."""


class Spinner(Spot):
    caption: str = ""
    """The text beside a spinner that has none of its own."""
    still: bool = False
    """It is only marked or named as one: nothing moves it, and no words say that the page waits."""
    in_button: bool = False
    in_view: bool = True
    in_row: bool = False
    """In one of several rows, where it may be the status of a job."""
    from_load: bool = False
    """It has turned since the document loaded."""
    over_content: bool = False
    """It lies on top of content that is already there."""
    exhibited: bool = False
    """The heading above it speaks of spinners or components."""


class BrokenImage(Spot):
    src: str


class Overlap(Spot):
    other: Spot
    width: float = 0
    height: float = 0


class Clip(Spot):
    hidden_px: float = 0
    sideways: bool = True


class Overflow(Spot):
    """The element that makes the page wider than the window."""

    page_width: float
    window_width: float


class Violation(Record):
    """A rule of axe-core that a screen breaks."""

    rule: str
    impact: str
    help: str
    help_url: str = ""
    count: int = 1
    """Of the elements that break it."""
    selectors: list[str] = []
    """Of the first few."""
    summary: str = ""
    """What axe-core says of the first: a heading, and then a line for each reason."""


class Audit(Record):
    is_html: bool = True
    cut_off: bool = False
    """The page was too large to measure all of it."""
    dev_overlay: str | None = None
    """The text of a dev server's error overlay."""

    text: str = ""
    """The start of the visible text, without the shared regions."""
    headings: list[str] = []
    prose_words: int = 0
    """Words outside of the shared regions, headings, controls and code."""
    painted: int = 1
    """How many pieces of text, pictures and controls are visible."""
    empty_outlet: str | None = None
    """The selector of the main area, where it is empty and only the shared regions are shown."""
    anchor_missing: bool = False
    """The URL's fragment names no element."""

    odd_texts: list[OddText] = []
    traces: list[Trace] = []
    spinners: list[Spinner] = []
    broken_images: list[BrokenImage] = []
    backgrounds: list[str] = []
    """The URLs of visible background images that were answered with an error."""
    overlaps: list[Overlap] = []
    clips: list[Clip] = []
    overflow: Overflow | None = None
    has_lost_focus: bool = False
    """With a remote control: nothing has the focus, and no arrow key brings it back."""

    @property
    def is_busy(self) -> bool:
        return any(not spinner.still for spinner in self.spinners)
