"""Reads from a page what the assertions after an action ask about."""

from collections.abc import Iterable
from itertools import takewhile

from appwalker.records.evidence import Evidence
from appwalker.records.step import Step
from appwalker_services.actuator.session.surface import Surface


def note_asserted(surface: Surface, evidence: Evidence, following: Iterable[Step]) -> None:
    evidence.text = surface.driver.text()
    assertions = takewhile(lambda step: step.is_assertion, following)
    for selector in (step.value or "" for step in assertions if step.action_type == "assert_selector"):
        if surface.driver.locate(Step(action_type="focus", selector=selector)):
            evidence.shown.append(selector)
