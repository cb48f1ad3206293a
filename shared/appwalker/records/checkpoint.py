"""A question to an outside judge, and its answer."""

from datetime import datetime
from typing import Literal

from appwalker.records.base import Document, Record, Severity
from appwalker.records.scenario import ScenarioResult
from appwalker.records.step import Step
from appwalker.text.masking import digest

Verdict = Literal["pass", "fail", "investigate", "skip", "timeout"]
MAX_NOTES_CHARACTERS = 4000
MAX_WAIT_S = 25


class FindingBrief(Record):
    finding_id: str
    category: str
    severity: Severity
    message: str
    url: str


class CheckpointContext(Record):
    """All of its text may come from a page."""

    scenario_id: str = ""
    scenario_steps: list[Step]
    finding: FindingBrief | None = None
    step: int | None = None
    """In a replay, the index of the step to judge."""
    result: ScenarioResult | None = None
    """In a replay, what the scenario's own assertions say."""


class Checkpoint(Document):
    checkpoint_id: str
    walk_id: str
    """For a replay, the id of its run."""
    owner: str
    app_name: str = ""
    kind: Literal["mine", "replay"]
    """`mine`: a walk proposes a scenario. `replay`: a step of a scenario has run."""
    status: Literal["pending", "resolved"] = "pending"
    prompt: str
    context: CheckpointContext
    has_screenshot: bool = False
    created_at: datetime
    expires_at: datetime
    verdict: Verdict | None = None
    verdict_notes: str = ""
    resolved_by: str | None = None
    """None where App Walker resolved it: the time ran out, or the walk was stopped."""
    resolved_at: datetime | None = None


def id_prefix(walk_id: str) -> str:
    """How the ids of all of a walk's checkpoints begin."""
    return f"cp-{digest(walk_id, length=12)}"
