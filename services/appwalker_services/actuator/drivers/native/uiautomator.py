"""Reads Android's tree: as `uiautomator dump` writes it, and as Appium does."""

import re
from xml.etree.ElementTree import Element

from appwalker.records.base import Box
from appwalker_services.actuator.driver import PageUnreadable
from appwalker_services.actuator.drivers.native.views import NativeScreen, NativeView, ViewRole, parsed

_ROLES: dict[ViewRole, tuple[str, ...]] = {
    "textbox": ("EditText", "AutoCompleteTextView"),
    "checkbox": ("CheckBox", "CheckedTextView"),
    "switch": ("Switch", "SwitchCompat", "ToggleButton"),
    "radio": ("RadioButton",),
    "button": ("Button", "Spinner"),
    "progressbar": ("ProgressBar",),
    "list": ("RecyclerView", "ListView", "GridView"),
    "image": ("ImageView", "SurfaceView", "TextureView", "VideoView", "WebView"),
    "tab": ("Tab",),
}
"""By how a class's name ends."""
_DIALOG_IDS = ("parentPanel", "design_bottom_sheet")
_TITLE_BARS = ("toolbar", "action_bar", "title_template", "topPanel")
_PERMISSION_APPS = (".permissioncontroller", ".packageinstaller")


def android_screen(xml: str) -> NativeScreen:
    windows = list(parsed(xml))
    views = [view for window in windows if (view := _view_of(window, ""))]
    if not views:
        raise PageUnreadable("its tree is empty")
    app = windows[0].get("package", "")
    root = NativeView("Screen", views[0].box, children=views)
    denials = (one for one in root.within() if one.id.startswith("permission_deny"))
    return NativeScreen(root, app, refusal=next(denials, None) if app.endswith(_PERMISSION_APPS) else None)


def _view_of(element: Element, outer_id: str) -> NativeView | None:
    def says(name: str) -> bool:
        return element.get(name) == "true"

    tag, id = (
        element.get("class", element.tag).rpartition(".")[2],
        element.get("resource-id", "").rpartition(":id/")[2],
    )
    left, top, right, bottom = [*map(int, re.findall(r"-?\d{1,9}", element.get("bounds", ""))), 0, 0, 0, 0][
        :4
    ]
    is_drawn = (right > left and bottom > top) or tag == "Toast"
    if not is_drawn or element.get("displayed") == "false":
        return None
    text, hint = element.get("text", ""), element.get("hint", "")
    role: ViewRole = next((name for name, endings in _ROLES.items() if tag.endswith(endings)), "")
    if id in _DIALOG_IDS:
        role = "dialog"
    elif not role and says("checkable"):
        role = "checkbox"
    elif not role and text:
        role = "heading" if says("heading") or id == "alertTitle" or outer_id in _TITLE_BARS else "text"
    return NativeView(
        tag=re.sub(r"\W", "", tag),
        box=Box(x=left, y=top, width=right - left, height=bottom - top),
        role=role,
        id=id,
        text="" if text == hint or says("showing-hint") else text,
        label=element.get("content-desc", ""),
        hint=hint,
        is_pressable=says("clickable") and role != "list",
        is_long_pressable=says("long-clickable") and role not in ("textbox", "list"),
        is_disabled=element.get("enabled") == "false",
        is_checked=says("checked"),
        is_selected=says("selected"),
        is_secret=says("password"),
        has_focus=says("focused"),
        scrolls=says("scrollable"),
        children=[view for child in element if (view := _view_of(child, id))],
    )
