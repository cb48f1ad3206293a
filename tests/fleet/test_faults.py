"""Whatever dies in mid-walk, the walk ends with the undisturbed result. The tests share one fleet."""

import contextlib
import json
import signal
import threading
import time

import psutil
import pytest

from appwalker.records.config import WalkConfig
from appwalker.records.job import WalkJob
from appwalker.runtime.broker import Broker, Delivery
from appwalker.runtime.ledger import QueueTicket
from appwalker.runtime.worker import MAX_ATTEMPTS
from tests.support.fleet import ProcessFleet, result_of
from tests.support.servers import lives, until
from tests.support.sites import Site
from tests.support.ten_states import BUG_PATHS, PATHS, ten_states

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]

LEASE_S = 3
WALK_ENDS_WITHIN_S = 400


class Allotment(Site):
    """Calls `on_hit` before it answers a request."""

    def __init__(self):
        super().__init__(ten_states())
        self.on_hit = lambda hit: None

    def answer(self, hit):
        self.on_hit(hit)
        return super().answer(hit)


@pytest.fixture(scope="module")
def app():
    with contextlib.closing(Allotment()) as site:
        yield site


@pytest.fixture(scope="module")
def fleet():
    with ProcessFleet(lease_s=LEASE_S) as started:
        started.start()
        yield started


@pytest.fixture(scope="module")
def undisturbed(fleet, app):
    return finish(fleet, submit(fleet, app))


@pytest.fixture(autouse=True)
def _healthy_fleet(fleet, app, undisturbed):
    yield
    app.on_hit = lambda hit: None
    for walk_id in fleet.client.ledger.running_walks():
        fleet.client.stop(walk_id)
    fleet.revive()
    for worker in fleet.workers:
        worker.await_start()


def submit(fleet, app):
    return fleet.client.submit(WalkJob(app_url=f"{app.url}/", config=WalkConfig(fuzz="valid")))


def finish(fleet, walk_id):
    def ended():
        fleet.revive()
        return fleet.client.wait(walk_id, 0.1)

    return until(ended, WALK_ENDS_WITHIN_S)


@contextlib.contextmanager
def mid_walk(fleet, app, path="/tools", method="GET"):
    """Gives a new walk's id once its browser has asked for the path. The answer waits for the block."""
    arrived, go_on = threading.Event(), threading.Event()

    def hold(hit):
        if (hit.method, hit.path) == (method, path):
            arrived.set()
            go_on.wait(60)

    app.on_hit = hold
    walk_id = submit(fleet, app)
    assert arrived.wait(WALK_ENDS_WITHIN_S)
    try:
        yield walk_id
    finally:
        go_on.set()


def test_the_undisturbed_walk_finds_ten_states_and_three_bugs(undisturbed):
    assert sorted(state.route_template for state in undisturbed.states) == sorted(PATHS)
    assert sorted(f.route_template for f in undisturbed.findings if f.severity != "info") == sorted(BUG_PATHS)
    assert [(write.method, write.maybe_repeated) for write in undisturbed.writes] == [("POST", False)]


@pytest.mark.parametrize(
    "service",
    [
        "frontier",
        "actuator",
        *(pytest.param(one, marks=pytest.mark.acceptance) for one in ("diagnostics", "deduper", "emitter")),
    ],
)
def test_kill_9(fleet, app, undisturbed, service):
    (worker,) = fleet.of(service)
    with mid_walk(fleet, app, "/thanks" if service in ("deduper", "emitter") else "/tools") as walk_id:
        worker.kill()
    assert result_of(finish(fleet, walk_id)) == result_of(undisturbed)


def test_a_write_whose_tester_died_is_listed_as_maybe_repeated(fleet, app, undisturbed):
    with mid_walk(fleet, app, "/notes", "POST") as walk_id:
        fleet.of("actuator")[0].kill()
    walk = finish(fleet, walk_id)
    assert result_of(walk) == result_of(undisturbed)
    assert any(write.maybe_repeated and write.url.endswith("/notes") for write in walk.writes)
    assert "repeated" in fleet.client.archive.files(walk_id).get("report.md").decode()


