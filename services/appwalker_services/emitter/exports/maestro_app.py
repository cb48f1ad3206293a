"""A Maestro flow for an app of Android or iOS."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from appwalker.records.scenario import Scenario
from appwalker.records.step import Step
from appwalker.text.masking import UNIQUE
from appwalker.views.steps import in_words
from appwalker_services.emitter.exports.maestro_text import (
    MAKE_UNIQUE,
    Command,
    dump,
    pattern_of,
    typed,
    whole,
)
from appwalker_services.emitter.exports.texts import one_line

_ERASED_CHARS = 300
_TAPS = dict.fromkeys(("click", "check", "uncheck", "fill", "press"), "tapOn") | {"long_press": "longPressOn"}
_ONLY_A_REPLAY = "It only replays the steps, and may pass while the bug is there: see the comments below."


def maestro_app_flow(scenario: Scenario) -> str:
    header = {
        "appId": typed(urlsplit(scenario.app_url).netloc),
        "name": typed(one_line(scenario.title or scenario.name)),
    }
    commands = [dump([{"evalScript": MAKE_UNIQUE}])] * (UNIQUE in scenario.model_dump_json())
    remarks = ["Written by App Walker. For a clean start set clearState, which deletes the app's data."]
    for step in (*scenario.login_steps, *scenario.steps):
        if done := list(_commands(step)):
            commands.append(dump(done))
        else:
            commands.append(f"# Maestro cannot do this: {one_line(in_words([step])[0])}\n")
            remarks[1:] = [_ONLY_A_REPLAY]
    return "".join(f"# {one}\n" for one in remarks) + f"{dump(header)}---\n{''.join(commands)}"


def _commands(step: Step) -> Iterator[Command]:
    kind = step.action_type
    if step.is_assertion:
        yield from _assertion(step)
    elif kind == "open_url":
        yield {"launchApp": {"clearState": False}}
    elif kind in ("back", "scroll") or step.key == "Escape":
        yield "scroll" if kind == "scroll" else "back"
    elif kind in _TAPS and (target := _target(step)):
        if step.presses is None:
            yield {_TAPS[kind]: target}
        else:
            keys = [*step.presses, *(() if kind in ("fill", "press") else ["center"])]
            yield from ({"pressKey": f"Remote Dpad {key.title()}"} for key in keys)
        if kind == "fill":
            yield {"eraseText": _ERASED_CHARS}
            yield from [{"inputText": typed(step.value, secrets=True)}] if step.value else []
        elif kind == "press":
            yield {"pressKey": "Enter"}


def _assertion(step: Step) -> Iterator[Command]:
    facts = step.expect.facts if step.expect else {}
    if step.action_type in ("assert_text", "assert_no_text"):
        command = "assertVisible" if step.action_type == "assert_text" else "assertNotVisible"
        yield {command: {"text": f".*{pattern_of(step.value or '')}.*"}}
    elif step.expect and step.expect.traits.export == "text_absent" and facts.get("text"):
        yield {"assertNotVisible": {"text": f".*(?-i:{pattern_of(facts['text'])}).*"}}


def _target(step: Step) -> dict[str, str]:
    if (step.selector or "").startswith("#"):
        return {"id": f"(.*/)?{pattern_of((step.selector or '')[1:])}"}
    if step.target_label:
        return {"text": whole(step.target_label)}
    return {"point": f"{step.spot.x:.0f},{step.spot.y:.0f}"} if step.spot else {}
