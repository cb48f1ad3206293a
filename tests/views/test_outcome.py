import json
import random
from xml.etree import ElementTree

import pytest

from appwalker.records.config import WalkConfig
from appwalker.records.diff import Recheck
from appwalker.records.flow import Flow
from appwalker.records.mission import MissionResult
from appwalker.records.walk import Coverage, HeldBack, Totals
from appwalker.releases.baselines import outline
from appwalker.releases.diffing import compare
from appwalker.releases.formats.outputs import ci_files
from appwalker.views.outcome import SIGNAL_STATUS, exit_status, headline
from tests.support.records import a_finding, a_state, a_walk, an_unproven

STOPPED = {"status": "stopped", "end_reason": "stopped"}
ACTED = {"totals": Totals(actions=3)}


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
        (STOPPED | ACTED, "stopped early"),
        ({"coverage": Coverage(unproven=[an_unproven("blocker")])}, "1 serious candidate"),
    ],
)
def test_a_walk_with_a_gap_passes_with_no_clean_bill_and_says_why(fields, why):
    walk = a_walk(**fields)
    assert exit_status(walk) == 0
    assert headline(walk).startswith("Nothing proven in 1 state, but")
    assert why in headline(walk)


@pytest.mark.parametrize("fail_on", ["major", "never"])
@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"status": "running", "end_reason": None}, "still running"),
        ({"states": []}, "nothing was explored"),
        (STOPPED | {"states": []}, "nothing was explored, as the walk was stopped"),
        (STOPPED, "nothing was explored, as the walk was stopped"),
        (
            {"end_reason": "time_limit", "coverage": Coverage(controls={"over_budget": 9})},
            "nothing was explored",
        ),
    ],
)
def test_a_walk_that_explored_nothing_is_inconclusive(fields, why, fail_on):
    walk = a_walk(**fields, config=WalkConfig(fail_on=fail_on))
    assert exit_status(walk) == 2
    assert headline(walk).startswith("Inconclusive")
    assert why in headline(walk)


@pytest.mark.parametrize(
    ("controls", "least", "status", "said"),
    [
        ({"tried": 4, "over_budget": 36}, 0, 0, "It tried only 4 of 40 controls (10%)."),
        ({"tried": 4, "over_budget": 36}, 10, 0, "It tried only 4 of 40 controls (10%)."),
        ({"tried": 4, "over_budget": 36}, 10.5, 2, "(10%), where --min-coverage asks for 10.5%."),
        ({"tried": 6, "leashed": 3, "unreachable": 1}, 61, 2, "6 of 10 controls (60%)"),
        ({"tried": 6, "sampled_out": 194}, 100, 0, "No bugs found in 1 state."),
        ({"tried": 0}, 0, 0, "It found no control to try."),
        ({"tried": 0}, 1, 2, "it found no control to try, where"),
    ],
)
def test_the_share_of_controls_is_named_where_it_is_small(controls, least, status, said):
    walk = a_walk(coverage=Coverage(controls=controls), config=WalkConfig(min_coverage=least))
    assert (exit_status(walk), said in headline(walk)) == (status, True)


def test_a_walk_that_finished_none_of_its_flows_says_so():
    refused, done = (
        Flow(kind="create", name="Add", route_template="/", outcome=o) for o in ("refused", "done")
    )
    assert headline(a_walk(flows=[refused])).endswith(" It finished no flow, of 1 that it found.")
    assert "flow" not in headline(a_walk(flows=[refused, done])) + headline(a_walk())


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--allow-edits"] * 3, " 3 writes were held; --allow-edits lets them through."),
        (["--allow-writes"], " 1 write was held; --allow-writes lets it through."),
        (
            ["--allow-writes", "--allow-writes --allow-edits"],
            " 2 writes were held; --allow-writes --allow-edits lets them through.",
        ),
        ([None, "--allow-destructive 'Undo --allow-edits now'", "--allow-origin http://localhost:9"], ""),
    ],
)
def test_held_writes_are_counted_with_the_flags_that_free_them(flags, said):
    held = [
        HeldBack(kind="request", what=f"POST /{number}", url=page, reason="", flag=flag)
        for number, flag in enumerate(flags)
        for page in ("/a", "/b")
    ]
    assert headline(a_walk(coverage=Coverage(held_back=held))) == f"No bugs found in 1 state.{said}"


