"""A step as Playwright code."""

import base64
import mimetypes

from appwalker.records.scenario import Scenario
from appwalker.records.step import Step
from appwalker.secrets.urls import lacking
from appwalker.web.injected_failures import InjectedFailure
from appwalker.web.own_rows import is_in_own_row
from appwalker.web.urls import origin_of
from appwalker_services.emitter.exports.dialect import Dialect
from appwalker_services.emitter.exports.texts import SHADOW_BOUNDARY, home_of, quoted, relative_url

LONG_PRESS_MS = 800
MAX_NAME_CHARS = 70
"""A longer name may have been cut short when it was read."""

_ROLES = {
    "button", "checkbox", "combobox", "link", "listbox", "menuitem", "menuitemcheckbox", "menuitemradio",
    "option", "radio", "searchbox", "slider", "spinbutton", "switch", "tab", "textbox", "treeitem",
}  # fmt: skip
_TICKED_ROLES = {"checkbox", "radio", "switch"}
"""The real input is often hidden behind a drawn one."""
_SETTERS = {
    "calendar": ("pick_date", "READ_CALENDARS", "OWN_CALENDAR"),
    "clock": ("pick_time",),
    "segments": ("type_segments", "SEGMENT_KEYS"),
    "slider": ("slide",),
    "rating": ("rate",),
}
"""The helper that sets each widget, and the probes that it needs."""
_PLAIN_METHODS = {"click": "click", "double_click": "dblclick", "hover": "hover"}


def css(code: Dialect, selector: str, scope: str = "page") -> str:
    for part in selector.split(SHADOW_BOUNDARY):
        scope = code.method(scope, "locator", code.text(part))
    return scope


def _frame_of(code: Dialect, step: Step) -> str:
    scope = "page"
    for frame in step.frames:
        *hosts, iframe = frame.split(SHADOW_BOUNDARY)
        scope = css(code, SHADOW_BOUNDARY.join(hosts), scope) if hosts else scope
        scope = code.method(scope, "frame_locator", code.text(iframe))
    return scope


def locator(code: Dialect, step: Step) -> str:
    scope = _frame_of(code, step)
    if step.point:  # its label is a model's word for what is drawn there
        return css(code, step.selector or "html", scope) + code.first
    label = step.target_label or ""
    name = code.call("named", code.text(label))
    is_telling = 0 < len(label) <= MAX_NAME_CHARS and not (step.namesakes or is_in_own_row(step))
    # A hidden file input has no role that could be looked up.
    # A widget may go by a label that only stands beside it.
    if (
        is_telling
        and step.role in _ROLES
        and step.action_type != "upload"
        and not (step.widget and step.selector)
    ):
        hidden = {"include_hidden": code.true} if step.role in _TICKED_ROLES else {}
        return code.method(scope, "get_by_role", quoted(step.role), name=name, **hidden)
    if step.selector:
        return css(code, step.selector, scope) + code.first
    finder = "get_by_label" if step.is_input else "get_by_text"
    return code.method(scope, finder, name) + code.first


def action(code: Dialect, step: Step, scenario: Scenario, control: str = "") -> str:
    """`control` is a variable that already holds the step's locator."""
    value, control = step.value or "", control or locator(code, step)
    has_target = bool(step.selector or step.target_label)
    aim = {"position": f'{{"x": {step.point.x:g}, "y": {step.point.y:g}}}'} if step.point else {}
    match step.action_type:
        case "open_url":
            return code.call("visit", "page", _address(code, value, scenario))
        case "back":
            return code.method("page", "go_back")
        case "reload":
            return code.method("page", "reload")
        case "translate":
            return code.method("page", "evaluate", "TRANSLATE_PAGE")
        case "fail_requests" if failure := InjectedFailure.of(value):
            wanted = failure.kind, failure.method, failure.route, *failure.marks
            return code.call("fail_requests", "page", *map(quoted, wanted))
        case "fill" if step.widget in _SETTERS and value:
            setter, *probes = _SETTERS[step.widget]
            return code.call(setter, control, code.text(value), *probes)
        case "select" if step.widget == "listbox":
            return code.call("pick_option", control, code.text(value))
        case "drag":
            return code.call("drag", control, css(code, value or "body", _frame_of(code, step)))
        case "press" if step.widget == "shortcut":
            return code.method("page.keyboard", "press", quoted(value))
        case "fill":
            return code.method(control, "fill", code.text(value, secrets=True))
        case "select":
            return code.call("choose", control, code.text(value))
        case "check" | "uncheck":
            return code.call("tick", control, code.true if step.action_type == "check" else code.false)
        case "upload":
            return code.call("upload", control, _file(code, value))
        case "press":
            return code.method(control if has_target else "page.keyboard", "press", quoted(value))
        case "scroll":
            return code.call("scroll_to_end", control if has_target else css(code, "html"))
        case "right_click":
            return code.method(control, "click", button='"right"', **aim)
        case "long_press":
            return code.method(control, "click", delay=str(LONG_PRESS_MS), **aim)
        case "click" if step.role in _TICKED_ROLES and not aim:
            return code.method(control, "dispatch_event", '"click"')
        case "focus":
            return code.method(control, "focus")
    return code.method(control, _PLAIN_METHODS[step.action_type], **aim)


def _address(code: Dialect, url: str, scenario: Scenario) -> str:
    """A secret that only a link brought was not needed when the steps were proven."""
    address = code.text(relative_url(url, home_of(scenario)))
    if origin_of(url) not in ("", home_of(scenario)):
        return address
    given = lacking([scenario.app_url if scenario.finding_id else url])
    for name in (name for name in lacking([url]) if name in given):
        address = code.call("with_url_secret", address, quoted(name))
    return address


def _file(code: Dialect, name: str) -> str:
    from appwalker.forms import sample_file

    mime_type = mimetypes.guess_type(name)[0] or "application/octet-stream"
    content = base64.b64encode(sample_file(name)).decode()
    return code.call("sample_file", code.text(name), quoted(mime_type), quoted(content))
