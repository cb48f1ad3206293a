"""A finding's life: open, dismissed, fixed, back."""

import json
import random
from datetime import UTC, datetime

import pytest

from appwalker.records.diff import Recheck
from appwalker.records.scenario import ScenarioResult
from appwalker.releases.baselines import baseline_of
from appwalker.releases.diffing import compare
from appwalker.releases.findings import Findings
from tests.support.releases import bug, walk_with

BUG = bug(0, "blocker")


class Life:
    """One bug of one app, and its baseline."""

    def __init__(self, archive, record):
        self.findings, self._record = Findings(archive, "local"), record
        self.first = record(walk_with(BUG, finished_at=datetime.now(UTC)))
        self.baseline = baseline_of(self.first)

    @property
    def tracked(self):
        return self.findings.find(BUG.finding_id)

    def walk(self, *, is_there, meets_it=True):
        seen = [BUG] * (is_there and meets_it)
        replay = Recheck(cause_key=BUG.cause_key, outcome="failed" if is_there else "passed")
        built = walk_with(*seen, rechecks=[replay], finished_at=datetime.now(UTC))
        return self._record(built, known=self.baseline.findings)

    def verify(self, outcome, **more):
        self.findings.verified(self.first.app_name, BUG, ScenarioResult(outcome=outcome, **more))

    def news(self):
        return [one.regression for app in self.findings.digest().apps for one in app.findings]


@pytest.fixture
def life(archive, record):
    return Life(archive, record)


def test_a_return_that_verify_sees_first_is_a_regression_everywhere(life, appwalker):
    life.news()
    life.verify("passed")
    life.verify("failed")

    assert (life.tracked.standing, life.news()) == ("back", [True])
    assert [life.walk(is_there=True).totals.regressions for _ in range(2)] == [1, 0]
    [listed] = json.loads(appwalker("findings", "--standing", "BACK", "--json").stdout)
    assert listed["standing"] == "back" and life.news() == []


@pytest.mark.parametrize("meets_it", [True, False])
def test_a_baselines_blocker_that_comes_back_fails_each_gate_until_it_is_accepted(life, meets_it):
    life.findings.judge(BUG.finding_id, "real")
    assert len(compare(life.baseline, life.walk(is_there=False)).findings_resolved) == 1

    diffs = [compare(life.baseline, life.walk(is_there=True, meets_it=meets_it)) for _ in range(2)]

    assert [(one.signal, one.findings_new[0].regression) for one in diffs] == [("fail", True)] * 2
    assert life.tracked.awaits_verdict
    assert compare(baseline_of(life.walk(is_there=True)), life.walk(is_there=True)).signal == "pass"


def test_another_fault_on_its_way_is_no_return(life):
    life.verify("passed")
    life.verify("failed", new_fault="It throws")
    assert life.tracked.standing == "fixed"


def test_a_dismissed_finding_is_neither_persistent_nor_counted_in_a_list(life, appwalker):
    life.findings.judge(BUG.finding_id, "not_a_bug")

    for meets_it in (True, False):
        diff = compare(life.baseline, life.walk(is_there=True, meets_it=meets_it))
        assert (len(diff.findings_persistent), len(diff.findings_dismissed)) == (0, 1)
    assert "blocker" not in appwalker("list").stdout


@pytest.mark.parametrize("seed", range(12))
def test_walks_replays_and_verdicts_in_any_order_agree_with_one_model(life, seed):
    choose = random.Random(seed).choice
    is_fixed, has_returned, is_told, verdict, is_judged = False, False, False, None, False
    for _ in range(25):
        deed = choose(["walk", "walk past", "verify", "blocked", "judge", "digest"])
        is_there = choose([True, False])
        if deed in ("walk", "walk past", "verify"):
            if is_there and is_fixed:
                has_returned, is_told, is_judged = True, False, False
            is_fixed = not is_there
        elif deed == "judge":
            verdict = choose([None, "real", "not_a_bug", "duplicate"])
            is_judged = verdict is not None
        expected = "fixed" if is_fixed else "back" if has_returned else "open"
        expected = expected if verdict in (None, "real") else "dismissed"

        if deed.startswith("walk"):
            walk = life.walk(is_there=is_there, meets_it=deed == "walk")
            assert (compare(life.baseline, walk).signal == "fail") == (expected == "back")
        elif deed == "digest":
            is_due = expected in ("open", "back") and not is_told
            assert life.news() == [expected == "back"] * is_due
            is_told = is_told or is_due
        elif deed == "judge":
            life.findings.judge(BUG.finding_id, verdict)
        else:
            life.verify("blocked" if deed == "blocked" else "failed" if is_there else "passed")

        assert life.tracked.standing == life.findings.current(life.first).findings[0].standing == expected
        assert life.tracked.awaits_verdict == (expected in ("open", "back") and not is_judged)
