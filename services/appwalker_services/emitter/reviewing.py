"""Holds a walk's scenarios back until an outside judge has given a verdict on each."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from appwalker.records.checkpoint import Checkpoint, CheckpointContext, FindingBrief
from appwalker.records.expectation import ExpectationResult
from appwalker.records.finding import Finding
from appwalker.records.mission import MissionResult
from appwalker.records.scenario import Scenario
from appwalker.records.walk import Walk
from appwalker.runtime.checkpoints import Checkpoints, checkpoint_id
from appwalker.runtime.messages import AwaitVerdicts, Publish
from appwalker.runtime.service import Work

LONGEST_SLEEP_S = 5.0
"""A verdict wakes the walk at once, unless it was given in a process with another Redis."""
_SAVED = ("pass", "investigate")
_NOTES_CHARACTERS = 200


def review(message: AwaitVerdicts, work: Work, checkpoints: Checkpoints) -> AwaitVerdicts | Publish:
    """Ask what has not been asked, and then either sleep or publish."""
    walk = message.walk
    if not message.round:
        checkpoints.hold(work.job, message)
    asked = [_asked(walk, scenario, work, checkpoints) for scenario in message.scenarios]
    pending = [one for one in asked if one.status == "pending"]
    if pending and checkpoints.is_stopped(walk.walk_id):
        walk = walk if walk.error else walk.model_copy(update={"status": "stopped", "end_reason": "stopped"})
        asked = [checkpoints.submit(one.checkpoint_id, "skip", "The walk was stopped.")[0] for one in asked]
    elif pending:
        left_s = (min(one.expires_at for one in pending) - datetime.now(UTC)).total_seconds()
        sleep_ms = int(max(0.05, min(left_s, LONGEST_SLEEP_S)) * 1000)
        return message.model_copy(update={"round": message.round + 1, "sleep_ms": sleep_ms})
    return with_verdicts(walk, message.scenarios, asked)


def with_verdicts(walk: Walk, scenarios: Sequence[Scenario], checkpoints: Sequence[Checkpoint]) -> Publish:
    """A finding was proven by replay, so it stays whatever becomes of its scenario."""
    walk, saved = walk.model_copy(deep=True), []
    for scenario, checkpoint in zip(scenarios, checkpoints, strict=True):
        notes = " ".join(checkpoint.verdict_notes.split())[:_NOTES_CHARACTERS]
        if checkpoint.verdict in _SAVED:
            flag = "" if checkpoint.verdict == "pass" else notes or "Its checkpoint's verdict is investigate."
            saved.append(scenario.model_copy(update={"needs_look": flag}))
        else:
            _origin_of(walk, scenario).scenario_id = None
        if checkpoint.verdict != "pass":
            fate = "was saved, and needs a look" if checkpoint.verdict in _SAVED else "was not saved"
            verdict = f"the verdict on {checkpoint.checkpoint_id} is {checkpoint.verdict}"
            walk.coverage.notes.append(f"The scenario {scenario.name} {fate}: {verdict}. {notes}".strip())
    walk.scenario_ids = [scenario.scenario_id for scenario in saved]
    walk.totals.scenarios_emitted = len(saved)
    walk.finished_at = datetime.now(UTC)
    wrong = [one for one, asked in zip(scenarios, checkpoints, strict=True) if asked.verdict == "fail"]
    return Publish(walk=walk, scenarios=saved, withdrawn=wrong)


def _asked(walk: Walk, scenario: Scenario, work: Work, checkpoints: Checkpoints) -> Checkpoint:
    name = checkpoint_id(walk.walk_id, scenario.scenario_id)
    if known := checkpoints.find(name):
        return known
    origin, now = _origin_of(walk, scenario), datetime.now(UTC)
    if isinstance(origin, Finding):
        shot = origin.evidence.after or origin.evidence.before
        task, picture = "captures the bug", shot.key if shot else None
        brief = FindingBrief.model_validate(origin, from_attributes=True)
    else:
        task, picture, brief = "carries out its mission", origin.screenshot, None
    question = Checkpoint(
        checkpoint_id=name,
        walk_id=walk.walk_id,
        owner=walk.owner,
        app_name=walk.app_name,
        kind="mine",
        prompt=f"Verify that the proposed scenario {task}",
        context=CheckpointContext(
            scenario_id=scenario.scenario_id, scenario_steps=scenario.steps, finding=brief
        ),
        created_at=now,
        expires_at=now + timedelta(seconds=walk.config.checkpoint_timeout_s),
    )
    return checkpoints.ask(question, work.files.get(picture) if picture else None)


def _origin_of(walk: Walk, scenario: Scenario) -> Finding | MissionResult | ExpectationResult:
    if scenario.mission:
        results: list[MissionResult | ExpectationResult] = [*walk.missions, *walk.expectations]
        return next(one for one in results if one.scenario_id == scenario.scenario_id)
    return next(finding for finding in walk.findings if finding.finding_id == scenario.finding_id)
