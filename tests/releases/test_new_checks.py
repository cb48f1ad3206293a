"""An upgrade alone never turns CI red."""

import json

import pytest

from appwalker.records import format_1
from appwalker.records.baseline import Baseline
from appwalker.records.config import WalkConfig
from appwalker.releases.baselines import file_text, outline
from appwalker.releases.diffing import diff_of
from appwalker.releases.formats.outputs import ci_files, diff_files
from appwalker.views.outcome import exit_status
from appwalker_services.gateway.mcp.briefs import finding_brief
from tests.support.releases import bug, walk_with

NOW = [*sorted(format_1.CHECKS), "kept"]
LOST = bug(1, check="kept", expected="It <b>stays</b>", actual="It went")


@pytest.mark.parametrize("had", [[], sorted(format_1.CHECKS)])
def test_the_findings_of_a_check_that_the_baseline_lacked_are_listed_apart_and_fail_nothing(had):
    walk = walk_with(LOST, checks=NOW)

    walk.diff = diff = diff_of(walk_with(checks=had), walk)

    assert (diff.signal, diff.findings_new, exit_status(walk)) == ("pass", [], 0)
    assert [one.check for one in diff.findings_of_new_checks] == ["kept"]
    files = {name: data.decode() for name, data in ci_files(walk, diff).items()}
    assert "<failure" not in files["junit.xml"] and "Actual: It went" in files["junit.xml"]
    assert [one["level"] for one in json.loads(files["findings.sarif"])["runs"][0]["results"]] == ["note"]
    assert "From new checks (1)" in files["summary.md"] and "The baseline lacks kept" in files["summary.md"]
    assert "It &lt;b&gt;stays" in diff_files(diff, walk, {}.get, {}.get)["diff.html"].decode()


@pytest.mark.parametrize(
    ("base", "found"),
    [
        (walk_with(), bug(1)),
        (walk_with(), bug(1, check="from_outside")),
        (walk_with(checks=NOW), LOST),
        (walk_with(bug(2, check="kept")), LOST),
    ],
)
def test_any_other_new_finding_fails(base, found):
    assert diff_of(base, walk_with(found, checks=NOW)).signal == "fail"


def test_a_baseline_file_keeps_its_checks():
    text = file_text(outline(walk_with(LOST, checks=NOW)))

    assert Baseline.model_validate_json(text).checks == NOW


def test_switching_experiments_off_is_a_difference_and_no_doubt():
    base = walk_with()

    diff = diff_of(base, walk_with(config=base.config.model_copy(update={"experiments": ["none"]})))

    assert (diff.signal, [one.setting for one in diff.config_differences]) == ("pass", ["experiments"])
    assert WalkConfig.model_validate({}).experiments == ["all"]


def test_a_finding_names_its_check_in_json_and_over_mcp():
    wanted = {"check": "kept", "expected": "It <b>stays</b>", "actual": "It went"}

    assert wanted.items() <= json.loads(LOST.model_dump_json()).items()
    assert wanted.items() <= finding_brief(LOST).items()
