"""A Maestro web flow. Maestro sees only the screen, so the flow says where it can do no more than replay."""

import re
from collections.abc import Iterator, Mapping

import yaml

from appwalker.records.scenario import Scenario
from appwalker.records.step import Step
from appwalker.secrets.urls import lacking
from appwalker.text.days import offset_of
from appwalker.text.masking import UNIQUE
from appwalker.views.steps import in_words
from appwalker.web.own_rows import is_in_own_row
from appwalker_services.emitter.exports import texts
from appwalker_services.emitter.exports.texts import SECRET_VARIABLES, SHADOW_BOUNDARY, one_line

Command = str | Mapping[str, object]

_GESTURES = {"double_click": "doubleTapOn", "long_press": "longPressOn"}
_TEXT_ASSERTIONS = {"assert_text": "assertVisible", "assert_no_text": "assertNotVisible"}
_IMPOSSIBLE = {"hover", "right_click", "upload", "reload", "drag", "translate", "time_zone", "fail_requests"}
_KEYS = {"Enter", "Backspace"}
_ERASED_CHARS = 300
_SCROLL_MS = 8000
_ONLY_A_REPLAY = "This flow only replays the bug, and may pass while it is there: see the comments below."
_PARTLY_A_MISSION = "This flow leaves out a part of the mission, and may pass where that fails: see below."
_MAKE_UNIQUE = "${output.unique = 'zq' + Math.random().toString(26).slice(2, 7).replace(/\\d/g, 'x')}"
_VARIABLES = {key: "${" + name + "}" for key, name in SECRET_VARIABLES.items()} | {
    UNIQUE: "${output.unique}",
    "{{totp}}": "${APPWALKER_TOTP_CODE}",
}


def maestro_flow(scenario: Scenario) -> str:
    steps = [*scenario.login_steps, *scenario.steps]
    start = steps.pop(0).value if steps[0].action_type == "open_url" else scenario.app_url
    header = {"url": _url(start or "", scenario), "name": _typed(one_line(scenario.title or scenario.name))}
    commands = [_dump([{"launchApp": {"clearState": True}}])]
    if UNIQUE in scenario.model_dump_json():
        commands.append(_dump([{"evalScript": _MAKE_UNIQUE}]))
    for step in steps:
        if done := list(_commands(step, scenario)):
            commands.append(_dump(done))
        else:
            commands.append(f"# Maestro cannot do this: {one_line(in_words([step])[0])}\n")
    remarks = "".join(f"# {remark}\n" for remark in _remarks(scenario))
    return f"{remarks}{_dump(header)}---\n{''.join(commands)}"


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
            yield from [{"inputText": _typed(value, secrets=True)}] if value else []
        elif kind == "select" and value:
            yield {"tapOn": {"text": _whole(value)}}


def _assertion(step: Step) -> Iterator[Command]:
    for command, target in _sought(step):
        yield from _scrolls(target, "DOWN", "UP")
        yield {command: target}


def _sought(step: Step) -> Iterator[tuple[str, dict[str, str]]]:
    if step.action_type in _TEXT_ASSERTIONS:
        yield _TEXT_ASSERTIONS[step.action_type], {"text": f".*{_pattern(step.value or '')}.*"}
    elif step.action_type == "assert_selector" and SHADOW_BOUNDARY not in (step.value or ""):
        yield "assertVisible", {"css": _typed(step.value or "")}
    elif step.expect and step.expect.traits.export == "rows_shown":
        for fact, command in (("present", "assertVisible"), ("absent", "assertNotVisible")):
            if text := step.expect.facts.get(fact):
                yield command, {"text": _whole(text)}
    elif step.expect and step.expect.traits.export in ("text_absent", "page_loads", "text_not_added"):
        facts = step.expect.facts
        if facts.get("text") and not facts.get("attribute") and UNIQUE not in (step.expect.selector or ""):
            # Maestro ignores letter case, and "NaN" is not to be found in "Finance".
            yield "assertNotVisible", {"text": f".*(?-i:{_pattern(facts['text'])}).*"}


def _scrolls(target: dict[str, str], *directions: str) -> Iterator[Command]:
    """Maestro sees only what is in the window. A scroll ends at once where that holds the element."""
    for direction in directions:
        settings = {"direction": direction, "timeout": _SCROLL_MS, "optional": True}
        yield {"scrollUntilVisible": {"element": dict(target), **settings}}


def _target(step: Step) -> dict[str, str]:
    """Maestro matches only a node's own text, which misses labels, icons and `aria-label`."""
    if step.point:
        within = {"css": _typed(step.selector)} if step.selector else {}
        return within | {"point": f"{step.point.x:.0f},{step.point.y:.0f}"}
    return {"css": _typed(step.selector)} if step.selector else {"text": _whole(step.target_label or "")}


def _whole(text: str) -> str:
    """Maestro does not trim a node's text."""
    return r"\s*" + r"\s+".join(map(_pattern, text.split())) + r"\s*"


def _url(url: str, scenario: Scenario) -> str:
    return _typed(texts.home_of(scenario) + url if url.startswith("/") else url)


def _variable(placeholder: str) -> str:
    if placeholder in _VARIABLES:
        return _VARIABLES[placeholder]
    return f"${{new Date(Date.now() + {offset_of(placeholder)} * 86400000).toISOString().slice(0, 10)}}"


def _typed(text: str, *, secrets: bool = False) -> str:
    """Maestro runs `${...}` as JavaScript unless a backslash stands before it."""
    parts = texts.split_placeholders(text, secrets=secrets)
    return "".join(_variable(part) if i % 2 else part.replace("${", "\\${") for i, part in enumerate(parts))


def _pattern(text: str) -> str:
    parts = texts.split_placeholders(text, secrets=False)
    return "".join(
        _variable(part) if i % 2 else re.sub(r"[\\^$.|?*+()\[\]{}]", r"\\\g<0>", part)
        for i, part in enumerate(parts)
    )


def _dump(document: object) -> str:
    return yaml.safe_dump(document, allow_unicode=True, sort_keys=False, width=1_000_000)
