"""A native screen, whichever toolkit has drawn it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal
from xml.etree import ElementTree

from appwalker.records.base import Box
from appwalker_services.actuator.driver import PageUnreadable

MAX_TREE_CHARS = 5_000_000
MAX_DEPTH = 150

ViewRole = Literal[
    "", "text", "heading", "image", "progressbar", "button", "tab", "textbox", "checkbox", "switch", "radio",
    "list", "dialog",
]  # fmt: skip
TOGGLE_ROLES = ("checkbox", "switch", "radio")
CONTROL_ROLES = ("button", "tab", "textbox", *TOGGLE_ROLES)


@dataclass(eq=False)
class NativeView:
    tag: str
    box: Box
    role: ViewRole = ""
    id: str = ""
    text: str = ""
    """What it draws. A field's is its value."""
    label: str = ""
    """What a screen reader says of it."""
    hint: str = ""
    is_pressable: bool = False
    is_long_pressable: bool = False
    is_disabled: bool = False
    is_checked: bool = False
    is_selected: bool = False
    is_secret: bool = False
    has_focus: bool = False
    scrolls: bool = False
    children: list["NativeView"] = field(default_factory=list)
    """Those that show."""
    parent: "NativeView | None" = field(default=None, repr=False)

    def __post_init__(self) -> None:
        for child in self.children:
            child.parent = self

    def within(self) -> Iterator["NativeView"]:
        """Itself first."""
        yield self
        for child in self.children:
            yield from child.within()

    def around(self) -> Iterator["NativeView"]:
        """Itself first."""
        view: NativeView | None = self
        while view:
            yield view
            view = view.parent

    @property
    def middle(self) -> tuple[float, float]:
        return self.box.x + self.box.width / 2, self.box.y + self.box.height / 2


@dataclass
class NativeScreen:
    root: NativeView
    app: str = ""
    """The one that it belongs to, where the tree says so."""
    name: str = ""
    """The toolkit's own, for a screen with no title."""
    refusal: NativeView | None = None
    """Where the system asks for a permission: the button that denies it."""
    keyboard: Box | None = None


def parsed(xml: str) -> ElementTree.Element:
    if len(xml) > MAX_TREE_CHARS:
        raise PageUnreadable(f"its tree is over {MAX_TREE_CHARS // 1_000_000} MB")
    try:
        root = ElementTree.fromstring(xml.strip())
    except ElementTree.ParseError as error:
        raise PageUnreadable(f"its tree is no XML: {error}") from None
    level = [root]
    for _ in range(MAX_DEPTH):
        if not (level := [child for element in level for child in element]):
            return root
    raise PageUnreadable(f"its tree is over {MAX_DEPTH} levels deep")


def shared_area(one: Box, other: Box) -> tuple[float, float]:
    """Its width and height."""
    width = min(one.x + one.width, other.x + other.width) - max(one.x, other.x)
    height = min(one.y + one.height, other.y + other.height) - max(one.y, other.y)
    return max(width, 0), max(height, 0)
