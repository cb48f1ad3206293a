"""Steps as a person would say them."""

import re
from collections.abc import Iterable

from appwalker.records.finding import asks_for_axe, asks_the_judge
from appwalker.records.page_condition import MEASURES, OF_A_FORM, PageCondition
from appwalker.records.step import Step
from appwalker.text.days import days_in_words
from appwalker.text.masking import UNIQUE
from appwalker.web.injected_failures import InjectedFailure
from appwalker.web.urls import local_part, origin_of

QUOTE_CHARS = 80
UNIQUE_IN_WORDS = "<unique word>"

_ROW = re.compile(r':has-text\("([^"]+)"\)')
_USUAL_DROP = "to the next list, or else past its neighbour"
_PLACEHOLDERS = {
    UNIQUE: UNIQUE_IN_WORDS,
    "{{username}}": "<user name>",
    "{{password}}": "<password>",
    "{{totp}}": "<one-time code>",
}
_VERBS = {
    "click": "Click",
    "double_click": "Double-click",
    "right_click": "Right-click",
    "long_press": "Press and hold",
    "hover": "Hover over",
    "focus": "Move the focus to",
    "scroll": "Scroll to",
    "check": "Tick",
    "uncheck": "Untick",
}


def in_words(steps: Iterable[Step]) -> list[str]:
    """One line for each step. The first URL is given whole, later ones on its origin by their path."""
    lines, home = [], None
    for step in steps:
        if step.action_type == "open_url":
            url = step.value or ""
            lines.append(f"Open {_readable(local_part(url) if origin_of(url) == home else url)}")
            home = home or origin_of(url) or None
        else:
            steering = f" (reached by {', '.join(step.presses)})" if step.presses else ""
            lines.append(_sentence(step) + steering + ", which opens a new window" * step.opens_popup)
    return lines


def _sentence(step: Step) -> str:
    target, value = _target(step), _quoted(step.value or "")
    if step.intent and step.intent.values is not None:
        what = f"Do the flow {_quoted(step.intent.flow)}" if step.intent.flow else "Send the form"
        given = ", ".join(f"{_readable(name)} = {_quoted(text)}" for name, text in step.intent.values.items())
        return f"{what} with {given}" if given else what
    match step.action_type:
        case "assert_that" if condition := PageCondition.of(step):
            return _of_condition(condition)
        case "fill" if step.widget and step.value:
            return f"Set {target} to {value}"
        case "fill":
            return f"Type {value} into {target}" if step.value else f"Leave {target} empty"
        case "select":
            return f"Choose {value} in {target}"
        case "upload":
            return f"Upload {value} to {target}"
        case "drag":
            return f"Drag {target} {_readable(step.drop_description or _USUAL_DROP)}"
        case "press" if step.widget == "shortcut":
            return f"Press {_readable(step.value or '')}"
        case "press":
            key = _readable(step.value or "")
            return f"Press {key} in {target}" if step.selector or step.target_label else f"Press {key}"
        case "back":
            return "Go back"
        case "reload":
            return "Reload the page"
        case "time_zone":
            return f"Set the browser's time zone to {value}"
        case "translate":
            return "Have the browser translate the page (emulated)"
        case "fail_requests":
            failure = InjectedFailure.of(step.value)
            what, how = (failure.endpoint, failure.how) if failure else (step.value or "", "in the browser")
            return f"From now on, make {_readable(what)} fail {how} (injected)"
        case "scroll" if not step.selector:
            return "Scroll to the end of the page"
        case "assert_text":
            return f"Check that the page shows {value}"
        case "assert_no_text":
            return f"Check that the page does not show {value}"
        case "assert_selector":
            return f"Check that the page shows an element {value}"
        case "assert_url":
            return f"Check that the address matches {value}"
        case "assert_request":
            return f"Check that a request {value} was answered"
        case "assert_check" if asks_the_judge(step):
            return "Have a model judge the page's looks again"
        case "assert_check" if asks_for_axe(step):
            rule = step.expect.facts.get("rule") if step.expect else None
            rules = f"rule {_readable(rule)}" if rule else "serious rules"
            return f"Check that the screen keeps axe-core's {rules}"
        case "assert_no_error":
            return f"Check that no error mentions {value}" if step.value else "Check that there is no error"
        case "assert_check":
            check = step.expect.check if step.expect else step.value or ""
            return f"Check that there is no {_readable(check).replace('_', ' ')}"
    return f"{_VERBS[step.action_type]} {target}"


def _of_condition(condition: PageCondition) -> str:
    name, subject = _quoted(condition.name), condition.subject
    within = f" in {_quoted(condition.within)}" if condition.within else ""
    where = f" in the row with {_quoted(condition.row)}" if condition.row else within
    if subject in MEASURES:
        rows = f"the number of rows{f' with {_quoted(condition.row)}' * bool(condition.row)}{within}"
        what = rows if subject == "count" else f"{name if condition.name else 'the text'}{where}"
        what = f"the look of {what}" if subject == "look" else what
        is_kept = f"Remember {what} as {{{{{condition.remember}}}}}"
        return is_kept if condition.remember else f"Check that {what} is {_readable(condition.compare)}"
    way = "descending" if condition.descending else "ascending"
    sequence = ", ".join(map(_quoted, condition.sequence))
    clauses = {
        "present": f"{name} is there",
        "absent": f"{name} is not there",
        "control": f"there is a control {name}",
        "no_control": f"there is no control {name}",
        "every_row": f"every row shows {name}",
        "order": f"{sequence} stand in this order" if sequence else f"the rows are {way} by {name}",
        "download": "a file is downloaded" + f" that has {name}" * bool(condition.name),
    }
    state = f"{'the form' if subject in OF_A_FORM else name} is {subject.replace('_', ' ')}"
    return f"Check that {clauses.get(subject, state)}{where}"


def _target(step: Step) -> str:
    row = step.intent.row if step.intent else "".join(_ROW.findall(step.selector or ""))
    if row and row != UNIQUE and step.target_label:
        return f"{_quoted(step.target_label)} in the row with {_quoted(row)}"
    if step.point:
        named = f"{_quoted(step.target_label)} at " if step.target_label else ""
        within = _readable(step.selector or "the page")
        return f"{named}the point ({step.point.x:.0f}, {step.point.y:.0f}) of {within}"
    if step.target_label:
        return _quoted(step.target_label)
    return _readable(step.target_description or f"the {step.role or 'element'} {step.selector or ''}".strip())


def _quoted(text: str) -> str:
    shown = _readable(text)
    if len(shown) > QUOTE_CHARS:
        return f'"{shown[:QUOTE_CHARS]}…" ({len(text)} characters)'
    return f'"{shown}"'


def _readable(text: str) -> str:
    """On one line. Spaces stay as they are: padding may be what brings the bug about."""
    text = days_in_words(text)
    for placeholder, words in _PLACEHOLDERS.items():
        text = text.replace(placeholder, words)
    return "".join(" " if char.isspace() or char < " " or "\x7f" <= char <= "\x9f" else char for char in text)
