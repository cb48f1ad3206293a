"""A walk says that it was logged in only where the app showed it."""

import pytest

from appwalker.records.login import Cookie, Login, SavedSession
from appwalker.records.step import Step
from tests.support.login_sites import LOGIN, CookieApp
from tests.support.sites import redirect

PUBLIC = "<h1>News</h1><p>Nothing today.</p>"
LOGINS = {
    "headers": Login(headers={"X-Key": "open-Sesame-42"}),
    "a session": Login(session=SavedSession(cookies=[Cookie(name="sid", value="open-Sesame-42")])),
    "a scenario": Login(steps=[Step(action_type="open_url", value="/")]),
}


@pytest.mark.parametrize("kind", LOGINS)
def test_an_app_that_looks_the_same_to_a_stranger_is_not_called_logged_in(site, walk, kind):
    done = walk(site(PUBLIC), login=LOGINS[kind], max_depth=0, workers=1)

    assert (done.status, done.logged_in, done.login_unproven) == ("completed", False, True)
    assert any("Nothing shows that the login took" in note for note in done.coverage.notes)


def test_a_link_to_log_out_that_strangers_get_too_proves_no_header(site, walk):
    app = site(f'{PUBLIC}<a href="/">Log out</a>')

    assert not walk(app, login=LOGINS["headers"], max_depth=0, workers=1).logged_in


def test_headers_that_lead_to_a_page_for_single_sign_on_are_a_failed_login(site, walk):
    app = site("<h1>Sign in to Acme</h1><button>Log in</button>")

    assert walk(app, login=LOGINS["headers"], max_depth=0, workers=1).end_reason == "login_failed"


def test_a_greeting_that_a_stranger_does_not_get_is_evidence(site, walk):
    app = site({"/": lambda hit: f"<h1>News</h1><p>Hello {'Ada' if hit.headers['X-Key'] else 'you'}</p>"})

    assert walk(app, login=LOGINS["headers"], max_depth=0, workers=1).logged_in


@pytest.mark.parametrize("refusal", [redirect("/"), "<p>Ei käy</p>"], ids=["in silence", "in other words"])
def test_a_password_that_the_app_turns_down_is_a_failed_login(site, walk, refusal):
    app = CookieApp()
    routes = app.routes | {"/login": lambda hit: refusal if hit.method == "POST" else app.login_page}
    if not isinstance(refusal, str):
        routes["/"] = '<h1>News</h1><a href="/login">Log in</a>'

    done = walk(site(routes), login=LOGIN, max_depth=0, workers=1)

    assert (done.end_reason, done.logged_in) == ("login_failed", False)
