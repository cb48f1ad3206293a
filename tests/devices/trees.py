"""Draws the shed as each toolkit's tree, with the toolkit's own oddities, and writes its logs."""

import io
import json
import time
from functools import cache
from itertools import groupby
from xml.etree.ElementTree import Element, SubElement, tostring

from PIL import Image, ImageDraw

from tests.devices.shed import APP, HEIGHT, WIDTH

OTHER_APPS = {"home": "com.android.launcher3", "browser": "com.android.chrome"}
_ANDROID = {
    "title": "TextView", "text": "TextView", "button": "Button", "field": "EditText", "switch": "Switch",
    "image": "ImageView", "spinner": "ProgressBar", "row": "LinearLayout",
}  # fmt: skip
_APPLE = {
    "title": "StaticText", "text": "StaticText", "button": "Button", "field": "TextField", "switch": "Switch",
    "image": "Image", "spinner": "ActivityIndicator", "row": "Cell",
}  # fmt: skip
_ROKU = {
    "title": "Label", "text": "Label", "button": "Button", "field": "TextEditBox", "switch": "Group",
    "image": "Poster", "spinner": "BusySpinner", "row": "MarkupListItem",
}  # fmt: skip
_SCREEN = (0, 0, WIDTH, HEIGHT)


def android_package(shed):
    own = "com.android.permissioncontroller" if shed.is_asking else APP
    return OTHER_APPS.get(shed.front, own)


def android_tree(shed, *, by_class=False):
    """Appium names each element by its class, and `uiautomator dump` names them all `node`."""
    package = android_package(shed)

    def add(parent, kind, box, id="", **attributes):
        (x, y, width, height), kind = box, f"android.widget.{kind}"
        own = {"class": kind, "package": package, "resource-id": f"{package}:id/{id}" if id else ""}
        own["bounds"] = f"[{x},{y}][{x + width},{y + height}]"
        return SubElement(parent, kind if by_class else "node", own | _texts(attributes))

    root = Element("hierarchy")
    page = add(
        add(root, "FrameLayout", _SCREEN, clickable=True),
        "LinearLayout",
        _SCREEN,
        "parentPanel" * shed.is_in_dialog,
    )
    for parent, one in _placed(shed, page, lambda box: add(page, "ListView", box, "list")):
        parent = add(parent, "Toolbar", one.box, "toolbar") if one.kind == "title" else parent
        text = {"field": one.detail or one.text, "row": ""}.get(one.kind, one.text)
        # As in real apps, a button need not say that it is clickable.
        state = {"enabled": not one.is_disabled, "focused": one.has_focus, "clickable": one.kind == "row"}
        view = add(
            parent,
            _ANDROID[one.kind],
            one.box,
            one.id,
            text=text,
            hint=one.text * (one.kind == "field"),
            **state,
        )
        for line, box in _lines(one):
            add(view, "TextView", box, text=line)
    if shed.is_hung:
        add(page, "Button", (20, 600, 680, 70), "aerr_close", text="Close app")
    return "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>" + tostring(root, "unicode")


def apple_tree(shed):
    def add(parent, kind, box, **attributes):
        own = dict(zip(("x", "y", "width", "height"), box, strict=True)) | {"visible": True} | attributes
        return SubElement(parent, f"XCUIElementType{kind}", _texts(own))

    root = Element("AppiumAUT")
    window = add(add(root, "Application", _SCREEN, name="Shed", label="Shed"), "Window", _SCREEN)
    add(window, "StaticText", (0, 0, 0, 0), value="undefined", visible=False)
    page = add(
        add(window, "Other", (0, 9999, 1, 1), visible=False),
        "Alert" if shed.is_in_dialog else "Other",
        _SCREEN,
    )
    for parent, one in _placed(shed, page, lambda box: add(page, "Table", box)):
        parent = add(parent, "NavigationBar", one.box, name=one.text) if one.kind == "title" else parent
        words = {
            "label": one.text * (one.kind not in ("field", "row")),
            "name": one.id or one.text * (one.kind != "row"),
        }
        if one.kind == "field":
            words |= {"value": one.detail or one.text, "placeholderValue": one.text}
        view = add(
            parent, _APPLE[one.kind], one.box, enabled=not one.is_disabled, focused=one.has_focus, **words
        )
        for line, box in _lines(one):
            add(view, "StaticText", box, name=line, label=line, value=line)
    if shed.shows_keyboard:
        add(
            add(window, "Keyboard", (0, 400, WIDTH, HEIGHT - 400)),
            "Button",
            (0, 1200, 200, 80),
            label="Return",
        )
    return '<?xml version="1.0" encoding="UTF-8"?>' + tostring(root, "unicode")


