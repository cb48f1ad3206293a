"""Logging in and staying logged in, on a scripted driver."""

import pytest

from appwalker.records.exploration import Action
from appwalker.records.login import Login
from appwalker.records.step import Step
from appwalker.runtime.messages import Expand, Replay
from appwalker.web.identity import fingerprint_of
from tests.support.scripted_driver import ScriptedApp
from tests.support.surfaces import APP, a_button, a_field, a_page, a_submit

ANN = Login(username="ann", password="made-up-2468")
OPEN = Step(action_type="open_url", value=APP + "/")
REPLAY = Replay(replay_id="one", asker="client", steps=[OPEN])
SWITCH, ASK = a_button("Switch"), a_button("Ask")
HOME = a_page(a_button("Log out"), SWITCH, ASK, heading="Home")
FORM = [a_field("User name"), a_field("Password", "password"), a_submit("Log in")]


class Members(ScriptedApp):
    def __init__(self):
        self.tokens, self.logins = set(), 0
        super().__init__(
            {
                "/": lambda driver: HOME if driver.cookies.get("sid") in self.tokens else "/login",
                "/login": lambda driver: a_page(
                    *FORM, heading="Log in", alerts=driver.memory.get("said", [])
                ),
            },
            {"Log in": self.log_in, "Switch": self.log_out, "Ask": lambda driver: driver.send("GET", "/api")},
        )

    def log_in(self, driver):
        if (driver.memory["User name"], driver.memory["Password"]) != (ANN.username, ANN.password):
            driver.remember(said=["Wrong password"])
            return
        self.logins += 1
        driver.cookies["sid"] = f"made-up-token-{self.logins}"
        self.tokens.add(driver.cookies["sid"])
        driver.load("/")

    def log_out(self, driver):
        self.tokens.discard(driver.cookies["sid"])
        driver.load("/")


@pytest.fixture
def app():
    return Members()


def test_it_logs_in_once_and_each_later_job_starts_from_the_saved_session(app):
    handle = app.actuator(ANN)

    answers = [handle(REPLAY) for _ in range(3)]

    assert app.logins == 1
    assert {(one.run.evidence[0].url, one.run.evidence[0].logged_in) for one, _ in answers} == {
        (HOME.url, True)
    }


def test_the_steps_of_the_login_hold_placeholders_and_no_secret(app):
    answers = app.actuator(ANN)(REPLAY)

    assert [step.value for step in answers[1].tally.login_steps[1:]] == ["{{username}}", "{{password}}", None]
    assert not any(
        secret in one.model_dump_json() for one in answers for secret in (ANN.password, "made-up-token")
    )


def test_a_wrong_password_ends_the_walk_with_what_the_app_said(app):
    _, tallied = app.actuator(Login(username="ann", password="not-hers-1357"))(REPLAY)

    assert tallied.tally.fatal.reason == "login_failed"
    assert "Wrong password" in tallied.tally.fatal.message


def test_a_login_scenario_whose_assertion_fails_is_a_failed_login(app):
    steps = [
        FORM[0].step("fill", "{{username}}"),
        FORM[1].step("fill", "{{password}}"),
        FORM[2].step("click"),
    ]
    login = ANN.model_copy(update={"steps": [*steps, Step(action_type="assert_text", value="Welcome")]})

    _, tallied = app.actuator(login)(REPLAY)

    assert 'does not show "Welcome"' in tallied.tally.fatal.message


def test_an_expired_login_is_made_anew_and_the_job_goes_on(app):
    handle = app.actuator(ANN)
    handle(REPLAY)
    app.tokens.clear()

    checked, _ = handle(REPLAY)

    assert (app.logins, checked.run.blocked_at, checked.run.evidence[0].url) == (2, None, HOME.url)


def test_a_control_that_ends_the_login_is_leashed_and_the_others_are_still_tried(app):
    actions = [Action(key=one.name, step=one.step("click")) for one in (SWITCH, ASK)]

    expanded, _ = app.actuator(ANN)(
        Expand(seq=1, look=fingerprint_of(HOME), url=HOME.url, path=[OPEN], actions=actions)
    )

    assert [(one.key, one.result) for one in expanded.trials] == [("Switch", "leashed"), ("Ask", "done")]
    assert [(one.what, one.reason) for one in expanded.tally.held] == [("Switch", "it ends the login")]
