"""A flow for `tvloop replay`. It can only press keys and look for errors."""

import json
from collections.abc import Iterator
from datetime import date

from appwalker.records.scenario import Scenario
from appwalker.records.step import Step
from appwalker.text.days import with_days
from appwalker.text.masking import UNIQUE
from appwalker_services.emitter.exports.texts import one_line

_LAUNCH_MS = 3000
_STEP_MS = 1000
_WORD = "zqtvloo"


def tvloop_flow(scenario: Scenario) -> str:
    """A password stays a placeholder, since the format has no variables."""
    steps = [one for step in (*scenario.login_steps, *scenario.steps) for one in _commands(step)]
    is_asserted = any(step.expect and step.expect.traits.is_error for step in scenario.steps)
    name = one_line(scenario.title or scenario.name) + " (a replay only: watch the screen)" * (
        not is_asserted
    )
    flow = {"name": name, "device": "any", "steps": [*steps, {"assert": {"noErrors": True}}]}
    return json.dumps(flow, indent=2) + "\n"


def _commands(step: Step) -> Iterator[object]:
    if step.is_assertion:
        return
    if step.action_type == "open_url":
        yield from ("launch", {"wait": f"{_LAUNCH_MS}ms"})
        return
    is_back = step.action_type == "back" or step.key == "Escape"
    last = ["back"] if is_back else ["enter"] if step.key else ["select"] * (step.action_type != "fill")
    if (is_back or step.presses is not None) and (keys := [*(step.presses or ()), *last]):
        yield {"press": keys}
    if step.action_type == "fill" and step.value:
        yield {"type": with_days(step.value, date.today()).replace(UNIQUE, _WORD)}
    yield {"wait": f"{_STEP_MS}ms"}