def roku_tree(shed):
    """Bounds are measured from the parent's, and `focused` marks all that lies around the focus."""
    origins = {}

    def add(parent, kind, box, **attributes):
        left, top = origins.get(parent, (0, 0))
        bounds = f"{{{box[0] - left}, {box[1] - top}, {box[2]}, {box[3]}}}"
        element = SubElement(parent, kind, _texts({"bounds": bounds, **attributes}))
        origins[element] = box[:2]
        return element

    root = Element("app-ui")
    SubElement(root, "status").text = "OK"
    scene = add(SubElement(SubElement(root, "topscreen"), "screen"), "MainScene", _SCREEN, focused=True)
    add(scene, "Label", _SCREEN, text="undefined", visible=False)
    page = add(scene, "StandardMessageDialog" if shed.is_in_dialog else "Group", (10, 40, 700, 1200))
    for parent, one in _placed(shed, page, lambda box: add(page, "MarkupList", box)):
        words = {
            "text": {"field": one.detail, "row": ""}.get(one.kind, one.text),
            "hintText": one.text * (one.kind == "field"),
        }
        parent = add(parent, "CheckList", one.box) if one.kind == "switch" else parent
        name = "title" if one.kind == "title" else one.id
        view = add(
            parent,
            _ROKU[one.kind],
            one.box,
            name=name,
            focused=one.has_focus,
            focusable=not one.is_disabled,
            **words,
        )
        for line, box in _lines(one):
            add(view, "Label", box, text=line)
        for around in (parent, page) if one.has_focus else ():
            around.set("focused", "true")
    return tostring(root, "unicode")


def android_log(fault):
    """With no time before each line."""
    kind, app, place = fault
    if kind == "hang":
        return [
            f" 900  950 E ActivityManager: {one}"
            for one in (f"ANR in {app} ({app}/.Main)", "Reason: Input timed out")
        ]
    lines = (
        "FATAL EXCEPTION: main",
        f"Process: {app}, PID: 4242",
        "java.lang.IllegalStateException: not ready",
    )
    return [f"4242 4242 E AndroidRuntime: {one}" for one in (*lines, f"\tat {app}.{place}(Shed.kt:12)")]


def apple_report(fault):
    _, app, place = fault
    body = {
        "procName": "Shed",
        "exception": {"type": "EXC_BREAKPOINT", "signal": "SIGTRAP"},
        "faultingThread": 0,
        "threads": [
            {"frames": [{"symbol": "fatalError", "imageIndex": 0}, {"symbol": place, "imageIndex": 1}]}
        ],
        "usedImages": [{"name": "libswiftCore.dylib"}, {"name": "Shed"}],
    }
    return json.dumps({"bundleID": app, "timestamp": time.ctime()}) + "\n" + json.dumps(body, indent=1)


def roku_trace(fault):
    file = f"pkg:/components/{fault[2].partition('.')[0]}.brs(12)"
    return (
        f"BrightScript Micro Debugger.\r\nInterface not a member (runtime error &hf3) in {file}\r\n"
        f"Backtrace:\r\n#0  Function run() As Void\r\n   file/line: {file}\r\n"
        'Local Variables:\r\ntoken String val:"held-in-memory"\r\nBrightscript Debugger> '
    )


def picture(shed):
    return _drawn(tuple((one.box, f"{one.text} {one.detail}", one.has_focus) for one in shed.widgets()))


@cache
def _drawn(parts):
    image, data = Image.new("P", (WIDTH, HEIGHT), "white"), io.BytesIO()
    draw = ImageDraw.Draw(image)
    for (x, y, width, height), text, has_focus in parts:
        draw.rectangle((x, y, x + width, y + height), outline="blue" if has_focus else "silver")
        draw.text((x + 10, y + 20), text[:50], fill="black", font_size=28)
    image.save(data, "PNG", compress_level=1)
    return data.getvalue()


def _placed(shed, page, add_list):
    """Each widget with its parent: rows stand in a list."""
    for is_row, group in groupby(shed.widgets(), lambda one: one.kind == "row"):
        widgets = list(group)
        parent = add_list((0, widgets[0].box[1], WIDTH, 900)) if is_row else page
        yield from ((parent, one) for one in widgets)


def _lines(widget):
    x, y, width, _ = widget.box
    lines = (widget.text, widget.detail) if widget.kind == "row" else ()
    return [(line, (x, y + 35 * at, width, 35)) for at, line in enumerate(lines) if line]


def _texts(attributes):
    return {name: str(one).lower() if isinstance(one, bool) else str(one) for name, one in attributes.items()}
