"""Wherever an app keeps its login and however it ends it, the walk stays logged in."""

import json
import threading

import pytest

from appwalker.records.login import Cookie, Login, OriginStorage, SavedSession
from appwalker.secrets.saved_logins import load_session
from appwalker.settings import Settings
from appwalker.views.outcome import exit_status
from appwalker_services.actuator.drivers.chromium.manual_login import capture_login
from appwalker_services.actuator.login.manager import ONE_AT_A_TIME
from tests.support.login_sites import (
    BUG,
    LOGIN,
    PASSWORD,
    CookieApp,
    TokenApp,
    leaks,
    replayed,
    the_bug,
)
from tests.support.sites import Reply, as_json, page, redirect

pytestmark = pytest.mark.slow

ROOMS = {
    f"/{name}": f"<h1>{name}</h1><details><summary>{name} tips</summary>Tip</details>"
    for name in ("attic", "cellar", "garage", "kitchen")
}


def routes_of(done):
    return {state.route_template for state in done.states}


@pytest.mark.parametrize(
    "store", [pytest.param("localStorage", marks=pytest.mark.acceptance), "sessionStorage", "{}"]
)
def test_a_token_in_web_storage_is_carried_and_one_in_memory_fetched_again(site, walk, client, store):
    app = TokenApp(store)
    served = site(app.routes)

    done = walk(served, login=LOGIN, fuzz="off")

    the_bug(done)
    assert (len(served.asked("/api/session")) > 2) == (store == "{}")
    assert not leaks(client, done, [PASSWORD, *app.issued])


def test_a_page_that_asks_its_identity_provider_on_every_load_is_let_through(site, walk):
    accounts = CookieApp(home="/authorize")
    provider = site(accounts.routes)
    served = site(
        f"""<div id="app"></div><script>
        if (location.hash !== "#code") location = "{provider.url}/authorize?redirect_uri=" + location.origin;
        else {{ history.replaceState(null, "", "/"); app.innerHTML = `{BUG}`; }}</script>"""
    )
    provider.routes["/authorize"] = accounts.private(lambda _: redirect(f"{served.url}/#code"))

    done = walk(served, login=LOGIN, fuzz="off")

    the_bug(done)
    assert len(provider.asked("/login", "POST")) <= 2


def test_each_browser_follows_its_own_rotating_token(site, walk, client):
    app = TokenApp("localStorage", rotates=True)
    served = site(app.routes)

    done = walk(served, login=LOGIN, fuzz="off")

    the_bug(done)
    assert len(served.asked("/api/session")) <= 2
    assert not leaks(client, done, app.issued)


def test_a_saved_rotating_token_puts_the_walk_on_one_browser(site, walk):
    app = TokenApp("localStorage", rotates=True)
    served = site(app.routes)
    stored = OriginStorage(origin=served.url, local={"renewal": app.tokens()["renewal"]})

    done = walk(served, login=Login(session=SavedSession(origins=[stored])), fuzz="off")

    the_bug(done)
    assert ONE_AT_A_TIME in done.coverage.notes


def test_logins_that_evict_each_other_put_the_walk_on_one_browser(site, walk):
    app = CookieApp(pages=ROOMS, one_at_a_time=True)

    done = walk(site(app.routes), login=LOGIN, fuzz="off")

    the_bug(done)
    assert routes_of(done) == {"/", "/reports", *ROOMS}
    # With two logins, the browser that was evicted never got work again.
    assert (ONE_AT_A_TIME in done.coverage.notes) == (len(app.issued) > 2)
    assert len(app.issued) <= 5
    assert "it ends the login" not in {held.reason for held in done.coverage.held_back}


def test_a_session_that_expires_in_mid_walk_costs_nothing_and_blames_no_control(site, walk):
    def cellar(_):
        if app.seen_inside.count("/cellar") == 1:
            app.live.clear()
            return app.turn_away(_)
        return ROOMS["/cellar"]

    # The login page is open to all, so the walk has seen it while it was logged in.
    app = CookieApp(pages=ROOMS | {"/cellar": cellar}, frame='<a href="/login">Switch team</a>')

    done = walk(site(app.routes), login=LOGIN, fuzz="off")

    the_bug(done)
    assert routes_of(done) >= set(ROOMS)
    assert not done.coverage.held_back
    assert ONE_AT_A_TIME not in done.coverage.notes


