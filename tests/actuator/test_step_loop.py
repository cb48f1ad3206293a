"""The step loop, as a replay uses it, on a scripted driver."""

import pytest

from appwalker.records.login import Login
from appwalker.records.step import Step
from appwalker.runtime.messages import Replay
from appwalker_services.actuator.driver import Capabilities, PageChanged, PageHung
from tests.support.scripted_driver import ScriptedApp
from tests.support.surfaces import APP, a_button, a_link, a_page

OPEN = Step(action_type="open_url", value=APP + "/")
BACK, RELOAD = Step(action_type="back"), Step(action_type="reload")


def click(label):
    return Step(action_type="click", target_label=label)


def raising(error):
    def use(_):
        raise error

    return use


@pytest.fixture
def app():
    controls = {
        "Add note": lambda driver: driver.send("POST", "/notes"),
        "Tidy": lambda driver: driver.send("DELETE", "/notes/1"),
        "Add order": lambda driver: driver.load("/orders", "POST"),
        "Delete all": lambda driver: driver.send("POST", "/notes"),
        "Spin": raising(PageHung()),
        "Vanish": raising(PageChanged("gone")),
    }
    home = a_page(a_link("Help", "/help"), *map(a_button, controls), heading="Home")
    pages = {"/": lambda _: home, "/help": lambda _: a_page(heading="Help"), "/orders": lambda _: a_page()}
    return ScriptedApp(pages, controls)


def replay(app, *steps, **options):
    checked, tallied = app.actuator(**options)(Replay(replay_id="one", asker="client", steps=list(steps)))
    return checked.run, tallied.tally


def test_steps_are_done_in_order_after_a_reset_and_assertions_get_the_pages_text(app):
    run, _ = replay(app, OPEN, Step(action_type="assert_text", value="Home"), click("Help"))

    assert app.log == ["reset", "open_url /", "click Help"]
    assert (run.blocked_at, run.evidence[0].text, run.evidence[2].url) == (None, "Home", APP + "/help")


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (click("Delete all"), "the leash holds it back"),
        (click("Vanish"), "the page changed under it"),
        (Step(action_type="open_url", value="http://elsewhere.test/"), "is outside the app"),
        (BACK, "no page to go back to"),
    ],
)
def test_nothing_follows_a_step_that_cannot_be_done(app, step, reason):
    run, _ = replay(app, OPEN, step, click("Add note"))

    assert run.blocked_at == 1 and reason in run.blocked_reason
    assert app.received == ["GET /"]


def test_a_hang_is_evidence_of_its_step_and_blocks_the_next(app):
    run, _ = replay(app, OPEN, click("Spin"), click("Help"))

    assert (run.evidence[1].hung, run.blocked_at) == (True, 2)
    assert "hung or crashed" in run.blocked_reason


def test_writes_are_counted_and_those_that_the_leash_holds_never_leave(app):
    _, tally = replay(app, OPEN, click("Add note"), click("Tidy"))

    assert app.received == ["GET /", "POST /notes"]
    assert [(one.method, one.target_label) for one in tally.writes] == [("POST", "Add note")]
    assert [one.what for one in tally.held] == [f"DELETE {APP}/notes/1"]


def test_back_and_reload_load_their_pages(app):
    run, _ = replay(app, OPEN, click("Help"), RELOAD, BACK)

    assert app.received == ["GET /", "GET /help", "GET /help", "GET /"]
    assert (run.blocked_at, run.evidence[3].url, run.evidence[3].new_document) == (None, APP + "/", True)


def test_a_reload_never_sends_a_form_again(app):
    run, tally = replay(app, OPEN, click("Add order"), RELOAD)

    assert (app.received.count("POST /orders"), run.blocked_at) == (1, 2)
    assert [one.reason for one in tally.held] == ["it would send a form again"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"allow_writes": False}, "cannot block requests"),
        ({"login": Login(headers={"X-Key": "k"})}, "headers"),
    ],
)
def test_what_a_platform_cannot_promise_is_refused_before_any_step(app, options, cause):
    app.capabilities = Capabilities()

    run, tally = replay(app, OPEN, **options)

    assert cause in tally.fatal.message and run.blocked_at == 0
    assert app.log == []


def test_a_step_says_whether_it_wrote_or_its_write_was_held(app):
    run, _ = replay(app, OPEN, click("Add note"), click("Tidy"))

    steps = [run.evidence[index].steps[-1] for index in range(3)]
    assert [(one.wrote, one.held) for one in steps] == [(False, False), (True, False), (False, True)]
