import json
from datetime import UTC, datetime, timedelta

import pytest

from appwalker.errors import AppWalkerError
from appwalker.records.scenario import Scenario
from appwalker.records.step import Step
from appwalker.storage.archive import Archive, blank_walk
from appwalker.storage.archive.index import WalkIndex
from appwalker.storage.connection import local_redis
from appwalker.storage.stores.folder import FolderStore
from appwalker_services.cli.main import run
from tests.support.toy_services import Fleet, job


def finished(walk_id, days_ago=0, **fields):
    started_at = datetime.now(UTC) - timedelta(days=days_ago)
    fields = {"walk_id": walk_id, "status": "completed", "finished_at": started_at} | fields
    return blank_walk(job(), started_at).model_copy(update=fields)


def ids(walks):
    return [walk.walk_id for walk in walks]


@pytest.fixture(params=["store alone", "indexed"])
def archive(request, tmp_path):
    store = FolderStore(tmp_path / "store")
    if request.param == "store alone":
        return Archive(store)
    return Archive(store, WalkIndex(local_redis(request.getfixturevalue("redis_server").socket)))


def test_walks_are_listed_newest_first_and_filtered(archive):
    for walk in (
        finished("old", 3),
        finished("new", 1, status="error"),
        finished("shop", 2, app_name="shop"),
    ):
        archive.publish(walk, [])
    assert ids(archive.walks()) == ["new", "shop", "old"]
    assert ids(archive.walks(limit=1)) == ["new"]
    assert ids(archive.walks("toy", "completed")) == ["old"]
    archive.delete("shop")
    assert ids(archive.walks()) == ["new", "old"]


def test_the_start_of_an_id_is_enough_where_it_is_unique(archive):
    scenario = Scenario(scenario_id="s-123", steps=[Step(action_type="open_url", value="/")])
    archive.publish(finished("abc"), [scenario])
    archive.publish(finished("abcdef"), [])
    assert ids(map(archive.walk, ["abc", "abcd"])) == ["abc", "abcdef"]
    assert archive.scenario("s-1") == scenario
    for given, problem in {"ab": "give more", "x": "no walk", "../abc": "no walk", "": "no walk"}.items():
        with pytest.raises(AppWalkerError, match=problem):
            archive.walk(given)


def test_a_damaged_or_newer_record_is_named_and_hides_no_other(archive):
    for walk_id in ("good", "cut", "newer"):
        archive.publish(finished(walk_id), [])
    archive.store.put("walks/cut/walk.json", b'{"walk_id": "cu')
    archive.store.put("summaries/good.json", b"\0")
    archive.store.put("walks/newer/walk.json", b'{"format_version": 99}')
    assert "good" in ids(archive.walks())
    for walk_id, problem in {"cut": "is damaged", "newer": "upgrade"}.items():
        with pytest.raises(AppWalkerError, match=problem):
            archive.walk(walk_id)


def test_reindex_rebuilds_an_empty_redis_and_ends_the_walks_that_it_lost(redis_server, tmp_path):
    index = WalkIndex(local_redis(redis_server.socket))
    with Fleet(redis_server, tmp_path, archive=Archive(FolderStore(tmp_path), index)) as fleet:
        fleet.archive.publish(finished("done", 1), [])
        lost = fleet.client.submit(job())
        fleet.ledger.redis.flushall()
        alive = fleet.client.submit(job())
        assert fleet.client.reindex() == 3
        listed = {summary.walk.walk_id: summary.walk.status for summary in index.newest(None, None, 9)}
    assert listed == {"done": "completed", lost: "error", alive: "running"}


def test_listing_goes_on_without_redis(redis_server, tmp_path):
    archive = Archive(FolderStore(tmp_path), WalkIndex(local_redis(redis_server.socket)))
    archive.publish(finished("done"), [])
    redis_server.kill()
    assert ids(archive.walks()) == ["done"]


@pytest.fixture
def aged(tmp_path, monkeypatch):
    monkeypatch.setenv("APPWALKER_HOME", str(tmp_path))
    archive = Archive(FolderStore(tmp_path / "store"))
    walks = [finished("old", 40), finished("old-baseline", 41), finished("recent", 2)]
    for walk in [*walks, finished("running", 50, status="running", finished_at=None)]:
        archive.publish(walk, [])
        archive.files(walk.walk_id).put("screenshots/1.jpg", b"x")
    archive.store.put("baselines/local/toy.json", json.dumps({"walk_id": "old-baseline"}).encode())
    return archive


def test_prune_removes_old_walks_and_spares_baselines(aged, capsys):
    assert run(["prune", "--dry-run", "--json"]) == 0
    said = json.loads(capsys.readouterr().out)
    assert (said["removed"], said["spared"], len(aged.walks())) == (["old"], ["old-baseline"], 4)
    assert run(["prune", "--older-than", "1d", "--app", "another"]) == 0
    assert run(["prune", "--older-than", "4w"]) == 0
    assert ids(aged.walks()) == ["recent", "old-baseline", "running"]
    assert (aged.files("old").list(), len(aged.files("old-baseline").list())) == ([], 2)


def test_prune_removes_nothing_on_bad_input(aged, capsys):
    assert run(["prune", "--older-than", "30"]) == 2
    aged.store.put("baselines/local/other.json", b"{")
    assert run(["prune"]) == 2
    said = capsys.readouterr().err
    assert "--older-than" in said
    assert "baselines/local/other.json is damaged" in said
    assert len(aged.walks()) == 4
