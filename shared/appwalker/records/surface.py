"""What the actuator sees on a page."""

from typing import Literal

from appwalker.records.base import Box, Point, Record
from appwalker.records.collection import Collection
from appwalker.records.step import ActionType, Gesture, Step, Widget


class Option(Record):
    label: str
    value: str = ""
    selected: bool = False
    disabled: bool = False


class FormField(Record):
    kind: str
    """An input's type, or `textarea`, `select`, `combobox` (a custom one), `richtext` or `code`."""
    name: str = ""
    id: str = ""
    placeholder: str = ""
    autocomplete: str = ""
    inputmode: str = ""
    pattern: str = ""
    min: str = ""
    max: str = ""
    step: str = ""
    min_length: int | None = None
    max_length: int | None = None
    accept: str = ""
    required: bool = False
    readonly: bool = False
    multiple: bool = False
    options: list[Option] = []
    help: str = ""
    """Text that describes the field."""
    value: str = ""
    """What the page put there, before the walker typed. Cut short, and only stars for a password."""
    checked: bool = False
    complaint: str = ""
    """Why the browser or the page rejects the present value."""


class Control(Record):
    selector: str
    alternatives: list[str] = []
    frames: list[str] = []
    tag: str = ""
    role: str = ""
    name: str = ""
    """The accessible name."""
    href: str | None = None
    """Absolute. None for a link that names no place (`#`, `javascript:`)."""
    scheme_relative: bool = False
    """Its href is written with two slashes at the start."""
    box: Box | None = None
    visible: bool = True
    disabled: bool = False

    gestures: list[Gesture] = ["click"]
    """What it answers to. A field that is only typed in has none."""
    widget: Widget = ""
    keys: str = ""
    """What its `press` gesture presses."""
    guessed: bool = False
    """Nothing says that it is a control but a listener, the cursor or a style rule."""
    wraps: bool = False
    """It holds other controls."""
    placeholder: bool = False
    """An `<a>` whose href names no place."""
    selected: bool = False
    """The current tab, filter or page."""
    obscured: bool = False
    """Behind a modal, a banner or a tour."""
    text: str = ""
    """The visible text, where it differs from the name."""
    hints: str = ""
    """Words from its icon, id, classes, title and data attributes."""
    icon: str = ""
    """The classes and names of its icon alone, after a hash of the drawing."""
    caption: str = ""
    """Where its name does not tell it from others: the heading or first words of its card or row."""
    namesakes: int = 0
    spot: Point | None = None

    region: str = ""
    """The part of the frame around the content that holds it: navigation, banner, contentinfo,
    complementary or notice (a cookie bar). Empty in the content."""
    in_menu: bool = False
    """In a menu, or in a short list that holds nothing but controls."""
    in_nav: bool = False
    """In a menu that is marked up as one."""
    section: str = ""
    """The heading that it stands under."""
    dialog: str = ""
    """The name of the dialog that holds it."""
    shape: str = ""
    """A hash of its tag path, free of positions and generated names."""
    parent: str = ""
    """Shared by the children of one element."""
    pattern: str = ""
    """Shared by the same control in each repeated row or card. Empty outside of one."""
    variant: str = ""
    """A hash of its row's structure."""
    row_text: str = ""

    # The leash asks for these, so they are read only for a step's control and the fields of its form.
    part: Literal["", "column", "pager", "submit", "opener", "popup", "search", "menu"] = ""
    """What the markup makes it: a column's head, part of a pager, a form's own submit button, what unfolds
    something, part of what has been unfolded, part of a search, or an entry of the app's menu."""
    record: str = ""
    """The text of the one record whose row or card holds it."""
    nearby: str = ""
    """Where no row holds it: the short text that it stands beside."""
    peers: list[str] = []
    """The names of the controls like it that stand in line with it."""

    form: str = ""
    """The `key` of its form."""
    submits: bool = False
    posts: bool = False
    """By its markup it sends a `<form>`, whatever its label says."""
    field: FormField | None = None

    def step(self, action_type: ActionType, value: str | None = None) -> Step:
        return Step(
            action_type=action_type,
            value=self.keys if value is None and action_type == "press" and self.keys else value,
            target_label=self.name or None,
            selector=self.selector,
            alternatives=self.alternatives,
            role=self.role or None,
            widget=self.widget,
            namesakes=self.namesakes,
            spot=self.spot,
            frames=self.frames,
        )


class Form(Record):
    """A `<form>`, or fields that stand together with a button or alone."""

    key: str
    action: str = ""
    """Absolute, or empty where a script sends it."""
    method: str = ""
    """`get` or `post` as declared; empty where none is."""
    validates: bool = False
    """The browser checks its fields' types and limits before it is sent."""
    heading: str = ""
    hints: str = ""
    hidden: dict[str, str] = {}
    """Hidden inputs. A value is kept only if it is a short word or number, so never a token."""


class Heading(Record):
    level: int
    text: str


class Observation(Record):
    url: str
    title: str = ""
    landmarks: list[str] = []
    headings: list[Heading] = []
    """The visible ones outside repeated rows, cards and dialogs."""
    dialog: str = ""
    """The name of the open dialog."""
    dialog_text: str = ""
    alerts: list[str] = []
    """Visible error messages that belong to no one field."""
    layout: list[str] = []
    """Hashes of the content's structure, to tell whether two pages are alike."""
    controls: list[Control] = []
    forms: list[Form] = []
    collections: list[Collection] = []
    """The largest few. They are no part of the page's identity."""
    scrolls: bool = False
    """Scrolling to the end may load more."""
    scrolled: Point | None = None
    """Where the viewport lies in the page. None at its top left corner."""
    is_at_end: bool = False
    """It is scrolled as far down as it goes."""
    canvases: list[Box] = []
    """Large areas in view that a script paints, and of which the DOM says nothing."""
    picture: str = ""
    """A coarse hash of a screenshot of those areas, in a walk with a model. Empty where they keep moving."""
    is_reactive: bool = False
    """A framework such as React or Vue handles many of its controls."""
    is_html: bool = True
    has_address: bool = True
    """False where `url` only names it, as for a device's screen: it cannot be opened or reloaded."""
    cut_off: bool = False
    """The page has more controls or elements than are listed."""

    @property
    def complaints(self) -> list[str]:
        return [c.field.complaint for c in self.controls if c.field and c.field.complaint] + self.alerts

    def form_of(self, control: Control) -> Form | None:
        return next((form for form in self.forms if form.key == control.form), None)

    def fields_of(self, form_key: str) -> list[Control]:
        return [c for c in self.controls if form_key and c.form == form_key and c.field]