def test_chromium_killed(fleet, app, undisturbed):
    with mid_walk(fleet, app) as walk_id:
        for process in fleet.of("actuator")[0].descendants():
            with contextlib.suppress(psutil.NoSuchProcess):
                if process.name() != "sh":
                    process.kill()
    assert result_of(finish(fleet, walk_id)) == result_of(undisturbed)


@pytest.mark.acceptance
def test_a_tester_frozen_and_then_thawed(fleet, app, undisturbed):
    (frozen,) = fleet.of("actuator")
    with mid_walk(fleet, app) as walk_id:
        frozen.process.send_signal(signal.SIGSTOP)
    stand_in = fleet.add("actuator")
    try:
        until(lambda: any(item["attempt"] > 1 for item in stand_in.events("item")), WALK_ENDS_WITHIN_S)
        frozen.process.send_signal(signal.SIGCONT)
        assert result_of(finish(fleet, walk_id)) == result_of(undisturbed)
        until(lambda: any(item["outcome"] == "lost" for item in frozen.events("item")), 120)
    finally:
        frozen.process.send_signal(signal.SIGCONT)
        fleet.workers.remove(stand_in)
        stand_in.process.terminate()
        stand_in.process.wait()


def test_sigterm_drains_a_tester(fleet, app, undisturbed):
    (worker,) = fleet.of("actuator")
    with mid_walk(fleet, app, "/notes", "POST") as walk_id:
        browsers = worker.descendants()
        worker.process.terminate()
        until(lambda: worker.get("/readyz").text == "draining\n")
    assert worker.process.wait(60) == 0
    until(lambda: not any(map(lives, browsers)))
    walk = finish(fleet, walk_id)
    assert result_of(walk) == result_of(undisturbed)
    assert walk.writes == undisturbed.writes


def test_redis_restarted(fleet, app, undisturbed):
    with mid_walk(fleet, app) as walk_id:
        fleet.redis.kill()
    time.sleep(LEASE_S + 1)
    fleet.redis.start()
    assert all(worker.running for worker in fleet.workers)
    assert result_of(finish(fleet, walk_id)) == result_of(undisturbed)


@pytest.mark.parametrize("seconds", [LEASE_S + 1, pytest.param(30, marks=pytest.mark.acceptance)])
def test_minio_away(fleet, app, undisturbed, seconds):
    with mid_walk(fleet, app) as walk_id:
        fleet.minio.kill()
    time.sleep(seconds)
    fleet.minio.start()
    walk = finish(fleet, walk_id)
    assert result_of(walk) == result_of(undisturbed)
    assert all(fleet.client.archive.files(walk_id).get(state.screenshot) for state in walk.states)


def test_messages_twice_and_out_of_order(fleet, app, undisturbed):
    redis = fleet.client.ledger.redis
    broker, copies = Broker(redis, LEASE_S), 0
    walk_id = submit(fleet, app)
    while not (walk := fleet.client.wait(walk_id, 0.3)):
        # Every item so far, closed ones too, in an order that has nothing to do with theirs.
        for item_id, record in sorted(redis.hgetall(f"appwalker:walk:{walk_id}:items").items(), reverse=True):
            service = json.loads(record).get("service", "frontier")
            copies += 1
            broker.deliver_all(
                [Delivery(service, service, QueueTicket(walk_id=walk_id, item_id=item_id), f"copy-{copies}")]
            )
    assert copies > len(walk.states)
    assert result_of(walk) == result_of(undisturbed)
    assert walk.writes == undisturbed.writes


@pytest.mark.acceptance
def test_a_page_that_kills_every_worker_that_opens_it(fleet, app, undisturbed):
    deaths = []

    def poison(hit):
        if hit.path == "/pots":
            deaths.append(hit)
            fleet.of("actuator")[0].kill()

    app.on_hit = poison
    walk = finish(fleet, submit(fleet, app))
    assert 1 <= len(deaths) <= MAX_ATTEMPTS
    assert result_of(walk).findings == result_of(undisturbed).findings
    assert {state.route_template for state in walk.states} == set(PATHS) - {"/pots"}
    assert [one.label for one in walk.coverage.untried if one.fate == "unreachable"] == ["Pots"]
