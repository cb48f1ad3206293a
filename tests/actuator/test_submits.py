"""What an expansion records of a form that it sent, on a scripted driver."""

import pytest

from appwalker.records.exploration import Action
from appwalker.records.step import Step
from appwalker.runtime.messages import Expand
from appwalker.web.identity import fingerprint_of
from tests.support.scripted_driver import ScriptedApp
from tests.support.surfaces import APP, FORM, a_button, a_field, a_page, a_submit

CODE, SEND, HELP = a_field("Code", name="code"), a_submit("Add"), a_button("Help", form=FORM)
PAGE = a_page(CODE, SEND, HELP, heading="Stock")
TOKEN = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbG1hIn0.c2lnbmF0dXJl"


def expanded(answer, button=SEND):
    """`answer` gives the status and the body for the code that was typed."""

    def add(driver):
        status, body = answer(driver.memory["Code"])
        driver.send("POST", "/api/stock", status=status, answer=body)

    app = ScriptedApp({"/": lambda _: PAGE}, {"Add": add})
    action = Action(key="add", step=button.step("click"), form=FORM, fills=[CODE.step("fill", "first")])
    path = [Step(action_type="open_url", value=APP + "/")]
    return app.actuator()(Expand(seq=1, look=fingerprint_of(PAGE), url=PAGE.url, path=path, actions=[action]))


def submissions(messages):
    return [one.submission for message in messages for one in getattr(message, "evidence", [])]


@pytest.mark.parametrize(
    ("status", "body", "outcome"),
    [(201, {}, "accepted"), (200, {}, "unconfirmed"), (200, {"ok": False}, "rejected"), (500, {}, "broke")],
)
def test_the_evidence_and_the_trial_name_the_outcome(status, body, outcome):
    messages = expanded(lambda _: (status, body))

    assert submissions(messages)[0] == messages[0].trials[0].submission.outcome == outcome
    assert messages[0].trials[0].accepted == (outcome != "rejected")


def test_a_button_that_sends_nothing_is_no_submission():
    assert submissions(expanded(lambda _: (201, {}), HELP)) == [None]


def test_a_value_is_corrected_by_what_the_server_says_of_its_field():
    def answer(code):
        return (201, {}) if code.isdigit() else (422, {"errors": {"code": ["must be 6 digits"]}})

    assert submissions(expanded(answer))[:2] == ["rejected", "accepted"]


def test_of_an_answer_under_200_only_redacted_complaints_leave_the_actuator():
    body = {"ok": False, "error": f"{TOKEN} is stale", "token": "s3cret-7f3a9b2e", "id": 48151623}
    messages = expanded(lambda _: (200, body))

    said = "".join(message.model_dump_json() for message in messages)
    assert "[redacted] is stale" in said
    assert not [part for part in (TOKEN, "s3cret", "48151623") if part in said]


@pytest.mark.parametrize(
    ("status", "body", "confirmed"), [(201, {}, [True]), (200, {}, [False]), (200, {"ok": False}, [])]
)
def test_the_outcome_says_whether_a_record_was_added(status, body, confirmed):
    assert [one.confirmed for one in expanded(lambda _: (status, body))[0].tally.added] == confirmed
