"""Reads a Roku's SceneGraph tree, as `query/app-ui` writes it."""

import re
from xml.etree.ElementTree import Element

from appwalker.records.base import Box
from appwalker_services.actuator.driver import PageUnreadable
from appwalker_services.actuator.drivers.native.views import NativeScreen, NativeView, ViewRole, parsed

_ROLES: dict[ViewRole, tuple[str, ...]] = {
    "button": ("Button",),
    "textbox": ("TextEditBox",),
    "dialog": ("Dialog",),
    "list": ("List", "Grid"),
    "image": ("Poster", "Video"),
    "progressbar": ("BusySpinner",),
}
"""By how the name of a node's type, or of the type that it extends, ends."""
_ITEM_ROLES: dict[str, ViewRole] = {"CheckList": "checkbox", "RadioButtonList": "radio"}


def roku_screen(xml: str) -> NativeScreen:
    """A failure comes with the status 200 too."""
    answer = parsed(xml)
    screen = answer.find("topscreen/screen")
    if answer.findtext("status") == "FAILED" or screen is None:
        raise PageUnreadable(f"the Roku gives no tree ({(answer.findtext('error') or 'it failed')[:100]})")
    views = [view for child in screen if (view := _view_of(child, 0, 0, None))]
    return NativeScreen(
        NativeView("Screen", views[0].box if views else Box(x=0, y=0, width=0, height=0), children=views)
    )


def _view_of(element: Element, left: float, top: float, around: Element | None) -> NativeView | None:
    """A node's bounds are measured from its parent's. `around` is the list that it is an item of."""
    if element.get("visible") == "false" or element.get("opacity") in ("0", "0.0"):
        return None
    numbers = map(float, re.findall(r"-?\d{1,9}(?:\.\d+)?", element.get("bounds", "")))
    x, y, width, height = [*numbers, 0, 0, 0, 0][:4]
    kinds, text, id = (
        (element.tag, element.get("extends", "")),
        element.get("text", ""),
        element.get("name", ""),
    )
    role: ViewRole = next(
        (name for name, ends in _ROLES.items() if any(one.endswith(ends) for one in kinds)), ""
    )
    in_list = around is not None
    if around is not None:
        role = _ITEM_ROLES.get(around.get("extends") or around.tag, role)
    if not role and text:
        role = "heading" if id.lower() in ("title", "titlelabel") and not in_list else "text"
    inner = (_view_of(child, left + x, top + y, element if role == "list" else None) for child in element)
    return NativeView(
        tag=element.tag,
        box=Box(x=left + x, y=top + y, width=width, height=height),
        role=role,
        id=id,
        text=text,
        hint=element.get("hintText", ""),
        is_pressable=in_list,
        is_secret=element.get("secureMode") == "true",
        is_disabled=role == "button" and element.get("focusable") == "false",
        has_focus=element.get("focused") == "true"
        and (in_list or role != "" or element.get("focusable") == "true"),
        children=[] if role == "textbox" else [view for view in inner if view],
    )
