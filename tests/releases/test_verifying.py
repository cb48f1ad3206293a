"""A finding is called fixed only on its own screen, and only where nothing else broke."""

from types import SimpleNamespace

import pytest

from appwalker.records.job import WalkJob
from appwalker.records.scenario import Scenario
from appwalker.records.step import Step
from appwalker.releases.baselines import baseline_of
from appwalker.releases.findings import Findings
from appwalker.settings import Settings
from appwalker_services.emitter.scenarios import scenario_for
from tests.support.gateways import serving
from tests.support.office import STAND_INS, office
from tests.support.sites import Reply, Site, page
from tests.support.walks import finding

APP = "office"


@pytest.fixture(scope="module")
def app(client):
    site = Site(office())
    with serving(client, Settings(requests_per_minute=10**6)) as gateway:
        job = WalkJob(app_url=site.url + "/", app_name=APP, owner="vera")
        yield SimpleNamespace(site=site, job=job, walk=client.walk(job), api=gateway.caller("vera"))
    site.close()


def verified(app, routes, text):
    app.site.routes = routes
    address = f"/api/tests/app-findings/{finding(app.walk, text).finding_id}"
    return app.api.post(f"{address}/verify", json={"app_name": APP}).json()


def standing(client, app, text):
    return Findings(client.archive, "vera").find(finding(app.walk, text).finding_id, APP).status


def by_hand(*values):
    opened = [Step(action_type="open_url", value=value) for value in values]
    return Scenario(steps=[*opened, Step(action_type="assert_no_error")])


@pytest.mark.parametrize("stand_in", STAND_INS)
def test_a_bug_is_not_rechecked_where_something_else_stands_at_its_address(app, stand_in):
    assert verified(app, STAND_INS[stand_in], "loadTeam")["status"] == "not_rechecked"


def test_a_working_button_of_the_same_name_in_another_app_is_no_fix(app):
    answer = verified(app, STAND_INS["another app"], "Print")

    assert answer["status"] == "not_rechecked"
    assert "Bakery" in answer["reason"]


def test_a_dead_button_that_now_throws_stays_open_and_the_new_fault_is_named(client, app):
    answer = verified(app, office(fixed=True, on_print="spool()"), "Print")

    assert (answer["outcome"], answer["status"]) == ("failed", "persistent")
    assert "spool is not defined" in answer["new_fault"]
    assert standing(client, app, "Print") == "open"


def test_an_error_that_is_swallowed_leaves_a_dead_button_and_is_no_fix(client, site):
    till = (
        """<h1>Shop</h1><button onclick="%s">Total</button><button onclick="this.after('?')">Help</button>"""
    )
    shop = site(till % "sum()")
    job = WalkJob(app_url=shop.url + "/", app_name="quiet shop")
    walk = client.walk(job)
    shop.routes = {"/": till % "try { sum() } catch {}"}

    [result] = client.replay(job, [scenario_for(walk, finding(walk, "sum"))])

    assert result.outcome == "failed"
    assert "Total" in result.new_fault


def test_fixes_pass_at_another_address_despite_a_new_heading_and_an_old_fault_on_the_way(app, site):
    other = site(office(fixed=True, heading="Bills to pay"))

    answer = app.api.post("/api/tests/app-scenario-runs", json={"app_name": APP, "base_url": other.url})

    assert [run["outcome"] for run in answer.json()["runs"]] == ["passed"] * 4


def test_a_page_that_was_an_error_page_is_vouched_for_by_the_start_page(client, site):
    broken = site({**office(), "/": office()["/team"]})
    job = WalkJob(app_url=broken.url + "/invoices", app_name="books")
    job.config.start_urls, job.config.max_depth = [broken.url + "/ledger"], 0
    walk = client.walk(job)
    scenario = scenario_for(walk, finding(walk, "500"))
    assert [step.action_type for step in scenario.steps] == ["open_url", "assert_check"]

    outcomes = []
    for routes in (office(fixed=True), STAND_INS["another app"]):
        broken.routes = routes
        outcomes += [result.outcome for result in client.replay(job, [scenario])]

    assert outcomes == ["passed", "blocked"]


@pytest.mark.parametrize("stand_in", ["login by redirect", "login in place", "maintenance with 503"])
def test_a_hand_written_scenario_is_blocked_by_a_login_or_maintenance_page(client, app, stand_in):
    app.site.routes = STAND_INS[stand_in]

    assert [result.outcome for result in client.replay(app.job, [by_hand("/team")])] == ["blocked"]


def test_a_hand_written_scenario_may_open_paths_and_the_login_page_itself(client, app):
    app.site.routes = office(fixed=True) | {"/login": STAND_INS["login by redirect"]["/login"]}

    results = client.replay(app.job, [by_hand(app.site.url, "/team"), by_hand("/login")])

    assert [result.outcome for result in results] == ["passed", "passed"]


def test_a_walk_of_a_maintenance_page_resolves_nothing(client, site):
    shop = site("<h1>Shop</h1><script>loadBasket()</script>")
    job = WalkJob(app_url=shop.url + "/", app_name="closed shop")
    base = client.walk(job)
    shop.routes = {"/": Reply(page("<h1>We will be back soon</h1>"))}

    again = job.model_copy(update={"walk_id": "again"})
    diff = client.wait(client.submit(again, baseline=baseline_of(base))).diff
    client.walk(job.model_copy(update={"walk_id": "without-a-baseline"}))

    assert (len(diff.findings_not_rechecked), diff.findings_resolved) == (1, [])
    assert diff.signal == "inconclusive"
    assert [one.status for one in Findings(client.archive, "local").all("closed shop")] == ["open"]
