"""Walks and scenarios through the Python client, with real browsers."""

import threading

import pytest

from appwalker.api.client import GatewayClient, GatewayError
from appwalker.records.scenario import Scenario
from appwalker.records.step import Step
from tests.support.servers import until
from tests.support.sites import Site

pytestmark = pytest.mark.slow

HOME = '<h1>Home</h1><a href="/shed">Shed</a>'
SHED = '<h1>Shed</h1><button onclick="window.shears.sharpen()">Sharpen</button><button>Delete shed</button>'


def api_of(gateway, user):
    return GatewayClient(gateway.url, gateway.operations.tokens.create(user), user)


@pytest.fixture(scope="module")
def api(gateway):
    with api_of(gateway, "ada") as api:
        yield api


@pytest.fixture(scope="module")
def shed():
    site = Site({"/": HOME, "/shed": SHED})
    yield site
    site.close()


@pytest.fixture(scope="module")
def walked(api, shed):
    started = api.start_walk(shed.url, app_name="shed", mode="hybrid", max_states=9, fuzz="off")
    return started, list(api.events(started.walk_id)), api.walk(started.walk_id)


def test_a_walk_answers_at_once_and_streams_its_progress(gateway, walked):
    started, events, walk = walked

    assert (started.status, started.config.max_states, started.config.mode) == ("running", 9, "mechanical")
    assert "ran mechanically" in started.coverage.notes[0]
    assert started.report_url == f"{gateway.url}/api/tests/app-walks/{walk.walk_id}/report.html"
    assert (events[0].status, events[-1].status, events[-1].counters["states"]) == ("running", "completed", 2)
    assert (walk.owner, walk.totals.findings_by_severity.blocker) == ("ada", 1)


def test_a_walks_parts_and_files_can_be_fetched(api, walked):
    walk_id = walked[0].walk_id
    [finding] = api.findings(walk_id, severity="blocker")
    controls = api.state(walk_id, finding.state_id).control_fates

    assert {(one.label, one.fate) for one in controls} == {("Sharpen", "tried"), ("Delete shed", "leashed")}
    assert api.screenshot(walk_id, finding.state_id).startswith(b"\xff\xd8")
    assert len(api.states(walk_id, limit=1)) == 1 and api.transitions(walk_id)
    assert api.walk(walk_id, include_states=False).states == []
    assert "sharpen" in api.report(walk_id)
    [test] = [path for path in api.files(walk_id) if path.endswith(".py")]
    assert b"Sharpen" in api.file(walk_id, test)
    assert not api.stop(walk_id).cancel_requested


def test_an_emitted_scenario_fails_until_the_bug_is_fixed(api, walked, site):
    [scenario] = api.scenarios(walk_id=walked[0].walk_id).scenarios
    fixed = site({"/": HOME, "/shed": SHED.replace("window.shears.sharpen()", "this.append('ed')")})

    assert api.run_scenario(scenario.scenario_id).outcome == "failed"
    assert api.run_scenario(scenario.scenario_id, base_url=fixed.url).outcome == "passed"


def test_no_later_walk_takes_over_a_scenario_that_is_changed_or_anothers(gateway, api, shed, walked):
    [scenario] = api.scenarios(walk_id=walked[0].walk_id).scenarios
    api.replace_scenario(scenario.model_copy(update={"title": "Mine"}))
    with api_of(gateway, "ben") as ben:
        started = [(one, one.start_walk(shed.url, app_name="shed", fuzz="off")) for one in (api, ben)]
        own, his = (one.wait(walk.walk_id).scenario_ids for one, walk in started)

    assert own == [scenario.scenario_id] and len(his) == 1 and his != own
    assert api.scenario(scenario.scenario_id).title == "Mine"


def test_a_scenario_is_saved_run_and_deleted(api, shed):
    steps = [
        Step(action_type="open_url", value=shed.url),
        Step(action_type="click", target_label="Shed"),
        Step(action_type="assert_text", value="Sharpen"),
    ]
    saved = api.save_scenario(Scenario(steps=steps, app_name="own"))

    assert api.scenarios(app_name="own").scenarios == [saved]
    assert api.run_scenario(saved.scenario_id).outcome == "passed"
    api.delete_scenario(saved.scenario_id)
    with pytest.raises(GatewayError, match="no scenario") as refused:
        api.scenario(saved.scenario_id)
    assert refused.value.status == 404


def test_a_running_walk_shows_what_it_has_and_keeps_it_when_stopped(api, site):
    go_on = threading.Event()
    app = site(
        {
            "/": '<h1>Home</h1><script>window.shears.sharpen()</script><a href="/next">Next</a>',
            "/next": '<h1>Next</h1><a href="/slow">Slow</a>',
            "/slow": lambda hit: go_on.wait(60) and "<h1>Slow</h1>",
        }
    )
    walk_id = api.start_walk(app.url, fuzz="off").walk_id
    try:
        live = until(lambda: (walk := api.walk(walk_id)).findings and walk.transitions and walk)
        assert (live.status, api.report(walk_id)) == ("running", None)
        assert live.findings[0].state_id == live.states[0].state_id
        assert api.screenshot(walk_id, live.states[0].state_id)
        assert api.walks(status="running").walks[0].totals.states == 2
        assert api.stop(walk_id).status == "stopped"
    finally:
        go_on.set()
    walk = api.wait(walk_id)
    assert (walk.status, len(walk.findings)) == ("stopped", 1)


def test_only_a_tester_that_exists_can_be_named(api, shed):
    [tester] = api.testers()
    with pytest.raises(GatewayError, match=f"vm_name: .*{tester.vm_name}"):
        api.start_walk(shed.url, vm_name="nobody")
