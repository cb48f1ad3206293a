import pytest

from appwalker.missions.logins import ENDS_LOGIN
from appwalker.records.evidence import Reach
from appwalker.records.exploration import Run
from appwalker.records.step import Expectation, Step
from appwalker_services.diagnostics.assertions import result_of, unknown_check
from tests.diagnostics.evidence import click, frame, judged, load, only, thrown

BROKEN = click(errors=[thrown("TypeError: no basket")])
COVERED = click(reach=Reach(covered_by="div.ribbon"))


def expecting(evidence, action_type="assert_check"):
    fields = only(evidence).model_dump(include={"check", "category", "cause", "message"})
    return Step(action_type=action_type, expect=Expectation(**fields))


def outcome(assertion, evidence, blocked_at=None):
    run = Run(evidence={0: load()} | ({1: evidence} if evidence else {}), blocked_at=blocked_at)
    sightings = {index: judged(one) for index, one in run.evidence.items()}
    return result_of([*click().steps, assertion], run, sightings).outcome


@pytest.mark.parametrize("action_type", ["assert_check", "assert_no_error"])
def test_an_assertion_fails_for_its_own_bug_only(action_type):
    assertion = expecting(BROKEN, action_type)
    assert outcome(assertion, BROKEN) == "failed"
    assert outcome(assertion, click(errors=[thrown("TypeError: no basket", frame(line=99))])) == "failed"
    assert outcome(assertion, click(errors=[thrown("TypeError: another")])) == "passed"
    assert outcome(assertion, click()) == "passed"


def test_no_error_at_all_overlooks_third_parties():
    assertion = Step(action_type="assert_no_error")
    assert outcome(assertion, BROKEN) == "failed"
    assert outcome(assertion, click(errors=[thrown("x", frame("https://ads.example.net/a.js"))])) == "passed"


@pytest.mark.parametrize(
    ("text", "expected"), [("ORDER\n zqabcde saved", "passed"), ("Order lost", "failed")]
)
def test_text_is_found_in_any_case_and_with_any_unique_token(text, expected):
    assert outcome(Step(action_type="assert_text", value="Order {{unique}}"), click(text=text)) == expected


@pytest.mark.parametrize(
    ("breaks", "is_refused", "expected"),
    [("blank", True, "passed"), ("blank", False, "blocked"), ("", True, "blocked")],
)
def test_a_button_that_stays_disabled_for_a_bad_value_is_the_fix(breaks, is_refused, expected):
    opening, press = click().steps
    steps = [opening, press.model_copy(update={"breaks": breaks}), expecting(BROKEN)]
    run = Run(evidence={0: load()}, blocked_at=1, is_refused=is_refused)

    assert result_of(steps, run, {}).outcome == expected


@pytest.mark.parametrize(
    ("blocked_at", "status", "expected"), [(3, 200, "passed"), (3, 502, "blocked"), (1, 200, "blocked")]
)
def test_a_way_out_that_is_gone_after_logging_out_is_the_fix(blocked_at, status, expected):
    opening, press = click().steps
    ending = [step.model_copy(update={"breaks": ENDS_LOGIN}) for step in (press, opening, press)]
    run = Run(evidence={index: load(status=status) for index in range(blocked_at)}, blocked_at=blocked_at)

    assert result_of([opening, *ending, expecting(BROKEN)], run, {}).outcome == expected


def test_a_step_that_cannot_be_done_is_never_a_pass():
    assert outcome(expecting(BROKEN), None, blocked_at=1) == "blocked"
    assert outcome(expecting(BROKEN), COVERED, blocked_at=1) == "blocked"


def test_a_cover_that_is_the_bug_is_a_failure():
    assert outcome(expecting(COVERED), COVERED, blocked_at=1) == "failed"


def test_an_assertion_that_names_no_check_is_blocked():
    assert outcome(Step(action_type="assert_check"), click()) == "blocked"


@pytest.mark.parametrize(
    ("opened", "assertion", "expected"),
    [
        (404, Step(action_type="assert_no_error", value="no basket"), "blocked"),
        (503, Step(action_type="assert_check", value="leaked_value"), "blocked"),
        (404, Step(action_type="assert_text", value="Not found"), "passed"),
        (200, Step(action_type="assert_check", value="leaked_value"), "passed"),
    ],
)
def test_a_bug_is_not_called_fixed_on_an_error_page(opened, assertion, expected):
    evidence = load(status=opened, text="Not found")
    assert result_of([*evidence.steps, assertion], Run(evidence={0: evidence}), {}).outcome == expected


@pytest.mark.parametrize(("status", "expected"), [(422, "passed"), (500, "blocked")])
def test_a_fixed_form_may_be_refused(status, expected):
    assert outcome(expecting(BROKEN), click(status=status)) == expected


def test_a_misspelt_check_is_never_a_pass():
    steps = [*click().steps, Step(action_type="assert_check", value="dead-control")]
    assert "did you mean dead_control?" in unknown_check(steps, ["dead_control", "hang"]).reason
    assert unknown_check(steps, ["dead-control"]) is None
