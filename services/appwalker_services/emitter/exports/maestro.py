"""A Maestro web flow. Maestro sees only the screen, so the flow says where it can do no more than replay."""

from collections.abc import Iterator

from appwalker.records.scenario import Scenario
from appwalker.records.step import Step
from appwalker.secrets.urls import lacking
from appwalker.text.masking import UNIQUE
from appwalker.views.steps import in_words
from appwalker.web.own_rows import is_in_own_row
from appwalker_services.emitter.exports import texts
from appwalker_services.emitter.exports.maestro_text import (
    MAKE_UNIQUE,
    Command,
    dump,
    pattern_of,
    typed,
    whole,
)
from appwalker_services.emitter.exports.texts import SHADOW_BOUNDARY, one_line

_GESTURES = {"double_click": "doubleTapOn", "long_press": "longPressOn"}
_TEXT_ASSERTIONS = {"assert_text": "assertVisible", "assert_no_text": "assertNotVisible"}
_IMPOSSIBLE = {"hover", "right_click", "upload", "reload", "drag", "translate", "time_zone", "fail_requests"}
_KEYS = {"Enter", "Backspace"}
_ERASED_CHARS = 300
_SCROLL_MS = 8000
_ONLY_A_REPLAY = "This flow only replays the bug, and may pass while it is there: see the comments below."
_PARTLY_A_MISSION = "This flow leaves out a part of the mission, and may pass where that fails: see below."


def maestro_flow(scenario: Scenario) -> str:
    steps = [*scenario.login_steps, *scenario.steps]
    start = steps.pop(0).value if steps[0].action_type == "open_url" else scenario.app_url
    header = {"url": _url(start or "", scenario), "name": typed(one_line(scenario.title or scenario.name))}
    commands = [dump([{"launchApp": {"clearState": True}}])]
    if UNIQUE in scenario.model_dump_json():
        commands.append(dump([{"evalScript": MAKE_UNIQUE}]))
    for step in steps:
        if done := list(_commands(step, scenario)):
            commands.append(dump(done))
        else:
            commands.append(f"# Maestro cannot do this: {one_line(in_words([step])[0])}\n")
    remarks = "".join(f"# {remark}\n" for remark in _remarks(scenario))
    return f"{remarks}{dump(header)}---\n{''.join(commands)}"


def _remarks(scenario: Scenario) -> Iterator[str]:
    yield "Written by App Walker."
    if not all(any(_commands(step, scenario)) for step in scenario.steps):
        yield _PARTLY_A_MISSION if scenario.mission else _ONLY_A_REPLAY
        yield "`appwalker replay` and the Playwright tests beside this file assert it."
    if scenario.login_steps:
        yield "Pass the APPWALKER_* variables that it names with `maestro test -e NAME=value`."
    elif scenario.needs_login:
        yield "It needs a logged-in browser: add your login steps."
    if lacking(step.value or "" for step in scenario.steps if step.action_type == "open_url"):
        yield "Put the secret of its URL in place of [redacted]."
    if scenario.blocked_requests or any(step.held for step in scenario.steps):
        yield "Maestro cannot block the requests that the walk held back. Run it on data that may be lost."
    if any(step.action_type == "fail_requests" for step in scenario.steps):
        yield "Maestro cannot make requests fail, so they reach the server. Run it on data that may be lost."


def _commands(step: Step, scenario: Scenario) -> Iterator[Command]:
    value, kind = step.value or "", step.action_type
    if step.is_assertion:
        yield from _assertion(step)
    elif kind == "open_url":
        yield {"openLink": _url(value, scenario)}
    elif kind == "press":
        yield from [{"pressKey": value}] if value in _KEYS else []
    elif (kind == "fill" and step.widget not in ("", "dropdown")) or is_in_own_row(step):
        return
    elif kind in ("scroll", "back"):
        yield kind
    elif kind not in _IMPOSSIBLE and not step.frames and SHADOW_BOUNDARY not in (step.selector or ""):
        target = _target(step)
        yield from () if step.point else _scrolls(target, "DOWN", "UP")
        yield {_GESTURES.get(kind, "tapOn"): target}
        if kind == "fill":
            yield {"eraseText": _ERASED_CHARS}
            yield from [{"inputText": typed(value, secrets=True)}] if value else []
        elif kind == "select" and value:
            yield {"tapOn": {"text": whole(value)}}


def _assertion(step: Step) -> Iterator[Command]:
    for command, target in _sought(step):
        yield from _scrolls(target, "DOWN", "UP")
        yield {command: target}


def _sought(step: Step) -> Iterator[tuple[str, dict[str, str]]]:
    if step.action_type in _TEXT_ASSERTIONS:
        yield _TEXT_ASSERTIONS[step.action_type], {"text": f".*{pattern_of(step.value or '')}.*"}
    elif step.action_type == "assert_selector" and SHADOW_BOUNDARY not in (step.value or ""):
        yield "assertVisible", {"css": typed(step.value or "")}
    elif step.expect and step.expect.traits.export == "rows_shown":
        for fact, command in (("present", "assertVisible"), ("absent", "assertNotVisible")):
            if text := step.expect.facts.get(fact):
                yield command, {"text": whole(text)}
    elif step.expect and step.expect.traits.export in ("text_absent", "page_loads", "text_not_added"):
        facts = step.expect.facts
        if facts.get("text") and not facts.get("attribute") and UNIQUE not in (step.expect.selector or ""):
            # Maestro ignores letter case, and "NaN" is not to be found in "Finance".
            yield "assertNotVisible", {"text": f".*(?-i:{pattern_of(facts['text'])}).*"}


def _scrolls(target: dict[str, str], *directions: str) -> Iterator[Command]:
    """Maestro sees only what is in the window. A scroll ends at once where that holds the element."""
    for direction in directions:
        settings = {"direction": direction, "timeout": _SCROLL_MS, "optional": True}
        yield {"scrollUntilVisible": {"element": dict(target), **settings}}


def _target(step: Step) -> dict[str, str]:
    """Maestro matches only a node's own text, which misses labels, icons and `aria-label`."""
    if step.point:
        within = {"css": typed(step.selector)} if step.selector else {}
        return within | {"point": f"{step.point.x:.0f},{step.point.y:.0f}"}
    return {"css": typed(step.selector)} if step.selector else {"text": whole(step.target_label or "")}


def _url(url: str, scenario: Scenario) -> str:
    return typed(texts.home_of(scenario) + url if url.startswith("/") else url)
