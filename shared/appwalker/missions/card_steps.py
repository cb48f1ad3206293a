"""Reads a card's explicit steps, in a short form or as a scenario has them."""

import re
from typing import Any

from appwalker.missions.card_conditions import CONDITIONS, conditions_of
from appwalker.missions.conditions import assertion_of
from appwalker.missions.nodes import CardError, YamlNode, meaning_of, spellings, spelt
from appwalker.missions.page_conditions import checks_in
from appwalker.missions.selectors import check_selector
from appwalker.records.base import Point
from appwalker.records.step import Step, StepIntent
from appwalker.storage.scenario_files import step_problem
from appwalker.web.urls import origin_of

_ACTIONS = spellings(
    open_url="open goto go_to visit navigate",
    click="tap click_on",
    fill="type enter fill_in input set",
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
    drag="",
    focus="",
    scroll="scroll_to",
    submit="send submit_form",
    flow="",
    remember="",
    expect="assert see wait_for verify",
)
_ASSERTIONS = {f"{verb}_{word}": key for word, key in CONDITIONS.items() for verb in ("assert", "expect")}
_DETAILS = spellings(
    action_type="action",
    target_label="target label field name into in",
    selector="css",
    value="with option url key file",
    text="",
    row="in_row",
    nth="",
    role="",
    frames="",
    point="",
    note="description comment alternatives namesakes spot page_url wrote held opens_popup",
)
_OF_A_SUBMIT = spellings(values="with", button="by")
_TAKE_A_PAIR = ("fill", "select", "upload")
_TAKE_A_VALUE = ("open_url", "press")
_LOOKS_LIKE_CSS = re.compile(r"[a-z]*(#[A-Za-z_]|\[[\w-]+[~|^$*]?=)|\.[a-z_][\w-]*($|[ .>:\[])")


def steps_in(node: YamlNode, *, reads_page_text: bool = False) -> list[Step]:
    """`reads_page_text` is as for `checks_in`."""
    steps = []
    for member in node.members():
        for step in _steps(member, reads_page_text):
            if lack := problem_of(step):
                raise CardError(member.line, f"`{step.action_type}` needs {lack}")
            check_selector(step.selector or "", member.line)
            steps.append(step)
    return steps


def problem_of(step: Step) -> str | None:
    """A step that sends a form finds its button by itself."""
    return None if step.intent and step.intent.values is not None else step_problem(step)


def address(text: str) -> str:
    """`cart` is the path `/cart`."""
    return text if origin_of(text) or re.match(r"/|[\w+.-]+:", text) else f"/{text}"


def _steps(node: YamlNode, reads_page_text: bool) -> list[Step]:
    if isinstance(node.value, str):
        verb, _, rest = node.value.strip().partition(" ")
        argument = YamlNode(node.line, rest.strip().strip('"'))
        return _whole(verb, argument, {}, reads_page_text) or _of(verb, argument, {})
    if not isinstance(node.value, dict) or not node.value:
        raise CardError(node.line, "a step is an action with its control, such as `click: Add to cart`")
    entries = dict(node.value)
    if named := next((key for key in entries if _names_action(key, entries)), None):
        verb, argument = entries.pop(named).text(named), YamlNode(node.line, "")
    else:
        verb = next((key for key in entries if spelt(key) in _ACTIONS | _ASSERTIONS), next(iter(entries)))
        argument = entries.pop(verb)
    if whole := _whole(verb, argument, entries, reads_page_text):
        return whole
    return _of(verb, argument, YamlNode(node.line, entries).fields("a step", _DETAILS) if entries else {})


def _whole(verb: str, argument: YamlNode, rest: dict[str, YamlNode], reads_page_text: bool) -> list[Step]:
    """The steps that are about no one control. Empty for any other."""
    action, line = _ACTIONS.get(spelt(verb)), argument.line
    if action == "remember":
        is_named = isinstance(argument.value, str)
        given = {"remember": argument} if is_named else argument.value
        if not isinstance(given, dict) or not (given.keys() | rest.keys()) & {
            "value",
            "count",
            "field",
            "look",
        }:
            raise CardError(line, "`remember` takes a name and what to keep: {remember: n, count: Orders}")
        return checks_in(YamlNode(line, given | rest))
    if action == "expect" and (reads_page_text or not isinstance(argument.value, str)):
        is_text = isinstance(argument.value, str) and spelt(argument.value) not in ("accepted", "refused")
        conditions = YamlNode(line, {"present": argument, **rest}) if is_text else argument
        return checks_in(conditions, reads_page_text=reads_page_text)
    if action not in ("submit", "flow"):
        return []
    details = YamlNode(line, rest).fields(f"`{action}`", _OF_A_SUBMIT)
    given = argument.value if isinstance(argument.value, dict) and action == "submit" else {}
    if "values" in details:
        if not isinstance(more := details["values"].value, dict):
            raise CardError(line, "`with` takes fields and their values, such as {Date: yesterday}")
        given = given | more
    intent = StepIntent(values={name: one.text(name, may_be_empty=True) for name, one in given.items()})
    button = details["button"].text("button") if "button" in details else None
    if action == "flow":
        intent.flow = argument.text("flow")
    elif not isinstance(argument.value, dict) and argument.text(verb, may_be_empty=True) not in ("", "true"):
        button = argument.text(verb)
    return [Step(action_type="click", target_label=button, intent=intent)]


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
        return [assertion_of(one) for one in conditions_of("text", argument)]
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
    if details.keys() & {"row", "nth"}:
        fields["intent"] = _intent(details)
    if "frames" in details:
        fields["frames"] = [one.text("frames") for one in details["frames"].members()]
    if "point" in details:
        fields["point"] = _point(details["point"])
    return Step.model_validate(fields | {"action_type": action})


def _intent(details: dict[str, YamlNode]) -> StepIntent:
    nth = details["nth"].text("nth") if "nth" in details else "1"
    if not re.fullmatch(r"[1-9]\d{0,2}", nth):
        raise CardError(details["nth"].line, "`nth` takes a number from 1")
    return StepIntent(row=details["row"].text("row") if "row" in details else "", nth=int(nth))


def _point(node: YamlNode) -> Point:
    named = node.fields("`point`", spellings(x="", y="")) if isinstance(node.value, dict) else {}
    numbers = [one.text("point") for one in [named[key] for key in sorted(named)] or node.members()]
    if len(numbers) != 2 or not all(re.fullmatch(r"\d{1,6}(\.\d+)?", one) for one in numbers):
        raise CardError(node.line, "`point` takes two numbers of pixels, such as {x: 40, y: 120}")
    return Point(x=float(numbers[0]), y=float(numbers[1]))
