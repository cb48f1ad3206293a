import threading

import pytest

from appwalker.errors import AppWalkerError
from appwalker.records.login import Login
from appwalker.records.scenario import Scenario
from appwalker.records.step import Step
from tests.support.servers import until
from tests.support.toy_services import Actuator, Diagnostics, Emitter, Fleet, Frontier, job

LOGIN = Login(username="ann", password="hunter2-xyz")


def changed(walk_job, **fields):
    return walk_job.model_copy(update=fields)


def test_the_same_id_twice_is_one_walk_even_once_redis_has_forgotten_it(fleet):
    done, same = [], job()
    submitters = [threading.Thread(target=fleet.client.submit, args=(same,)) for _ in range(4)]
    for submitter in submitters:
        submitter.start()
    for submitter in submitters:
        submitter.join()
    fleet.start(Frontier(), Emitter(), Actuator(lambda message, _: done.append(message.seq)))
    first = fleet.client.wait(same.walk_id, 60)
    fleet.ledger.redis.flushall()
    assert fleet.client.walk(same) == first
    assert (len(done), [walk.status for walk in fleet.archive.walks()]) == (3, ["completed"])


def test_a_waiting_walk_names_each_absent_service(fleet):
    walk_id = fleet.client.submit(job())
    for service in (Frontier(), Actuator(), Emitter()):
        until(lambda service=service: fleet.client.progress(walk_id).waiting_for == service.name)
        assert fleet.client.wait(walk_id, 0) is None
        fleet.start(service)
    assert fleet.client.wait(walk_id, 60).status == "completed"
    assert fleet.client.progress(walk_id).waiting_for is None


@pytest.mark.parametrize(("tester", "named"), [(None, "no actuator"), ("lab-9", "no tester lab-9")])
def test_a_walk_that_no_browser_takes_ends_as_an_error(redis_server, tmp_path, tester, named):
    with Fleet(redis_server, tmp_path, lease_s=600) as fleet:
        fleet.start(Frontier(), Emitter())
        walk_id = fleet.client.submit(changed(job(), vm_name=tester))
        until(lambda: fleet.client.progress(walk_id).waiting_for)
        fleet.ledger.redis.hset(f"appwalker:walk:{walk_id}:meta", "begin_by", 0)
        walk = fleet.client.wait(walk_id, 60)
    assert (walk.status, walk.end_reason) == ("error", "no_browser")
    assert named in walk.error


def test_a_pinned_walk_goes_to_its_tester_alone(fleet):
    by = []
    fleet.start(Frontier(), Emitter(), Actuator(lambda *_: by.append("other")), vm_name="other")
    walk_id = fleet.client.submit(changed(job(), vm_name="Lab 1/ä"))
    until(lambda: fleet.client.progress(walk_id).waiting_for == "tester Lab 1/ä")
    fleet.start(Actuator(lambda *_: by.append("pinned")), vm_name="Lab 1/ä")
    assert fleet.client.wait(walk_id, 60)
    assert by == ["pinned"] * 3


def test_testers_register_and_leave(fleet):
    worker = fleet.start(Frontier(), Actuator(), vm_name="lab-1", threads=3)
    (tester,) = until(lambda: [one for one in fleet.client.roster.testers() if one.browser_version])
    assert (tester.vm_name, tester.browser_version, tester.capacity) == ("lab-1", "Toy/1", 3)
    until(lambda: fleet.client.roster.testers()[0].seen_at > tester.seen_at)
    worker.stop()
    assert fleet.client.roster.testers() == []


def test_a_greedy_walk_takes_turns_with_a_later_one(fleet):
    order = []
    fleet.start(Frontier(), Emitter())
    greedy = fleet.client.submit(job(max_states=40, workers=64))
    until(lambda: fleet.client.progress(greedy).waiting_for == "actuator")
    modest = fleet.client.submit(job(max_states=6))
    until(lambda: fleet.client.progress(modest).waiting_for == "actuator")
    fleet.start(Actuator(lambda _, work: order.append(work.job.walk_id)), threads=1)
    assert fleet.client.wait(greedy, 60)
    assert order[:14].count(modest) == 6


def test_a_walk_never_has_more_browsers_than_its_cap(fleet):
    together, inside, most = threading.Barrier(3, timeout=30), set(), []

    def act(message, work):
        inside.add(message.seq)
        together.wait()
        most.append(len(inside))
        together.wait()
        inside.remove(message.seq)

    fleet.start(Frontier(), Emitter(), Actuator(act), Actuator(act), threads=4)
    assert fleet.client.walk(job(max_states=12, workers=3)).totals.states == 12
    assert set(most) == {3}


def test_stop_cancels_running_work_and_keeps_its_result(fleet):
    worker = fleet.start(Frontier(), Emitter(), Actuator(lambda _, work: work.cancelled.wait(120)))
    walk_id = fleet.client.submit(job(max_states=50))
    until(lambda: worker.busy == 2)
    fleet.client.stop(walk_id)
    walk = fleet.client.wait(walk_id, 60)
    assert (walk.status, walk.end_reason, walk.totals.states) == ("stopped", "stopped", 2)


def test_a_login_is_kept_encrypted_by_owner_and_app_until_it_is_deleted(fleet, tmp_path):
    logins = []
    walk_id = fleet.client.submit(changed(job(max_states=1), owner="ann"), LOGIN)
    redis = fleet.ledger.redis
    redis.config_set("rdbcompression", "no")
    assert not any(b"hunter2" in redis.dump(key) for key in redis.scan_iter())
    assert not any(b"hunter2" in path.read_bytes() for path in tmp_path.rglob("*.json"))

    fleet.start(Frontier(), Emitter(), Actuator(lambda _, work: logins.append(work.login)))
    fleet.client.wait(walk_id, 60)
    fleet.client.walk(changed(job(max_states=1), owner="ann", login_profile="toy"))
    fleet.client.walk(changed(job(max_states=1), owner="ann"))
    assert logins == [LOGIN, LOGIN, None]

    with pytest.raises(AppWalkerError, match="no login profile"):
        fleet.client.submit(changed(job(), owner="bob", login_profile="toy"))
    with pytest.raises(AppWalkerError, match="sent nowhere else"):
        fleet.client.submit(changed(job(), owner="ann", login_profile="toy", app_url="http://127.0.0.1:81/"))
    assert fleet.client.profiles.delete("ann", "toy")
    with pytest.raises(AppWalkerError, match="no login profile"):
        fleet.client.submit(changed(job(), owner="ann", login_profile="toy"))


def test_replays_come_back_in_order_and_store_no_walk(fleet):
    fleet.start(Actuator(), Diagnostics())
    outcomes = ["failed", "passed", "blocked"]
    scenarios = [Scenario(steps=[Step(action_type="open_url", value=outcome)]) for outcome in outcomes]
    assert [result.outcome for result in fleet.client.replay(job(), scenarios)] == outcomes
    assert fleet.archive.store.keys("") == []


def test_bad_input_is_named(fleet):
    with pytest.raises(AppWalkerError, match="app_url: it must be an http"):
        fleet.client.submit(changed(job(), app_url="file:///etc/hosts"))
    with pytest.raises(AppWalkerError, match="no walk 'nobody'"):
        fleet.client.wait("nobody")
    assert fleet.archive.walks() == []
