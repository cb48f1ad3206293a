"""Reads a card's explicit steps, in a short form or as a scenario has them."""

import re
from typing import Any

from appwalker.missions.card_conditions import CONDITIONS, conditions_in, conditions_of
from appwalker.missions.conditions import assertion_of
from appwalker.missions.nodes import CardError, YamlNode, meaning_of, spellings, spelt
from appwalker.missions.selectors import check_selector
from appwalker.records.base import Point
from appwalker.records.step import Step
from appwalker.storage.scenario_files import step_problem
from appwalker.web.urls import origin_of

_ACTIONS = spellings(
    open_url="open goto go_to visit navigate",
    click="tap click_on",
    fill="type enter fill_in input",
    select="choose select_option",
    check="tick",
    uncheck="untick",
    press="key press_key",
    back="go_back",
    reload="refresh",
    upload="attach",
    hover="",
    double_click="dblclick",
    right_click="",
    long_press="",
    focus="",
    scroll="scroll_to",
    expect="assert see wait_for verify",
)
_ASSERTIONS = {f"{verb}_{word}": key for word, key in CONDITIONS.items() for verb in ("assert", "expect")}
_DETAILS = spellings(
    action_type="action",
    target_label="target label field name into in",
    selector="css",
    value="with option url key file",
    text="",
    role="",
    frames="",
    point="",
    note="description comment alternatives namesakes spot page_url wrote held opens_popup",
)
_TAKE_A_PAIR = ("fill", "select", "upload")
_TAKE_A_VALUE = ("open_url", "press")
_LOOKS_LIKE_CSS = re.compile(r"[a-z]*(#[A-Za-z_]|\[[\w-]+[~|^$*]?=)|\.[a-z_][\w-]*($|[ .>:\[])")


def steps_in(node: YamlNode) -> list[Step]:
    steps = []
    for member in node.members():
        for step in _steps(member):
            if lack := step_problem(step):
                raise CardError(member.line, f"`{step.action_type}` needs {lack}")
            check_selector(step.selector or "", member.line)
            steps.append(step)
    return steps


def address(text: str) -> str:
    """`cart` is the path `/cart`."""
    return text if origin_of(text) or re.match(r"/|[\w+.-]+:", text) else f"/{text}"


def _steps(node: YamlNode) -> list[Step]:
    if isinstance(node.value, str):
        verb, _, rest = node.value.strip().partition(" ")
        return _of(verb, YamlNode(node.line, rest.strip().strip('"')), {})
    if not isinstance(node.value, dict) or not node.value:
        raise CardError(node.line, "a step is an action with its control, such as `click: Add to cart`")
    entries = dict(node.value)
    if named := next((key for key in entries if _names_action(key, entries)), None):
        verb, argument = entries.pop(named).text(named), YamlNode(node.line, "")
    else:
        verb = next((key for key in entries if spelt(key) in _ACTIONS | _ASSERTIONS), next(iter(entries)))
        argument = entries.pop(verb)
    return _of(verb, argument, YamlNode(node.line, entries).fields("a step", _DETAILS) if entries else {})


def _names_action(key: str, entries: dict[str, YamlNode]) -> bool:
    """`type: click` names one, and `type: hello` is one."""
    if spelt(key) != "type":
        return _DETAILS.get(spelt(key)) == "action_type"
    value = entries[key].value
    return isinstance(value, str) and "into" not in entries and value in _ACTIONS | _ASSERTIONS


def _of(verb: str, argument: YamlNode, details: dict[str, YamlNode]) -> list[Step]:
    if key := _ASSERTIONS.get(spelt(verb)):
        given = details.get("value") or details.get("text") or details.get("selector") or argument
        return [assertion_of(one) for one in conditions_of(key, given)]
    action = meaning_of(verb, argument.line, "a step", _ACTIONS)
    if action == "expect":
        is_text = isinstance(argument.value, str)
        conditions = conditions_of("text", argument) if is_text else conditions_in(argument)
        return [assertion_of(one) for one in conditions]
    if isinstance(argument.value, list):
        return [step for member in argument.value for step in _of(verb, member, details)]
    if isinstance(argument.value, str):
        return [_step(action, argument.text(verb, may_be_empty=True).strip(), details)]
    if action in _TAKE_A_PAIR and not _are_details(argument.value):
        return [_step(action, label, details | {"value": value}) for label, value in argument.value.items()]
    return [_step(action, "", argument.fields(f"`{action}`", _DETAILS) | details)]


def _are_details(entries: dict[str, YamlNode]) -> bool:
    """`{label: Email, value: x}` is one field, and `{Name: x, Value: y}` are two."""
    meanings = {_DETAILS.get(key) for key in entries}
    has_both = meanings & {"value", "text"} and meanings & {"target_label", "selector"}
    return None not in meanings and bool(has_both)


def _step(action: str, argument: str, details: dict[str, YamlNode]) -> Step:
    details = dict(details)
    if "text" in details:
        details.setdefault("value" if action in _TAKE_A_PAIR else "target_label", details["text"])
    fields: dict[str, Any] = {
        key: details[key].text(key) for key in ("target_label", "selector", "role") if key in details
    }
    if "value" in details:
        fields["value"] = details["value"].text("value", may_be_empty=True)
    is_aimed = "target_label" in fields or "selector" in fields
    if argument and (action in _TAKE_A_VALUE or (action in _TAKE_A_PAIR and is_aimed)):
        fields.setdefault("value", argument)
    elif argument.startswith("css=") or _LOOKS_LIKE_CSS.match(argument):
        fields["selector"] = argument.removeprefix("css=")
    elif argument and not (action == "scroll" and argument.lower() in ("down", "end", "bottom")):
        fields["target_label"] = argument
    if action == "open_url" and fields.get("value"):
        fields["value"] = address(fields["value"])
    if "frames" in details:
        fields["frames"] = [one.text("frames") for one in details["frames"].members()]
    if "point" in details:
        fields["point"] = _point(details["point"])
    return Step.model_validate(fields | {"action_type": action})


def _point(node: YamlNode) -> Point:
    named = node.fields("`point`", spellings(x="", y="")) if isinstance(node.value, dict) else {}
    numbers = [one.text("point") for one in [named[key] for key in sorted(named)] or node.members()]
    if len(numbers) != 2 or not all(re.fullmatch(r"\d{1,6}(\.\d+)?", one) for one in numbers):
        raise CardError(node.line, "`point` takes two numbers of pixels, such as {x: 40, y: 120}")
    return Point(x=float(numbers[0]), y=float(numbers[1]))
