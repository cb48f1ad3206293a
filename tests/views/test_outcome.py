import pytest

from appwalker.records.config import WalkConfig
from appwalker.records.walk import Coverage
from appwalker.views.outcome import exit_status, headline
from tests.support.records import a_finding, a_walk, an_unproven


@pytest.mark.parametrize(
    ("severity", "fail_on", "status"),
    [
        ("blocker", "major", 1),
        ("major", "major", 1),
        ("minor", "major", 0),
        ("major", "blocker", 0),
        ("minor", "minor", 1),
        ("info", "minor", 0),
        ("blocker", "never", 0),
    ],
)
def test_a_finding_fails_the_walk_at_or_above_the_threshold(severity, fail_on, status):
    walk = a_walk(findings=[a_finding(severity=severity)], config=WalkConfig(fail_on=fail_on))
    assert exit_status(walk) == status


def test_an_error_outranks_findings_and_the_threshold():
    walk = a_walk(status="error", findings=[a_finding()], config=WalkConfig(fail_on="never"))
    assert exit_status(walk) == 2


def test_only_a_finished_walk_gets_a_clean_bill():
    assert headline(a_walk()) == "No bugs found in 1 state."
    assert headline(a_walk(findings=[a_finding(severity="info")])).startswith("No bugs found")


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"end_reason": "time_limit"}, "ran out of time"),
        ({"end_reason": "max_states"}, "limit of states"),
        ({"end_reason": "max_depth"}, "depth limit"),
        ({"end_reason": "max_actions"}, "limit of actions"),
        ({"status": "stopped", "end_reason": "stopped"}, "stopped early"),
        ({"status": "running", "end_reason": None}, "still running"),
        ({"coverage": Coverage(unproven=[an_unproven("blocker")])}, "1 serious candidate"),
        ({"states": []}, "nothing was explored"),
    ],
)
def test_a_walk_with_a_gap_is_inconclusive_and_says_why(fields, why):
    sentence = headline(a_walk(**fields))
    assert sentence.startswith("Inconclusive")
    assert why in sentence


def test_bugs_are_counted_and_an_early_end_is_still_named():
    findings = [a_finding(0, "major"), a_finding(1, "blocker"), a_finding(2, "major")]
    assert headline(a_walk(findings=findings, end_reason="time_limit")) == (
        "Found 1 blocker and 2 major bugs in 1 state; the walk ran out of time."
    )


def test_an_error_is_one_line_that_cannot_steer_a_terminal():
    assert (
        headline(a_walk(status="error", error="Refused\n\x1b[2J.")) == "The walk failed: Refused \ufffd[2J."
    )
