import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from appwalker.errors import AppWalkerError
from appwalker.runtime.checkpoints import Checkpoints, NoCheckpoint
from appwalker.runtime.ledger import Ledger
from appwalker.settings import Settings
from appwalker.storage.archive import Archive
from appwalker.storage.connection import local_redis
from appwalker.storage.stores import open_store
from tests.support.checkpoints import a_checkpoint


@pytest.fixture(params=["folder", "s3"])
def archive(request, tmp_path):
    s3 = request.getfixturevalue("minio_server").settings() if request.param == "s3" else {}
    store = open_store(Settings(home=tmp_path, **s3))
    store.check()
    return Archive(store)


@pytest.fixture
def checkpoints(archive, redis_server):
    return Checkpoints(archive, Ledger(local_redis(redis_server.socket)))


def test_of_many_verdicts_at_once_one_stands(checkpoints):
    name = checkpoints.ask(a_checkpoint(), None).checkpoint_id
    verdicts = ["pass", "fail", "investigate", "skip", "timeout"]
    together = threading.Barrier(len(verdicts))

    def judge(verdict):
        together.wait()
        return checkpoints.submit(name, verdict, f"says {verdict}", by=verdict)

    with ThreadPoolExecutor(len(verdicts)) as pool:
        answers = list(pool.map(judge, verdicts))

    standing = checkpoints.get(name)
    assert [stands for _, stands in answers].count(True) == 1
    assert all(checkpoint == standing for checkpoint, _ in answers)
    assert (standing.resolved_by, standing.verdict_notes) == (standing.verdict, f"says {standing.verdict}")
    assert checkpoints.pending() == []


def test_a_verdict_after_the_time_is_too_late(checkpoints):
    name = checkpoints.ask(a_checkpoint(lasts_s=-1), None).checkpoint_id
    checkpoint, stands = checkpoints.submit(name, "pass", by="ann")
    assert (checkpoint.verdict, checkpoint.resolved_by, stands) == ("timeout", None, False)


def test_pending_ones_come_oldest_first_by_owner_and_walk(checkpoints):
    places = [("w1", "ann"), ("w2", "bob"), ("w3", "ann"), ("w1", "ann")]
    asked = [checkpoints.ask(a_checkpoint(*place), None) for place in places]
    assert checkpoints.pending() == asked
    assert checkpoints.pending(owner="ann") == [asked[0], asked[2], asked[3]]
    assert checkpoints.pending("w1") == [asked[0], asked[3]]
    assert checkpoints.pending("w2", owner="ann") == []


def test_a_long_poll_returns_what_is_asked_meanwhile(checkpoints):
    question = a_checkpoint()
    threading.Timer(0.1, checkpoints.ask, (question, None)).start()
    assert checkpoints.pending(wait_s=25) == [question]


def test_asking_again_neither_reopens_nor_prolongs(checkpoints):
    first = checkpoints.ask(a_checkpoint(), b"jpeg")
    name = first.checkpoint_id
    assert checkpoints.ask(a_checkpoint(checkpoint_id=name, lasts_s=9000), b"jpeg") == first
    checkpoints.submit(name, "fail")
    checkpoints.ask(a_checkpoint(checkpoint_id=name), b"jpeg")
    assert (checkpoints.pending(), checkpoints.get(name).verdict) == ([], "fail")


def test_they_go_with_their_walk(checkpoints, archive):
    gone, kept = (checkpoints.ask(a_checkpoint(walk_id), b"jpeg") for walk_id in ("w1", "w2"))
    archive.delete("w1")
    assert (checkpoints.pending(), checkpoints.of_walk("w1")) == ([kept], [])
    assert checkpoints.screenshot(gone.checkpoint_id) is None


@pytest.mark.parametrize("archive", ["folder"], indirect=True)
def test_bad_input_is_named(checkpoints):
    name = checkpoints.ask(a_checkpoint(), None).checkpoint_id
    for wait_s in (-1, 26, float("nan")):
        with pytest.raises(AppWalkerError, match="wait_seconds"):
            checkpoints.pending(wait_s=wait_s)
    with pytest.raises(AppWalkerError, match="verdict"):
        checkpoints.submit(name, "maybe")
    with pytest.raises(AppWalkerError, match="notes"):
        checkpoints.submit(name, "pass", "x" * 4001)
    for unknown in ("", "cp-1", f"{name}.resolved", "../walks/x"):
        with pytest.raises(NoCheckpoint):
            checkpoints.get(unknown)
    assert checkpoints.get(name).status == "pending"
