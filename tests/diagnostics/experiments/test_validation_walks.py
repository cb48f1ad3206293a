"""The experiments on what a form takes, in a real browser. The club has forms with a server."""

from datetime import datetime

import pytest

from appwalker.records.config import WalkConfig
from appwalker.records.job import WalkJob
from appwalker.storage.scenario_files import rebase
from appwalker_services.emitter.exports import export_files
from appwalker_services.emitter.scenarios import scenario_for
from tests.diagnostics.experiments.strict_forms import desk, look_alikes
from tests.support.exported import run_pytest_exports, run_ts_exports
from tests.support.login_sites import LOGIN, CookieApp
from tests.support.sites import Site, redirect
from tests.support.walks import alarms

pytestmark = [pytest.mark.slow, pytest.mark.timeout(400)]

EXPERIMENTS = ["bad_value_taken", "duplicate_taken", "double_submit", "delete_unasked", "false_refusal"]


def job_for(app):
    config = WalkConfig(disposable=True, fuzz="valid", time_limit_s=300, experiments=EXPERIMENTS)
    return WalkJob(app_url=app.url, app_name="desk", config=config)


@pytest.fixture(scope="module")
def walked(client):
    app = Site(desk(fixed=False))
    yield client.walk(job_for(app))
    app.close()


@pytest.fixture
def scenarios(walked):
    return [scenario_for(walked, one) for one in walked.findings if one.severity != "info"]


@pytest.mark.acceptance
def test_wizards_live_editors_and_bookings_are_held_to_their_rules(walked):
    found = {(one.route_template, one.message.partition(": ")[2]) for one in walked.findings if one.expected}
    elapsed = ("/rooms", 'the form accepts a time of today that has passed in "Date"')

    assert found - {elapsed} == {
        ("/wizard", 'the form accepts a date in the future in "Date"'),
        ("/editor", 'the form accepts "End date" before "Start date"'),
        ("/editor", 'the form accepts a date in the future in "Start date"'),
        ("/stock", 'the form accepts a negative number in "Price"'),
        ("/rooms", '"Reserve" accepts the same slot twice'),
        ("/tickets", '"Delete" acts at once, with neither a question nor an undo'),
    }, walked.experiments
    assert elapsed in found or datetime.now().hour == 0


@pytest.mark.acceptance
def test_a_scenario_passes_however_the_fix_stops_its_steps(client, site, scenarios):
    app = site(desk(fixed=True))

    results = client.replay(job_for(app), [rebase(one, app.url) for one in scenarios])

    assert [(one.outcome, one.reason) for one in results] == [("passed", "")] * len(scenarios)


@pytest.mark.acceptance
@pytest.mark.parametrize("run", [run_pytest_exports, run_ts_exports])
@pytest.mark.parametrize("fixed", [False, True])
def test_the_exported_tests_are_red_and_then_green(site, scenarios, run, fixed, tmp_path):
    for scenario in scenarios:
        for name, text in export_files(scenario).items():
            (tmp_path / name).write_text(text, encoding="utf-8")

    verdicts = run(tmp_path, site(desk(fixed=fixed)).url)

    assert verdicts and {name: one.message for name, one in verdicts.items() if one.passed != fixed} == {}
    assert fixed or all("taken" in one.message or "unasked" in one.message for one in verdicts.values())


def test_healthy_look_alikes_give_nothing(client, site):
    walk = client.walk(job_for(site(look_alikes())))

    assert (alarms(walk), walk.coverage.unproven, walk.end_reason) == ([], [], "exhausted")
    passed = {one.route_template for one in walk.experiments if one.outcome == "passed"}
    assert passed >= {"/clamped", "/masked", "/untitled", "/merged", "/weather", "/cart", "/todos"}


@pytest.mark.acceptance
@pytest.mark.parametrize(("forgets", "outcome"), [(True, "passed"), (False, "found")])
def test_logging_out_is_tried_in_a_login_of_its_own(site, walk, forgets, outcome):
    app = CookieApp()
    routes = app.routes if forgets else app.routes | {"/logout": lambda _: redirect("/login")}

    done = walk(site(routes), login=LOGIN, experiments=["logout_fails"], allow_destructive=["Log out"])

    assert (done.status, [one.outcome for one in done.experiments]) == ("completed", [outcome])


def test_logging_out_is_not_tried_unless_it_is_allowed(site, walk):
    app = site(CookieApp().routes)

    done = walk(app, login=LOGIN, experiments=["logout_fails"], disposable=True)

    assert (done.experiments, app.asked("/logout")) == ([], [])
