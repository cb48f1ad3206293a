import pytest

from appwalker.errors import AppWalkerError
from appwalker.records.config import WalkConfig
from appwalker.records.diff import Recheck
from appwalker.records.evidence import Evidence
from appwalker.records.exploration import Run
from appwalker.records.finding import Reproduction
from appwalker.records.job import WalkJob
from appwalker.records.scenario import ScenarioResult
from appwalker.records.walk import BROWSERS_FAILED, ControlFate, Coverage, HeldBack
from appwalker.releases.baselines import outline
from appwalker.releases.diffing import diff_of
from appwalker.releases.matching import pair
from appwalker.releases.rechecks import FLAKY_RUNS, steps_for
from appwalker.runtime.messages import Replayed, StartWalk
from appwalker_services.deduper.rechecking import Rechecking
from appwalker_services.diagnostics.assertions import result_of
from tests.support.proofs import sighting
from tests.support.records import a_state
from tests.support.releases import bug, walk_with


def ids(findings):
    return [int(one.finding_id[1:], 16) for one in findings]


def test_only_a_replay_that_passed_resolves_a_finding():
    outcomes = {1: "passed", 2: "failed", 3: "blocked", 0: "passed"}
    rechecks = [Recheck(cause_key=f"cause-{n}", outcome=outcome) for n, outcome in outcomes.items()]

    diff = diff_of(walk_with(*map(bug, range(5))), walk_with(bug(0), bug(5, "minor"), rechecks=rechecks))

    assert ids(diff.findings_new) == [5]
    assert ids(diff.findings_persistent) == [0, 2]
    assert ids(diff.findings_resolved) == [1]
    assert ids(diff.findings_not_rechecked) == [3, 4]
    assert diff.signal == "pass"


def thrown(number, message, label="Save", check="console_error"):
    return bug(number, check=check, message=message, target_label=label)


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        (
            thrown(1, "e.rows is not iterable (src/a.ts:10)"),
            thrown(2, "n.rows is not iterable (src/b.ts:31)"),
            True,
        ),
        (thrown(1, "Cannot load /c-Bx7_aQwe.js"), thrown(2, "Cannot load /c-DkeRtyui.js"), True),
        (thrown(1, "No order 12 at http://a:1/x"), thrown(2, "No order 97 at https://b/x"), True),
        (thrown(1, "x is null"), thrown(2, "x is null", label="Print"), False),
        (thrown(1, "e.rows is not iterable"), thrown(2, "e.cols is not iterable"), False),
        (
            thrown(1, "GET /a 404", check="failed_request"),
            thrown(2, "GET /a 500", check="failed_request"),
            False,
        ),
    ],
)
def test_a_bug_is_known_again_by_its_words_and_place_when_its_keys_moved(old, new, same):
    assert bool(pair([old], [new])) == same


def test_one_known_bug_excuses_one_finding_only():
    assert pair([thrown(1, "Boom")], [thrown(2, "Boom"), thrown(1, "Boom")]) == {1: 0}


def limited(reason, **config):
    return {"end_reason": reason, "config": WalkConfig(**config)}


LOST = ControlFate(
    label="", selector="", route_template="/", state_id="", fate="unreachable", reason=BROWSERS_FAILED
)


@pytest.mark.parametrize(
    ("base", "new", "reason"),
    [
        ({}, {}, None),
        ({}, {"screens": 3}, None),
        (limited("time_limit"), limited("time_limit"), None),
        (limited("max_states", max_states=4), limited("max_states", max_states=4), None),
        (limited("time_limit"), {}, None),
        ({}, limited("time_limit"), "ran out of time"),
        (limited("max_states"), limited("time_limit"), "ran out of time"),
        (limited("max_actions", max_actions=100), limited("max_actions", max_actions=10), "limit of actions"),
        (limited("time_limit"), limited("max_actions", max_actions=10), "limit of actions"),
        ({}, {"status": "stopped", "end_reason": "stopped"}, "stopped"),
        ({}, {"status": "error", "end_reason": "login_lost"}, "login was lost"),
        ({"logged_in": True}, {}, "logged in"),
        ({}, {"coverage": Coverage(controls={"tried": 19}, untried=[LOST])}, "tester was lost"),
        ({}, {"screens": 2}, "clearly smaller"),
        ({}, {"tried": 8}, "clearly smaller"),
        ({}, {"rechecks": [Recheck(outcome="blocked", title="Pay")]}, "could not be carried out"),
    ],
)
def test_a_walk_that_looked_less_hard_is_inconclusive(base, new, reason):
    diff = diff_of(walk_with(**base), walk_with(**new))

    assert diff.signal == ("inconclusive" if reason else "pass")
    assert not reason or reason in " ".join(diff.reasons)


