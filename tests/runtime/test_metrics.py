import json
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

from appwalker.records.exploration import Tally
from appwalker.runtime import messages as m
from appwalker.runtime.metrics import LARGE_FLEET, MAX_PHASES, Metrics
from appwalker.runtime.roster import Member
from appwalker.storage.stores import StoreError
from tests.support.servers import until
from tests.support.toy_services import Actuator, Emitter, Frontier, job


def value(metrics, name, **labels):
    return metrics.registry.get_sample_value(f"appwalker_{name}", labels)


def test_gauges_and_counters_follow_a_walk(fleet):
    frontier, actuator, emitter = (
        Metrics(name, fleet.ledger) for name in ("frontier", "actuator", "emitter")
    )
    fleet.start(Frontier(), observer=frontier)
    fleet.start(Emitter(), observer=emitter)
    walk_id = fleet.client.submit(job(max_states=5, workers=4))
    until(lambda: value(frontier, "queue_depth", queue="actuator") == 4)
    until(lambda: value(frontier, "queue_age_seconds", queue="actuator") > 0)
    assert value(emitter, "walks_running") == 1
    assert value(emitter, "workers", component="actuator") == 0

    def fail_once(message, work):
        assert value(frontier, "testers_busy") >= 1
        assert message.seq or work.attempt > 1

    fleet.start(Actuator(fail_once), observer=actuator)
    assert fleet.client.wait(walk_id, 60)
    until(lambda: value(emitter, "walks_total", status="completed") == 1)
    until(lambda: value(actuator, "items_total", component="actuator", outcome="done") == 5)
    assert value(actuator, "retries_total", component="actuator") == 1
    assert value(frontier, "states_total") == 5
    assert value(frontier, "phase_seconds_total", phase="settle") == 2.5
    assert value(frontier, "phase_seconds_total", phase="queue") > 0
    assert (value(frontier, "testers_busy"), value(frontier, "testers_capacity")) == (0, 2)


def test_the_actuators_of_a_large_fleet_leave_the_gauges_to_the_others(fleet):
    frontier, actuator = (Metrics(name, fleet.ledger) for name in ("frontier", "actuator"))
    tester = Member(worker_id="", service="actuator", vm_name="vm", capacity=2, seen_at=datetime.now(UTC))
    for number in range(LARGE_FLEET):
        fleet.client.roster.beat(tester.model_copy(update={"worker_id": str(number)}))
    assert value(actuator, "testers_capacity") == 2 * LARGE_FLEET

    fleet.client.roster.beat(tester)
    assert (value(actuator, "redis_up"), value(actuator, "testers_capacity")) == (1, None)
    assert value(frontier, "testers_capacity") == 2 * LARGE_FLEET + 2


def test_the_dashboard_times_no_item_that_waits_for_a_model():
    dashboard = json.loads((Path(__file__).parents[2] / "helm/appwalker/files/dashboard.json").read_text())
    panel = next(one for one in dashboard["panels"] if one["title"].startswith("Time for an item"))
    kinds = {
        one.model_fields["kind"].default
        for one in vars(m).values()
        if isinstance(one, type) and getattr(one, "waits_for_model", None)
    }
    assert set(re.search('kind!~"(.*?)"', panel["targets"][0]["expr"])[1].split("|")) == kinds


def test_phases_are_bounded(fleet):
    metrics = Metrics("frontier", fleet.ledger)
    tally = Tally(seconds_by_phase={f"phase-{number}": 1 for number in range(100)})
    metrics.completed(m.Expanded(seq=0, tally=tally), {})
    assert value(metrics, "phase_seconds_total", phase="other") == 100 - MAX_PHASES


def test_failures_of_the_store_and_of_redis_show(fleet, redis_server):
    metrics = Metrics("emitter", fleet.ledger)
    with pytest.raises(StoreError):
        metrics.watching(fleet.archive.store).put("../up", b"")
    redis_server.kill()
    assert value(metrics, "store_errors_total", operation="put") == 1
    assert (value(metrics, "redis_up"), value(metrics, "walks_running")) == (0, None)


def test_the_manual_lists_exactly_these_metrics(fleet):
    families = Metrics("frontier", fleet.ledger).registry.collect()
    names = {family.name + "_total" * (family.type == "counter") for family in families}
    manual = (Path(__file__).parents[2] / "docs/fleet.md").read_text()
    assert set(re.findall(r"^\| `(appwalker_\w+)`", manual, re.MULTILINE)) == {
        name for name in names if name.startswith("appwalker_")
    }
