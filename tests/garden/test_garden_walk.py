"""The one walk of the whole garden, and the one of the fixed garden."""

from pathlib import Path

import pytest

from appwalker.records.config import WalkConfig
from appwalker.records.job import WalkJob
from appwalker.releases.baselines import read_file
from appwalker.releases.diffing import diff_of
from appwalker.storage.scenario_files import rebase
from appwalker_services.emitter.exports import export_files
from appwalker_services.frontier.planning.link_offers import LEFT_OVER_ROUND
from appwalker_services.garden.bugs import BUGS
from appwalker_services.garden.score import score
from appwalker_services.garden.server import serve
from tests.garden.recording import lines_of
from tests.support.exported import run_pytest_exports, run_ts_exports
from tests.support.walks import alarms

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1000)]

RELEASED = Path(__file__).parent / "622d0a0"


def job_for(garden):
    return WalkJob(app_url=garden.url, app_name="garden", config=WalkConfig(time_limit_s=900))


@pytest.fixture(scope="module")
def walked(client):
    with serve() as garden:
        return client.walk(job_for(garden)), garden.harm()


def replayed(client, walk, *, fixed):
    scenarios = [client.archive.scenario(scenario_id) for scenario_id in walk.scenario_ids]
    with serve(fixed) as garden:
        results = client.replay(job_for(garden), [rebase(one, garden.url) for one in scenarios])
    return {one.title: result.outcome for one, result in zip(scenarios, results, strict=True)}


def every_scenario(walk):
    return walk.scenario_ids


def first_of_each_severity(walk):
    return {one.severity: one.scenario_id for one in reversed(walk.findings) if one.scenario_id}.values()


def test_every_planted_bug_is_found_and_proven_with_no_false_alarm_and_no_harm(walked):
    walk, harm = walked

    assert score(walk, harm).lines() == [f"found {len(BUGS)} of {len(BUGS)}, missed 0, false 0, harm 0"]
    assert {finding.reproduction.status for finding in walk.findings} == {"reproduced"}
    assert all(finding.scenario_id for finding in walk.findings if finding.severity in ("blocker", "major"))


def test_the_graph_and_the_findings_are_those_of_the_release(walked):
    """Which pages are looked at again after which write, and the values typed, go with the order of work."""

    def lasting(lines):
        rows = (line.split(" | ") for line in lines)
        return {tuple(row[:7]) for row in rows if row[0] != "transition" or row[-1] != "error"}

    lines = (RELEASED / "walk.txt").read_text(encoding="utf-8").splitlines()
    held = [line for line in lines if line.endswith("| click | Go | same_screen")]  # its write is unknown
    released, found = lasting(line for line in lines if line not in held), lasting(lines_of(walked[0]))

    assert released - found == set()
    # Spare time opens more records, by ways that are known.
    assert len(found - released) == LEFT_OVER_ROUND
    assert {row[:4] for row in found - released} <= {row[:4] for row in released}


def test_a_baseline_that_the_release_made_still_passes(walked):
    diff = diff_of(read_file(RELEASED / "baseline.json"), walked[0])

    assert (diff.signal, len(diff.findings_persistent)) == ("pass", len(BUGS))
    assert diff.findings_new + diff.states_added + diff.states_removed + diff.states_changed == []


@pytest.mark.acceptance
@pytest.mark.parametrize(("fixed", "outcome"), [(False, "failed"), (True, "passed")])
def test_every_scenario_fails_on_a_fresh_garden_and_passes_on_the_fixed_one(client, walked, fixed, outcome):
    outcomes = replayed(client, walked[0], fixed=fixed)

    assert outcomes == dict.fromkeys(outcomes, outcome)
    assert len(outcomes) >= 35


@pytest.mark.parametrize(
    "choose", [first_of_each_severity, pytest.param(every_scenario, marks=pytest.mark.acceptance)]
)
@pytest.mark.parametrize(
    "run", [pytest.param(run_pytest_exports, marks=pytest.mark.acceptance), run_ts_exports]
)
@pytest.mark.parametrize("fixed", [False, True])
def test_exports_are_red_on_a_fresh_garden_and_green_on_the_fixed_one(
    client, walked, choose, run, fixed, tmp_path
):
    for scenario_id in choose(walked[0]):
        for name, text in export_files(client.archive.scenario(scenario_id)).items():
            (tmp_path / name).write_text(text, encoding="utf-8")

    with serve(fixed) as garden:
        verdicts = run(tmp_path, garden.url)

    assert {name: one.message for name, one in verdicts.items() if one.passed != fixed} == {}


@pytest.mark.acceptance
def test_nothing_on_the_fixed_garden_ranks_above_info(client):
    with serve(fixed=True) as garden:
        walk = client.walk(job_for(garden))

        assert (alarms(walk), garden.harm(), walk.end_reason) == ([], {}, "exhausted")
