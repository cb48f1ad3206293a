"""The experiment's whole path in a real browser: proposed, run, proven, shrunk, diffed and exported."""

import pytest

from appwalker.records.config import WalkConfig
from appwalker.records.job import WalkJob
from appwalker.releases.baselines import baseline_of
from appwalker.releases.diffing import diff_of
from appwalker.storage.scenario_files import rebase
from appwalker_services.emitter.exports import export_files
from tests.diagnostics.experiments.notebook import LOSING, look_alikes, notebook
from tests.support.exported import run_pytest_exports
from tests.support.sites import Site
from tests.support.walks import alarms

pytestmark = [pytest.mark.slow, pytest.mark.timeout(400)]

EXPERIMENTS = "saved_value_lost,record_not_listed"


def job_for(app, **config):
    usual = {"allow_edits": True, "fuzz": "valid", "time_limit_s": 300, "experiments": EXPERIMENTS}
    return WalkJob(app_url=app.url, app_name="notebook", config=WalkConfig(**usual | config))


def lost(walk):
    return {one.route_template: one for one in walk.findings if one.category == "wrong_behaviour"}


@pytest.fixture(scope="module")
def walked(client):
    app = Site(notebook(fixed=False))
    yield client.walk(job_for(app)), app
    app.close()


def scenarios_of(client, walk):
    return [client.archive.scenario(one.scenario_id) for one in lost(walk).values()]


def test_each_form_that_loses_a_value_is_found_and_proven(walked):
    found = lost(walked[0])

    assert set(found) == {f"/{name}" for name in LOSING}, walked[0].coverage.notes
    assert len(alarms(walked[0])) == len(LOSING)
    assert {(one.check, one.severity, one.reproduction.hits) for one in found.values()} == {
        ("saved_value_lost", "major", 2)
    }
    assert '"Motto"' in found["/settings"].message
    assert '"Note"' in found["/dropped-note"].message


def test_the_way_there_is_cut_and_the_experiment_stays_whole(walked):
    walk, app = walked

    assert lost(walk)["/settings"].steps == [
        f"Open {app.url}/settings",
        'Type "Corner shop <unique word>" into "Shop name"',
        'Type "Always open <unique word>" into "Motto"',
        'Click "Save"',
        "Reload the page",
    ]


def test_every_write_is_listed(walked):
    walk, app = walked

    assert sum(one.count for one in walk.writes) == sum(hit.method == "POST" for hit in app.hits)


def test_the_reports_say_what_was_expected_and_what_happened(client, walked):
    finding, files = lost(walked[0])["/settings"], client.archive.files(walked[0].walk_id)

    assert finding.expected.startswith('"Always open <unique word>" is still there after a reload')
    for name in ("report.html", "report.md", "walk.json"):
        assert "is still there after a reload" in files.get(name).decode()
        assert finding.actual.rstrip(".") in files.get(name).decode()


@pytest.mark.parametrize(("fixed", "outcome"), [(False, "failed"), (True, "passed")])
def test_the_scenarios_are_red_and_then_green(client, site, walked, fixed, outcome):
    app = site(notebook(fixed=fixed))
    scenarios = [rebase(one, app.url) for one in scenarios_of(client, walked[0])]

    assert [one.outcome for one in client.replay(job_for(app), scenarios)] == [outcome] * len(LOSING)


def test_a_scenario_whose_control_does_not_hold_is_blocked(client, site, walked):
    routes = notebook(fixed=True)
    app = site(routes | {"/optimistic": routes["/optimistic"].replace("list.append(row(data.title));", "")})
    scenario = client.archive.scenario(lost(walked[0])["/optimistic"].scenario_id)

    [result] = client.replay(job_for(app), [rebase(scenario, app.url)])

    assert (result.outcome, result.reason) == ("blocked", "the page did not show the value as saved")


@pytest.mark.parametrize("fixed", [False, True])
@pytest.mark.acceptance
def test_the_exported_tests_are_red_and_then_green(client, site, walked, fixed, tmp_path):
    for scenario in scenarios_of(client, walked[0]):
        for name, text in export_files(scenario).items():
            (tmp_path / name).write_text(text, encoding="utf-8")

    verdicts = run_pytest_exports(tmp_path, site(notebook(fixed=fixed)).url, workers=2)

    assert [one.passed for one in verdicts.values()] == [fixed] * len(LOSING), verdicts
    assert fixed or all("Saved value lost" in one.message for one in verdicts.values())


def test_a_baseline_from_before_the_experiment_keeps_passing(walked):
    older = baseline_of(walked[0]).model_copy(update={"checks": [], "findings": []})

    diff = diff_of(older, walked[0])

    assert (diff.signal, len(diff.findings_of_new_checks)) == ("pass", len(LOSING))


@pytest.mark.acceptance
def test_the_fixed_twin_resolves_them_and_gives_nothing(client, site, walked):
    job = job_for(site(notebook(fixed=True)), fuzz="edge")

    walk = client.walk(job.model_copy(update={"baseline": walked[0].walk_id}))

    assert alarms(walk) == []
    assert (walk.diff.signal, len(walk.diff.findings_resolved)) == ("pass", len(LOSING))


@pytest.mark.acceptance
def test_of_the_look_alikes_only_the_page_that_keeps_nothing_is_reported(client, site):
    app = site(look_alikes())

    walk = client.walk(job_for(app))

    found = [(one.route_template, one.severity) for one in lost(walk).values()]
    assert (found, walk.coverage.unproven, walk.coverage.dropped_candidates) == (
        [("/memory", "minor")],
        [],
        0,
    )
    assert walk.end_reason == "exhausted"
    posted = {hit.path.removeprefix("/api") for hit in app.hits if hit.method == "POST"}
    assert set(app.routes) - posted == {"/", "/api/*", "/memory", "/preferences"}
    reasons = {one.route_template: one.reason for one in walk.experiments if one.outcome == "inconclusive"}
    assert "another page" in reasons["/paged"] and "another view" in reasons["/tab"]
    assert {"/late", "/slow", "/local"}.isdisjoint(reasons)
    sent = {name: len(app.asked(f"/api/{name}", "POST")) for name in ("preview", "late", "slow", "local")}
    assert sent["late"] == sent["slow"] == sent["local"] == sent["preview"] + 1


def test_a_read_only_walk_makes_no_write_and_says_so(client, site):
    app = site({"/": notebook(fixed=False)["/optimistic"], "/api/*": notebook(fixed=True)["/api/*"]})

    walk = client.walk(job_for(app, allow_writes=False, allow_edits=False))

    assert [hit for hit in app.hits if hit.method != "GET"] == []
    assert any("saved_value_lost did not run" in note for note in walk.coverage.notes)


def test_a_walk_that_names_an_unknown_experiment_ends_in_an_error(client, site):
    walk = client.walk(job_for(site("<h1>Hello</h1>"), experiments="lost"))

    assert walk.status == "error"
    assert walk.error.startswith("experiments: no experiment is called 'lost'; there are: ")
    assert "saved_value_lost" in walk.error
