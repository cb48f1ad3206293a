"""Reads the tree of iOS and tvOS, as Appium writes it."""

from xml.etree.ElementTree import Element

from appwalker.records.base import Box
from appwalker.text.words import says
from appwalker_services.actuator.driver import PageUnreadable
from appwalker_services.actuator.drivers.native.views import NativeScreen, NativeView, ViewRole, parsed

_ROLES: dict[str, ViewRole] = {
    "Button": "button", "Link": "button", "MenuItem": "button", "Switch": "switch", "Toggle": "switch",
    "TextField": "textbox", "SecureTextField": "textbox", "SearchField": "textbox", "TextView": "textbox",
    "StaticText": "text", "Image": "image", "Map": "image", "WebView": "image", "Table": "list",
    "CollectionView": "list", "Alert": "dialog", "Sheet": "dialog", "ActivityIndicator": "progressbar",
}  # fmt: skip
_SCROLLING = ("Table", "CollectionView", "ScrollView")
_TAB_BARS = ("TabBar", "SegmentedControl")
_SYSTEMS_OWN = ("Keyboard", "StatusBar")


def apple_screen(xml: str) -> NativeScreen:
    application = next(parsed(xml).iter("XCUIElementTypeApplication"), None)
    if application is None:
        raise PageUnreadable("its tree has no application")
    root = NativeView("Screen", _box_of(application), children=_views_in(application))
    keyboards = (one for one in application.iter("XCUIElementTypeKeyboard") if one.get("visible") != "false")
    alerts = (one for one in root.within() if one.tag == "Alert")
    buttons = (one for alert in alerts for one in alert.within() if one.role == "button")
    return NativeScreen(
        root,
        name=next((one.id for one in root.within() if one.tag == "NavigationBar"), ""),
        refusal=next((one for one in buttons if says("denies_permission", one.label)), None),
        keyboard=next(map(_box_of, keyboards), None),
    )


def _views_in(parent: Element) -> list[NativeView]:
    """A container may call itself invisible, and have a wrong place, while what it holds shows."""
    views: list[NativeView] = []
    for element in parent:
        if _tag_of(element) not in _SYSTEMS_OWN:
            is_shown = element.get("visible") != "false"
            views += [_view_of(element, _tag_of(parent))] if is_shown else _views_in(element)
    return views


def _view_of(element: Element, outer: str) -> NativeView:
    tag, traits = _tag_of(element), element.get("traits", "")
    name, label, value, hint = (
        element.get(key, "") for key in ("name", "label", "value", "placeholderValue")
    )
    role = _ROLES.get(tag, "")
    if role == "text" and (outer == "NavigationBar" or "Header" in traits):
        role = "heading"
    elif role == "button" and outer in _TAB_BARS:
        role = "tab"
    texts: dict[ViewRole, str] = {
        "text": value or label,
        "heading": value or label,
        "textbox": value * (value != hint),
    }
    return NativeView(
        tag=tag,
        box=_box_of(element),
        role=role,
        id="" if name in (label, value) else name,
        text=texts.get(role, ""),
        label="" if role in ("text", "heading") else label,
        hint=hint,
        is_pressable=tag == "Cell",
        is_disabled=element.get("enabled") == "false",
        is_checked=role == "switch" and value == "1",
        is_selected="Selected" in traits or (role in ("tab", "button") and value == "1"),
        is_secret=tag == "SecureTextField",
        has_focus=element.get("focused") == "true",
        scrolls=tag in _SCROLLING,
        children=[] if role in ("button", "tab") else _views_in(element),
    )


def _tag_of(element: Element) -> str:
    return element.tag.removeprefix("XCUIElementType")


def _box_of(element: Element) -> Box:
    return Box.model_validate({key: element.get(key) or 0 for key in Box.model_fields})
