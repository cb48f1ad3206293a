"""Has a judge approve the steps of a replay, one at a time.

The steps have all run by then, each with a screenshot. To pause between them would hold a browser,
or else repeat their writes for each verdict.
"""

import time
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta

from appwalker.records.checkpoint import Checkpoint, CheckpointContext
from appwalker.records.job import WalkJob
from appwalker.records.scenario import Scenario, ScenarioResult
from appwalker.runtime.checkpoints.waiting import Checkpoints
from appwalker.storage.checkpoints import POLL_S, checkpoint_id


def judged_result(
    checkpoints: Checkpoints,
    job: WalkJob,
    number: int,
    scenario: Scenario,
    result: ScenarioResult,
    screenshots: Mapping[int, bytes],
) -> ScenarioResult:
    """A judge can turn a pass into something else, and never the other way round."""
    for index, step in enumerate(scenario.steps[: result.step]):
        if step.is_assertion:
            continue
        now = datetime.now(UTC)
        question = Checkpoint(
            checkpoint_id=checkpoint_id(job.walk_id, number, index),
            walk_id=job.walk_id,
            owner=job.owner,
            app_name=job.app_name,
            kind="replay",
            prompt=f"Verify that step {index + 1} of {len(scenario.steps)} did what it should",
            context=CheckpointContext(
                scenario_id=scenario.scenario_id, scenario_steps=scenario.steps, step=index, result=result
            ),
            created_at=now,
            expires_at=now + timedelta(seconds=job.config.checkpoint_timeout_s),
        )
        checkpoint = checkpoints.ask(question, screenshots.get(index))
        while checkpoint.status == "pending":
            time.sleep(POLL_S)
            checkpoint = checkpoints.get(checkpoint.checkpoint_id)
        if checkpoint.verdict not in ("pass", "skip"):
            return _ended_by(checkpoint, result)
    return result


def _ended_by(checkpoint: Checkpoint, result: ScenarioResult) -> ScenarioResult:
    reason = f"The verdict on {checkpoint.checkpoint_id} is {checkpoint.verdict}. {checkpoint.verdict_notes}"
    if checkpoint.verdict == "fail":
        return ScenarioResult(outcome="failed", step=checkpoint.context.step, reason=reason.strip())
    if result.outcome == "passed":
        return ScenarioResult(outcome="blocked", step=checkpoint.context.step, reason=reason.strip())
    return result