def any_walk(chance):
    def some(make, most):
        return [make(number) for number in range(chance.choice([0, chance.randint(0, most)]))]

    def finding(number):
        severity = chance.choice(["blocker", "major", "minor", "info"])
        verdict = chance.choice([None, None, "not_a_bug"])
        return a_finding(number, severity, verdict=verdict, by_model=chance.random() < 0.2)

    def mission(_):
        outcome = chance.choice(["finished", "failed", "not_run"])
        return MissionResult(name="Pay", goal="Pay", outcome=outcome, end="error", reason="It ended.")

    endings = [("completed", one) for one in ("exhausted", "exhausted", "time_limit", "max_states")]
    status, end_reason = chance.choice([*endings, ("stopped", "stopped"), ("error", "unreachable")])
    fates = ("tried", "sampled_out", "leashed", "unreachable", "over_budget")
    return a_walk(
        status=status,
        end_reason=end_reason,
        error=chance.choice(["It went away.", None]) if status == "error" else None,
        states=[a_state(number) for number in range(chance.choice([0, 1, 3, 3, 3]))],
        totals=Totals(actions=chance.choice([0, 9])),
        findings=some(finding, 3),
        missions=some(mission, 2),
        rechecks=some(lambda _: Recheck(outcome=chance.choice(["passed", "failed", "blocked"])), 1),
        coverage=Coverage(controls={fate: chance.choice([0, 1, 20]) for fate in fates}),
        config=WalkConfig(
            fail_on=chance.choice(["blocker", "major", "minor", "never"]),
            fail_on_judgement=chance.random() < 0.3,
            min_coverage=chance.choice([0, 0, 0, 40]),
        ),
    )


def test_the_headline_the_status_and_the_files_for_ci_never_disagree():
    seen = set()
    for seed in range(1500):
        chance = random.Random(seed)
        walk = any_walk(chance)
        if seed % 2:
            walk.diff = compare(outline(any_walk(chance)), walk)
        status, words, files = exit_status(walk), headline(walk), ci_files(walk, walk.diff)
        junit = ElementTree.XML(files["junit.xml"])
        failures, errors = int(junit.get("failures")), int(junit.get("errors"))
        (invocation,) = json.loads(files["findings.sarif"])["runs"][0]["invocations"]

        assert words.startswith(("Inconclusive", "The walk failed")) == (status == 2), seed
        assert words.startswith(("Found", "Failed")) or status != 1, seed
        assert not words.startswith("Failed") or status == 1, seed
        assert bool(failures or errors) == bool(status), seed
        assert failures or status != 1, seed
        assert (junit.find("testsuite/testcase[1]/error") is not None) == (status == 2), seed
        assert invocation["executionSuccessful"] == (status != 2), seed
        assert walk.status != "error" or status == 2, seed
        assert not walk.diff or SIGNAL_STATUS[walk.diff.signal] == status, seed
        seen.add((status, bool(walk.diff)))
    assert len(seen) == 6


def test_bugs_are_counted_and_an_early_end_is_still_named():
    findings = [a_finding(0, "major"), a_finding(1, "blocker"), a_finding(2, "major")]
    assert headline(a_walk(findings=findings, end_reason="time_limit")) == (
        "Found 1 blocker and 2 major bugs in 1 state; the walk ran out of time."
    )


def test_an_error_is_one_line_that_cannot_steer_a_terminal():
    assert (
        headline(a_walk(status="error", error="Refused\n\x1b[2J.")) == "The walk failed: Refused \ufffd[2J."
    )
