"""Checkpoints for tests, and walks that wait for them."""

import uuid
from datetime import UTC, datetime, timedelta

from appwalker.records.checkpoint import Checkpoint, CheckpointContext
from appwalker.records.config import WalkConfig
from appwalker.records.job import WalkJob
from appwalker.records.step import Step
from appwalker.runtime.checkpoints import checkpoint_id
from appwalker.runtime.messages import AwaitVerdicts
from appwalker.storage.archive import Summary, blank_walk
from tests.support.records import APP, a_finding, a_scenario, a_walk


def a_checkpoint(walk_id="walk-1", owner="ann", lasts_s=600, **fields):
    now = datetime.now(UTC)
    defaults = {
        "checkpoint_id": checkpoint_id(walk_id, uuid.uuid4()),
        "kind": "mine",
        "prompt": "Verify it",
        "context": CheckpointContext(scenario_steps=[Step(action_type="open_url", value=APP)]),
        "created_at": now,
        "expires_at": now + timedelta(seconds=lasts_s),
    }
    return Checkpoint(walk_id=walk_id, owner=owner, **defaults | fields)


def start_review(client, scenarios=1, redis_socket=None, **config):
    """Open a walk that has done all its browser work, and return its id."""
    job = WalkJob(app_url=APP, config=WalkConfig(mining_verification="polling", **config))
    findings = [a_finding(number, scenario_id=f"scenario{number}") for number in range(scenarios)]
    walk = a_walk(walk_id=job.walk_id, config=job.config, findings=findings)
    client.archive.announce(Summary(walk=blank_walk(job, walk.started_at), redis_socket=redis_socket))
    review = AwaitVerdicts(walk=walk, scenarios=[a_scenario(finding) for finding in findings])
    client.ledger.open(job, [review], walk.started_at)
    return job.walk_id