@pytest.mark.parametrize(
    ("finding", "fail_on", "signal"),
    [
        (bug(1), None, "fail"),
        (bug(1), "blocker", "inconclusive"),
        (bug(1, "blocker"), "never", "inconclusive"),
        (bug(1, verdict="not_a_bug"), None, "inconclusive"),
    ],
)
def test_a_new_finding_fails_even_a_walk_that_ended_early(finding, fail_on, signal):
    assert diff_of(walk_with(), walk_with(finding, end_reason="time_limit"), fail_on).signal == signal


def test_screens_are_added_removed_or_changed():
    before = [a_state(0), a_state(1, controls=["Save"]), a_state(2, heading="Cart"), a_state(3)]
    after = [
        a_state(0),
        a_state(0, state_id="one more"),
        a_state(1, state_id="other", controls=["Send"]),
        a_state(2, state_id="x", screen_id="y", heading="Basket"),
        a_state(4),
    ]

    diff = diff_of(walk_with(states=before), walk_with(states=after))
    cut_short = diff_of(walk_with(states=before), walk_with(states=after, end_reason="max_states"))

    assert [one.screen_id for one in diff.states_added + diff.states_removed] == ["screen-4", "screen-3"]
    assert [one.changes for one in diff.states_changed] == [
        ['New: "Send".', 'Gone: "Save".'],
        ['Its heading was "Cart".'],
    ]
    assert (cut_short.states_removed, cut_short.states_not_reached) == ([], diff.states_removed)


def test_the_rights_to_delete_are_among_the_settings_that_differ():
    diff = diff_of(walk_with(), walk_with(config=WalkConfig(clean_up=True, disposable=True)))
    assert {one.setting for one in diff.config_differences} == {"clean_up", "disposable"}


def test_hosts_may_differ_but_apps_may_not():
    def at(port, **fields):
        return walk_with(app_url=f"http://localhost:{port}/", app_name=f"localhost-{port}", **fields)

    assert diff_of(at(1), at(2)).config_differences == []
    for base, new in [(walk_with(), walk_with(app_name="Blog")), (at(1), at(2, states=[a_state(9)]))]:
        with pytest.raises(AppWalkerError, match="another app"):
            diff_of(base, new)


def rechecked(finding, answer, **fields):
    rechecking = Rechecking(outline(walk_with(finding, **fields)), WalkJob(app_url="http://localhost:9"))
    [message], replays = rechecking.start(), 0
    while message != StartWalk():
        assert message.steps[0].value == "http://localhost:9/page-0"
        replays += 1
        [message] = rechecking.take(Replayed(replay_id=message.replay_id, asker="deduper", **answer))
    return rechecking.rechecks()[0].outcome, replays


def test_a_baseline_that_got_in_by_itself_is_rechecked_the_same_way():
    def first_sent(**fields):
        baseline = outline(walk_with(bug(1), **fields))
        return Rechecking(baseline, WalkJob(app_url="http://localhost:9")).start()[0]

    assert first_sent(logged_in=True, got_in_by="sign_up").gets_in is True
    assert first_sent().gets_in is False
    assert first_sent(logged_in=True) == StartWalk()


def test_a_pass_must_mean_a_fix():
    passed = {"result": ScenarioResult(outcome="passed")}
    flaky = bug(1, reproduction=Reproduction(status="flaky", hits=1, runs=2))

    assert rechecked(bug(1), passed) == ("passed", 1)
    assert rechecked(flaky, passed) == ("passed", FLAKY_RUNS)
    assert rechecked(bug(1), passed | {"sightings": {0: [sighting(check="blank_screen")]}}) == ("blocked", 1)
    assert rechecked(bug(1), passed, logged_in=True) == ("blocked", 0)


def test_a_replay_knows_its_bug_under_another_minified_name():
    known = thrown(1, "Uncaught exception: e.rows is not iterable")
    seen = sighting("moved", "console_error", message="Uncaught exception: n.rows is not iterable")
    run = Run(evidence={0: Evidence(steps=known.path)})

    assert result_of(steps_for(known, ""), run, {0: [seen]}).outcome == "failed"


def test_a_replay_whose_write_was_held_back_is_no_pass():
    known = thrown(1, "Boom")
    held = HeldBack(kind="request", what="POST /a", url="/", reason="the walk is read-only")
    run = Run(evidence={0: Evidence(steps=[known.path[0].model_copy()], held=[held])})
    known.path[0].wrote = True

    assert result_of(steps_for(known, ""), run, {}).outcome == "blocked"
