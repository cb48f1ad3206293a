"""The real emitter and ledger, from the point where a walk's browser work is done."""

import pytest

from appwalker.settings import Settings
from appwalker_services.cli.embedded import embedded
from appwalker_services.emitter.service import EmitterService
from tests.support.checkpoints import start_review
from tests.support.servers import RedisServer, until
from tests.support.toy_services import Fleet


@pytest.fixture
def fleet(redis_server, tmp_path):
    with Fleet(redis_server, tmp_path / "store") as started:
        yield started


def all_pending(client, count):
    return until(lambda: len(found := client.checkpoints.pending()) == count and found)


def is_asleep(client, walk_id):
    return [(row.ready, row.running) for row in client.ledger.backlog(walk_id)] == [(0, 0)]


def test_only_approved_scenarios_are_saved_and_every_finding_stays(fleet):
    fleet.start(EmitterService())
    client, verdicts = fleet.client, ["pass", "fail", "investigate", "skip", "timeout"]
    walk_id = start_review(client, scenarios=5)
    for checkpoint, verdict in zip(all_pending(client, 5), verdicts, strict=True):
        assert client.progress(walk_id).status == "running"
        client.checkpoints.submit(checkpoint.checkpoint_id, verdict, f"I say {verdict}")

    walk = client.wait(walk_id, 60)
    assert (walk.status, walk.totals.scenarios_emitted) == ("completed", 2)
    assert walk.scenario_ids == ["scenario0", "scenario2"]
    assert [finding.scenario_id for finding in walk.findings] == ["scenario0", None, "scenario2", None, None]
    assert client.archive.store.keys("scenarios/") == ["scenarios/scenario0.json", "scenarios/scenario2.json"]
    assert [note.rpartition(" ")[2] for note in walk.coverage.notes] == verdicts[1:]
    assert client.archive.store.keys("waiting-walks/") == []


def test_a_waiting_walk_holds_no_worker_and_outlives_the_one_that_asked(fleet):
    client, worker = fleet.client, fleet.start(EmitterService(), threads=1)
    first, second = start_review(client), start_review(client)
    all_pending(client, 2)
    until(lambda: is_asleep(client, first) and is_asleep(client, second) and not worker.busy)
    worker.stop()

    client.checkpoints.submit(client.checkpoints.pending(second)[0].checkpoint_id, "pass")
    fleet.start(EmitterService(), threads=1)
    assert client.wait(second, 60).scenario_ids == ["scenario0"]
    assert client.progress(first).status == "running"


def test_a_waiting_walk_outlives_a_restart_of_redis(tmp_path):
    with (
        RedisServer("--appendonly", "yes", "--appendfsync", "always") as redis,
        Fleet(redis, tmp_path) as fleet,
    ):
        client = fleet.client
        fleet.start(EmitterService())
        walk_id = start_review(client)
        (asked,) = all_pending(client, 1)
        until(lambda: is_asleep(client, walk_id))
        redis.kill()
        client.checkpoints.submit(asked.checkpoint_id, "pass")
        redis.start()
        assert client.wait(walk_id, 60).scenario_ids == ["scenario0"]


def test_a_silent_judge_times_out(fleet):
    fleet.start(EmitterService())
    walk_id = start_review(fleet.client, checkpoint_timeout_s=0.3)
    walk = fleet.client.wait(walk_id, 60)
    assert (walk.status, walk.scenario_ids, len(walk.findings)) == ("completed", [], 1)
    assert [one.verdict for one in fleet.client.checkpoints.of_walk(walk_id)] == ["timeout"]


def test_a_stop_ends_the_wait_and_keeps_what_was_approved(fleet):
    fleet.start(EmitterService())
    client = fleet.client
    walk_id = start_review(client, scenarios=2)
    client.checkpoints.submit(all_pending(client, 2)[0].checkpoint_id, "pass")
    client.stop(walk_id)
    walk = client.wait(walk_id, 60)
    assert (walk.status, walk.scenario_ids) == ("stopped", ["scenario0"])
    assert [one.verdict for one in client.checkpoints.of_walk(walk_id)] == ["pass", "skip"]


def test_an_embedded_walk_goes_on_in_the_next_process(tmp_path):
    settings = Settings(home=tmp_path)
    with embedded(settings, [EmitterService()]) as client:
        socket = client.ledger.redis.get_connection_kwargs()["path"]
        walk_id = start_review(client, redis_socket=socket)
        (asked,) = all_pending(client, 1)
        assert client.resume_waiting() == []

    with embedded(settings, [EmitterService()]) as client:
        assert client.resume_waiting() == [walk_id]
        assert client.checkpoints.pending() == [asked]
        assert client.archive.walk(walk_id).status == "running"
        client.checkpoints.submit(asked.checkpoint_id, "pass")
        assert client.wait(walk_id, 60).scenario_ids == ["scenario0"]
