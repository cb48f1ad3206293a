"""From a user name and a password alone, or by a scenario, a walk gets behind each shape of login."""

import base64

import pyotp
import pytest

from appwalker.records.login import Login
from appwalker.records.step import Step
from appwalker.views.outcome import exit_status
from tests.support.login_sites import (
    LOGIN,
    PASSWORD,
    PASSWORD_FIELD,
    USER,
    USER_FIELD,
    CookieApp,
    denied,
    form,
    leaks,
    replayed,
    the_bug,
)
from tests.support.sites import Reply, page, redirect

pytestmark = pytest.mark.slow

BOTH = USER_FIELD + PASSWORD_FIELD


def test_a_crowded_form_under_a_cookie_wall_is_passed_and_no_secret_is_kept(site, walk, client):
    wall = """<div id="wall" role="dialog" aria-modal="true" aria-label="Cookies"
      style="position:fixed;inset:0;background:#fff">We use cookies.
      <button onclick="wall.remove()">Accept</button></div>"""
    extras = """<button formaction="/google">Sign in with Google</button>
      <label><input type="checkbox" required> I accept the terms</label>"""
    newsletter = form('<input type="email" name="mail" aria-label="Email">', "Subscribe", "/news")
    app = CookieApp(login_page=newsletter + form(BOTH + extras, "Continue") + wall)
    served = site(app.routes)

    done = walk(served, login=LOGIN, fuzz="off")

    assert replayed(client, done, LOGIN) == "failed"
    assert {hit.path for hit in served.hits if hit.method == "POST"} == {"/login"}
    assert not served.asked("/logout")
    assert not done.writes
    assert not leaks(client, done, [PASSWORD, *app.issued])


def test_a_password_alone_opens_a_start_page_that_always_shows_the_form(site, walk, client):
    app = CookieApp(login_page=form(PASSWORD_FIELD, "Enter"), home="/desk")
    login = Login(password=PASSWORD)

    done = walk(site(app.routes), "/login", login=login, fuzz="off")

    assert replayed(client, done, login) == "failed"
    assert any("began at /desk" in note for note in done.coverage.notes)


def test_an_optional_login_is_found_in_a_dialog_behind_a_menu(site, walk):
    app = CookieApp()
    inside = app.routes["/"]
    public = f"""<h1>Shop</h1><button onclick="menu.hidden = false">Account</button>
      <div id="menu" hidden><button onclick="box.showModal()">Log in</button></div>
      <dialog id="box" aria-label="Your account">{form(BOTH)}</dialog>"""
    served = site(app.routes | {"/": lambda hit: inside(hit) if app.is_in(hit) else public})

    done = walk(served, login=LOGIN, fuzz="off")

    the_bug(done)
    assert [step.target_label for step in done.login_steps[1:3]] == ["Account", "Log in"]


def test_separate_steps_behind_a_log_in_link_are_replayed_as_they_were_recorded(site, walk, client):
    app = CookieApp(login_page="<h1>Welcome</h1>" + form(USER_FIELD, "Next", "/who"))
    inside = app.routes["/"]
    second = f'<h1>Hello</h1><input readonly aria-label="User" value="{USER}">{form(PASSWORD_FIELD, "Next")}'
    public = '<h1>Shop</h1><a href="/history">Login history</a> <a href="/login">Log in</a>'
    routes = {"/": lambda hit: inside(hit) if app.is_in(hit) else public, "/who": second}
    served = site(app.routes | routes)

    done = walk(served, login=LOGIN, fuzz="off")

    assert {hit.form["user"] for hit in served.asked("/who")} == {USER}
    assert not served.asked("/history")
    assert replayed(client, done, LOGIN.model_copy(update={"steps": done.login_steps})) == "failed"


def test_a_scenario_passes_a_form_that_needs_more_than_credentials(site, walk):
    app = CookieApp(login_page=form('<input name="team" aria-label="Team">' + BOTH))
    app.accepts = lambda fields: fields == {"team": "blue", "user": USER, "pass": PASSWORD}
    values = {"team": "blue", "user": "{{username}}", "pass": "{{password}}"}
    steps = [Step(action_type="fill", selector=f"[name={name}]", value=text) for name, text in values.items()]
    steps += [Step(action_type="click", selector="button"), Step(action_type="assert_text", value="Home")]

    the_bug(walk(site(app.routes), login=LOGIN.model_copy(update={"steps": steps}), fuzz="off"))


