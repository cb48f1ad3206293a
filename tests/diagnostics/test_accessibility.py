"""axe-core on each screen, from the walk to the baseline and the exported tests."""

import pytest

from appwalker.records.config import WalkConfig
from appwalker.records.job import WalkJob
from appwalker.releases.baselines import baseline_of
from appwalker.releases.diffing import compare
from appwalker.storage.scenario_files import rebase
from appwalker_services.emitter.exports import export_files
from appwalker_services.emitter.scenarios import scenario_for
from tests.support.exported import run_pytest_exports, run_ts_exports
from tests.support.sites import Reply, Site, page

pytestmark = pytest.mark.slow

PICTURE = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='40' height='40'/>"


def shop(*, mended):
    alt, colour = ('alt="A fern"', "#000") if mended else ("", "#ccc")
    home = f"""<h1>Shop</h1><img id="fern" src="{PICTURE}" {alt}><p><a href="/about">About us</a></p>
    <button onclick="terms.showModal()">Terms</button><dialog id="terms" aria-label="Terms">
    <p id="small-print" style="color: {colour}">Plants may wilt.</p>
    <button onclick="terms.close()">Close</button></dialog>"""
    about = page(f'<h1>About</h1><h4>Who we are</h4><img id="team" src="{PICTURE}" {alt}>')
    strict = {"Content-Security-Policy": "script-src 'none'"}
    return {"/": home, "/about": Reply(about, headers=strict), "/favicon.ico": Reply(status=204)}


def job_for(app, **config):
    return WalkJob(app_url=app.url, app_name="shop", config=WalkConfig(experiments=["none"], **config))


@pytest.fixture(scope="module")
def app():
    served = Site(shop(mended=False))
    yield served
    served.close()


@pytest.fixture(scope="module")
def walked(client, app):
    return client.walk(job_for(app, accessibility=True))


@pytest.fixture
def scenarios(walked):
    return [scenario_for(walked, one) for one in walked.findings]


def test_each_serious_rule_is_one_finding_with_its_places(walked):
    found = {one.expect.cause: one for one in walked.findings}

    assert {rule: {place.selector for place in one.places} for rule, one in found.items()} == {
        "image-alt": {"#fern", "#team"},
        "color-contrast": {"#small-print"},
    }
    assert {(one.category, one.severity, one.reproduction.hits) for one in found.values()} == {
        ("accessibility", "minor", 2)
    }
    assert found["color-contrast"].steps[1:] == ['Click "Terms"']
    assert "insufficient color contrast" in found["color-contrast"].actual


def test_it_is_off_by_default_and_a_baseline_without_it_keeps_passing(client, app, walked):
    plain = client.walk(job_for(app))

    diff = compare(baseline_of(plain), walked, "minor")

    assert plain.findings == [] and "accessibility" not in plain.checks
    assert (diff.signal, len(diff.findings_of_new_checks)) == ("pass", 2)


@pytest.mark.parametrize(("mended", "outcome"), [(False, "failed"), (True, "passed")])
def test_its_scenarios_need_no_flag(client, site, scenarios, mended, outcome):
    app = site(shop(mended=mended))

    results = client.replay(job_for(app), [rebase(one, app.url) for one in scenarios])

    assert [one.outcome for one in results] == [outcome] * 2, [one.reason for one in results]


@pytest.mark.acceptance
@pytest.mark.parametrize("run", [run_pytest_exports, run_ts_exports])
@pytest.mark.parametrize("mended", [False, True])
def test_its_exported_tests_are_red_and_then_green(site, scenarios, run, mended, tmp_path):
    for scenario in scenarios:
        for name, text in export_files(scenario).items():
            (tmp_path / name).write_text(text, encoding="utf-8")

    verdicts = run(tmp_path, site(shop(mended=mended)).url, workers=2).values()

    assert [one.passed for one in verdicts] == [mended] * 2, [one.message for one in verdicts]
    assert mended or all("image-alt" in one.message or "color-contrast" in one.message for one in verdicts)
