import pytest

from appwalker.records.walk import Coverage, HeldBack
from appwalker.runtime.messages import Assemble
from appwalker_services.emitter.machine import Emitter
from appwalker_services.emitter.scenarios import scenario_for
from tests.support.proofs import APP, click, finding, finished_walk, opening, sighting

PATH = [opening(), click("Save")]


def test_every_blocker_and_major_gets_a_scenario_of_its_own_name():
    found = [finding(sighting(rank, severity=rank), PATH) for rank in ("blocker", "major", "minor")]
    [publish] = Emitter().apply(Assemble(walk=finished_walk(findings=found)))
    assert [one.scenario_id for one in publish.walk.findings] == [*publish.walk.scenario_ids, None]
    assert publish.walk.totals.scenarios_emitted == len({one.name for one in publish.scenarios}) == 2


def test_ids_hold_across_walks_and_differ_between_apps():
    walks = [finished_walk(), finished_walk(walk_id="w2"), finished_walk(app_name="blog")]
    first, again, other = (scenario_for(walk, finding(sighting(), PATH)).scenario_id for walk in walks)
    assert first == again != other


@pytest.mark.parametrize("label", ["../../x", "保存", "Café " * 50, "$(rm)\n"])
def test_a_name_is_safe_for_a_file_and_a_module(label):
    name = scenario_for(finished_walk(), finding(sighting(), [opening(), click(label)])).name
    assert name.isascii() and name.isidentifier() and len(name) < 70


@pytest.mark.parametrize(
    ("check", "facts", "assertion"),
    [
        ("uncaught_exception", {"error": "x is null"}, ("assert_no_error", "x is null")),
        ("failed_request", {"path": "/api/orders/{id}/lines"}, ("assert_no_error", "/api/orders/")),
        ("dead_control", {}, ("assert_check", "dead_control")),
    ],
)
def test_the_last_step_asserts_the_bug(check, facts, assertion):
    *steps, last = scenario_for(finished_walk(), finding(sighting(check=check, facts=facts), PATH)).steps
    assert (steps, (last.action_type, last.value), last.expect.check) == (PATH, assertion, check)


def test_a_socket_and_an_address_that_may_take_reads_are_not_blocked_by_route():
    sent = ["SOCKET ws://localhost:3000/live", f"POST {APP}/rpc", f"POST {APP}/orders/3/approve"]
    coverage = Coverage(held_back=[HeldBack(kind="request", what=what, url=APP, reason="") for what in sent])
    scenario = scenario_for(finished_walk(coverage=coverage), finding(sighting(), PATH))
    assert [(one.method, one.route) for one in scenario.blocked_requests] == [
        ("POST", "/orders/{id}/approve")
    ]


def test_what_the_walk_held_back_is_blocked_by_route():
    held = [("request", f"DELETE {APP}/api/orders/{n}?force=1") for n in (1, 2)] + [("control", "Delete all")]
    coverage = Coverage(held_back=[HeldBack(kind=k, what=what, url=APP, reason="") for k, what in held])
    scenario = scenario_for(finished_walk(coverage=coverage), finding(sighting(), PATH))
    assert [(one.method, one.route) for one in scenario.blocked_requests] == [("DELETE", "/api/orders/{id}")]