_ONE_BOX = form('<label>Code <input name="code" autocomplete="one-time-code"></label>', "Verify", "/second")
_SIX_BOXES = f"""<form method="post" action="/second">{'<input maxlength="1" aria-label="Digit">' * 6}
  <input type="hidden" name="code"></form><script>
  oninput = ({{target}}) => {{
    const {{form}} = target;
    form.code.value = [...form.querySelectorAll("[maxlength]")].map((box) => box.value).join("");
    form.code.value.length === 6 ? form.submit() : target.nextElementSibling.focus();
  }}</script>"""


@pytest.mark.parametrize("boxes", [_ONE_BOX, _SIX_BOXES], ids=["one box", "a box for each digit"])
def test_one_time_code_is_typed_once_and_its_login_shared(site, walk, client, boxes):
    secret, app = pyotp.random_base32(), CookieApp()
    admit, app.admit = app.admit, lambda: redirect("/second")

    def second(hit):
        is_right = hit.method == "POST" and pyotp.TOTP(secret).verify(hit.form["code"], valid_window=1)
        return admit() if is_right else "<h1>Two-step verification</h1>" + boxes

    served = site(app.routes | {"/second": second})

    done = walk(served, login=LOGIN.model_copy(update={"totp_secret": secret}), fuzz="off")

    the_bug(done)
    assert len(served.asked("/second", "POST")) == 1
    assert not leaks(client, done, [secret, PASSWORD, *app.issued])


def test_a_basic_challenge_is_answered_and_headers_go_to_the_app_alone(site, walk, client):
    token, key = base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode(), "key-7f3a9c1d5e"
    other = site({"/*": Reply("", type="text/css")})
    styles = f'<link rel="stylesheet" href="{other.url}/direct"><link rel="stylesheet" href="/moved">'
    app = CookieApp(frame=styles)
    app.is_in = lambda hit: (hit.headers["Authorization"], hit.headers["X-Key"]) == (f"Basic {token}", key)
    app.turn_away = lambda _: denied('Basic realm="staff"')
    served = site(app.routes | {"/moved": redirect(f"{other.url}/redirected")})

    done = walk(served, login=LOGIN.model_copy(update={"headers": {"X-Key": key}}), fuzz="off")

    assert (
        replayed(client, done, Login(headers={"X-Key": key, "Authorization": f"Basic {token}"})) == "failed"
    )
    assert {hit.path for hit in other.hits} == {"/direct", "/redirected"}
    assert not [hit for hit in other.hits if hit.headers["Authorization"] or hit.headers["X-Key"]]
    assert not leaks(client, done, [token, key, PASSWORD])


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (None, "Those details do not match."),
        ('<h1>Sorry</h1><p>Invalid user name or password.</p><a href="/login">Back</a>', "Invalid user name"),
        (Reply(page("<h1>Nein</h1>"), 403), "/login answers 403"),
    ],
    ids=["the form again", "a page of its own", "a status"],
)
def test_a_wrong_password_is_tried_once_and_the_cause_is_named(site, walk, client, answer, cause):
    app = CookieApp()
    served = site(app.routes | {"/login": lambda hit: (hit.method == "POST" and answer) or app.log_in(hit)})

    done = walk(served, login=Login(username=USER, password="not-the-Pass-1"))

    assert (exit_status(done), done.end_reason) == (2, "login_failed")
    assert cause in done.error
    assert len(served.asked("/login", "POST")) == 1
    assert not leaks(client, done, ["not-the-Pass-1"])


def test_a_login_wall_without_credentials_is_no_clean_result(site, walk):
    done = walk(site(CookieApp().routes), fuzz="off")

    assert (exit_status(done), done.end_reason) == (2, "login_failed")
    assert "--username" in done.error
