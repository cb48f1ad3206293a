"""An expectation that the app did not meet, as a sighting."""

import json

from appwalker.records.expectation import ASSERTIONS, UNMET, cause_of
from appwalker.records.finding import Candidate, Sighting
from appwalker.records.mission import MissionResult
from appwalker.records.page_condition import PageCondition
from appwalker.records.step import Expectation, Step
from appwalker.records.traits import Traits
from appwalker.text.masking import UNIQUE_TOKEN
from appwalker.views.steps import UNIQUE_IN_WORDS, in_words


def candidate_of(sentence: str, result: MissionResult) -> Candidate:
    """Of the conditions that held, its path keeps those that remember a value."""
    assert result.failed
    steps = [one for one in result.path if not one.is_assertion or _remembers(one)]
    end = max(at for at, step in enumerate(steps) if not step.is_assertion) + 1
    last = [one.model_dump(include={"action_type", "value"}) for one in (*steps[end:], result.failed)]
    bug = Expectation(
        check=UNMET,
        category=UNMET,
        cause=cause_of(sentence),
        signature=cause_of(sentence),
        message=f"Not as expected: {sentence}",
        facts={ASSERTIONS: json.dumps(last, ensure_ascii=False)},
        traits=Traits(),
    )
    action = steps[end - 1]
    return Candidate(
        sighting=sighting_of(bug, result.failed, result.seen),
        steps=steps[:end],
        url=result.url,
        selector=action.selector,
        target_label=action.target_label,
    )


def sighting_of(bug: Expectation, assertion: Step, seen: str) -> Sighting:
    wanted = in_words([assertion])[0].removeprefix("Check that ")
    return Sighting(
        **dict(bug),
        severity="major",
        expected=f"{wanted[:1].upper()}{wanted[1:]}.",
        actual=UNIQUE_TOKEN.sub(UNIQUE_IN_WORDS, seen),
    )


def _remembers(step: Step) -> bool:
    condition = PageCondition.of(step)
    return bool(condition and condition.remember)