def test_harmless_looking_controls_that_end_the_login_are_leashed(site, walk):
    def quietly(hit):
        app.log_out(hit)
        return as_json({})

    tools = """<h1>Tools</h1><a href="/kiosk">Kiosk view</a>
      <button onclick="fetch('/api/sync')">Sync now</button> <a href="/attic">Attic</a>"""
    app = CookieApp(pages={"/tools": tools})
    served = site(
        app.routes | {"/kiosk": app.log_out, "/api/sync": quietly, "/attic": app.private(ROOMS["/attic"])}
    )

    done = walk(served, login=LOGIN, fuzz="off")

    the_bug(done)
    enders = {held.what for held in done.coverage.held_back if held.reason == "it ends the login"}
    assert enders == {"Kiosk view", "Sync now"}
    assert routes_of(done) == {"/", "/reports", "/tools", "/attic"}
    assert ONE_AT_A_TIME not in done.coverage.notes


_FILES = {
    "storage state": lambda sid: json.dumps(
        {"cookies": [{"name": "sid", "value": sid, "domain": "127.0.0.1", "path": "/", "expires": -1}]}
    ),
    "cookies.txt": lambda sid: f"#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\t{sid}",
    "extension": lambda sid: json.dumps(
        [{"name": "sid", "value": sid, "domain": "127.0.0.1", "hostOnly": True, "sameSite": "no_restriction"}]
    ),
    "header": lambda sid: f"Cookie: theme=dark; sid={sid}",
}


@pytest.mark.parametrize("written", _FILES.values(), ids=_FILES)
def test_a_saved_login_serves_every_browser(site, walk, client, tmp_path, written):
    app = CookieApp()
    served, path = site(app.routes), tmp_path / "login"
    path.write_text(written(app.issue()))

    done = walk(served, login=Login(session=load_session(path, served.url)), fuzz="off")

    the_bug(done)
    assert not served.asked("/login")
    assert not leaks(client, done, app.issued)


@pytest.mark.parametrize("is_optional", [False, True], ids=["a wall", "a public home page"])
def test_a_saved_login_that_has_expired_is_named(site, walk, is_optional):
    public = {"/": '<h1>Shop</h1><a href="/login">Log in</a>'} if is_optional else {}
    stale = SavedSession(cookies=[Cookie(name="sid", value="0f1e2d3c4b5a6978")])

    done = walk(site(CookieApp().routes | public), login=Login(session=stale))

    assert (exit_status(done), done.end_reason) == (2, "login_failed")
    assert "the saved login has expired" in done.error


def test_a_saved_login_that_a_control_ends_is_lost_for_good(site, walk):
    app = CookieApp(pages={"/kiosk": lambda hit: app.log_out(hit)})
    saved = SavedSession(cookies=[Cookie(name="sid", value=app.issue())])

    done = walk(site(app.routes), login=Login(session=saved), fuzz="off", workers=1)

    assert (exit_status(done), done.end_reason) == (2, "login_lost")
    assert '"Kiosk"' in done.error


def test_a_login_made_in_a_window_is_captured_and_walks(site, walk, client, tmp_path):
    app, logged_in = CookieApp(), threading.Event()
    script = "<script>localStorage.theme = 'dark'; sessionStorage.tab = '2'; fetch('/done')</script>"
    cookie = {"Set-Cookie": f"sid={app.issue()}; HttpOnly; Path=/"}
    routes = {"/sso": Reply(page(script), headers=cookie), "/done": lambda _: logged_in.set() or as_json({})}
    served = site(app.routes | routes)

    saved = capture_login(Settings(home=tmp_path), f"{served.url}/sso", logged_in)

    assert [(one.name, one.value, one.http_only) for one in saved.cookies] == [("sid", app.issued[0], True)]
    assert saved.origins == [OriginStorage(origin=served.url, local={"theme": "dark"}, session={"tab": "2"})]
    login = Login(session=saved)
    assert replayed(client, walk(served, login=login, fuzz="off"), login) == "failed"
