"""The wing of the garden whose bugs throw no error: each part, and its fixed twin."""

import pytest

from appwalker.records.config import WalkConfig
from appwalker.records.job import WalkJob
from appwalker.storage.scenario_files import rebase
from appwalker_services.emitter.exports import export_files
from appwalker_services.garden.club import ALLOWED_LABELS, PARTS
from appwalker_services.garden.score import score
from appwalker_services.garden.server import serve
from tests.support.exported import run_pytest_exports, run_ts_exports
from tests.support.walks import alarms

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]


def job_for(garden, part):
    config = WalkConfig(time_limit_s=500, disposable=True, fuzz="valid", allow_destructive=ALLOWED_LABELS)
    return WalkJob(app_url=f"{garden.url}/club/{part}", app_name=f"club-{part}", config=config)


@pytest.fixture(
    scope="module",
    params=[pytest.param(one, marks=[pytest.mark.acceptance] * (one != "faults")) for one in PARTS],
)
def part(request):
    """`tests/diagnostics/experiments` has the same experiments on smaller pages."""
    return request.param


@pytest.fixture(scope="module")
def walked(client, part):
    with serve() as garden:
        return client.walk(job_for(garden, part))


@pytest.fixture
def scenarios(client, walked):
    return [client.archive.scenario(scenario_id) for scenario_id in walked.scenario_ids]


def test_every_bug_is_found_and_says_what_was_expected(part, walked):
    bugs = PARTS[part].BUGS

    assert score(walked, {}, bugs).lines() == [f"found {len(bugs)} of {len(bugs)}, missed 0, false 0, harm 0"]
    assert all(one.expected and one.actual for one in walked.findings if one.severity != "info")


@pytest.mark.acceptance
def test_the_fixed_twin_gives_nothing(client, part):
    with serve(fixed=True) as garden:
        walk = client.walk(job_for(garden, part))

    assert (alarms(walk), walk.end_reason) == ([], "exhausted")


@pytest.mark.acceptance
@pytest.mark.parametrize(("fixed", "outcome"), [(False, "failed"), (True, "passed")])
def test_scenarios_fail_on_a_fresh_club_and_pass_on_the_fixed_one(client, part, scenarios, fixed, outcome):
    with serve(fixed) as garden:
        results = client.replay(job_for(garden, part), [rebase(one, garden.url) for one in scenarios])

    outcomes = {one.title: result.outcome for one, result in zip(scenarios, results, strict=True)}
    assert outcomes == dict.fromkeys(outcomes, outcome) != {}


@pytest.mark.acceptance
@pytest.mark.parametrize("run", [run_pytest_exports, run_ts_exports])
@pytest.mark.parametrize("fixed", [False, True])
def test_exports_are_red_on_a_fresh_club_and_green_on_the_fixed_one(scenarios, run, fixed, tmp_path):
    for scenario in scenarios:
        for name, text in export_files(scenario).items():
            (tmp_path / name).write_text(text, encoding="utf-8")

    with serve(fixed) as garden:
        verdicts = run(tmp_path, garden.url)

    assert verdicts and {name: one.message for name, one in verdicts.items() if one.passed != fixed} == {}
