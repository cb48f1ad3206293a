"""What an app was meant to do, as its caller reads it, and how each expectation came out."""

import json
from typing import Literal

from appwalker.records.base import Record
from appwalker.records.mission import MissionCard
from appwalker.records.step import Expectation, Step
from appwalker.text.masking import digest
from appwalker.text.phrases import plain

UNMET = "unmet_expectation"
"""The check, and the category, of an expectation that the app does not meet."""
MAX_EXPECTATIONS = 50
MAX_SPEC_CHARS = 50_000
ASSERTIONS = "assertions"
"""Among the `facts` of such a finding: the assertions that follow its last action. The last of them fails."""


class ExpectationCard(Record):
    sentence: str
    requirement: str = ""
    """The part of the spec that it is from."""
    card: MissionCard | None = None
    problem: str = ""
    """Why it has no card: where it is malformed, and what is accepted there."""


class ExpectationResult(Record):
    sentence: str
    requirement: str = ""
    outcome: Literal["met", "unmet", "not_carried_out"]
    seen: str = ""
    """What the page showed, or why the steps ended."""
    nearest: list[str] = []
    """Names on the last page, the closest to what was asked for first."""
    page_text: str = ""
    url: str = ""
    steps: list[str] = []
    path: list[Step] = []
    """Of one that is met: what was done, and its conditions."""
    screenshot: str | None = None
    finding_id: str | None = None
    scenario_id: str | None = None


def assertions_in(bug: Expectation) -> list[Step]:
    """Empty for a finding of any other check."""
    return [Step.model_validate(one) for one in json.loads(bug.facts.get(ASSERTIONS, "[]"))]


def cause_of(sentence: str) -> str:
    """The same sentence is the same expectation, however its steps are written."""
    return digest(plain(sentence) or sentence)
