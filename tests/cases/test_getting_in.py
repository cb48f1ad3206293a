"""Walks with no login get past a wall by themselves, and find the bug behind it."""

import pytest

from appwalker.records.job import WalkJob
from appwalker.views.outcome import exit_status
from tests.support.login_sites import (
    BUG,
    PASSWORD,
    PASSWORD_FIELD,
    USER,
    USER_FIELD,
    CookieApp,
    form,
    leaks,
    the_bug,
)
from tests.support.sites import redirect

SMALL = {"fuzz": "valid", "experiments": ["none"]}
wider = pytest.mark.acceptance


class Club(CookieApp):
    """Its start page is a landing page. It wants a password of a kind that its form does not show."""

    def __init__(self, *, confirms=False):
        link = '<a href="/join">Create an account</a>'
        super().__init__(
            login_page="<h1>Welcome</h1>" + form(USER_FIELD + PASSWORD_FIELD) + link, home="/home"
        )
        self.passwords, self._confirms = {}, confirms
        self.routes["/"] = '<h1>Club</h1><a href="/login">Sign in</a> <a href="/join">Get started</a>'
        self.routes["/join"] = self.join

    def join(self, hit):
        terms = '<label><input type="checkbox" name="terms" required> I accept the terms</label>'
        page = "<h1>Join</h1>" + form(USER_FIELD + PASSWORD_FIELD + terms, "Sign up", "/join")
        if hit.method == "GET":
            return page
        if len(hit.form.get("pass", "")) > 14:
            return f'<p role="alert">The password must be at most 14 characters.</p>{page}'
        self.passwords[hit.form.get("user")] = hit.form.get("pass")
        return "<h1>Check your inbox</h1>" if self._confirms else redirect("/login")

    def accepts(self, fields):
        return not self._confirms and (fields.get("user"), fields.get("pass")) in self.passwords.items()


_IN_THE_BROWSER = """<div id="app"></div><script>
const accounts = %(accounts)s, current = %(current)s;
const fields = `<label>Email <input id="mail" type="email"></label><label>Password <input id="pw" type="password"></label>`;
let joins = !%(has_login)s;
function render() {
  if (current.user) {
    const nav = `<nav><a href="#/">Home</a> <a href="#/reports">Reports</a></nav>`;
    app.innerHTML = nav + (location.hash === "#/reports" ? `%(bug)s` : `<h1>Hello ${current.user}</h1>`);
    return;
  }
  const other = %(has_login)s ? `<button id="other">${joins ? "Log in instead" : "No account? Sign up"}</button>` : "";
  app.innerHTML = `<h1>Notes</h1><form id="f">${fields}<button>${joins ? "Create account" : "Log in"}</button></form>${other}`;
  if (other) document.getElementById("other").onclick = () => { joins = !joins; render(); };
  f.onsubmit = (event) => {
    event.preventDefault();
    const known = accounts[mail.value];
    if (joins ? known : known !== pw.value) return f.insertAdjacentHTML("beforeend", "<p role=alert>No luck</p>");
    accounts[mail.value] = pw.value;
    current.user = mail.value;
    render();
  };
}
onhashchange = render;
render();
</script>"""


def test_it_signs_up_once_and_its_scenario_gets_in_the_same_way(site, walk, client):
    app = Club()

    done = walk(site(app.routes), workers=2, **SMALL)

    ((address, password),) = app.passwords.items()
    scenario = client.archive.scenario(the_bug(done).scenario_id)
    assert (done.got_in_by, [one.name for one in done.left_behind]) == ("sign_up", [address])
    assert address in done.coverage.notes[0]
    assert not leaks(client, done, [password, *app.issued])
    assert (scenario.needs_login, scenario.got_in_by) == (True, "sign_up")
    assert [one.outcome for one in client.replay(WalkJob(app_url=done.app_url), [scenario])] == ["failed"]


@pytest.mark.parametrize(
    ("accounts", "current", "has_login"),
    [
        ("{}", "{}", False),
        pytest.param("{}", "{}", True, marks=wider),
        pytest.param("localStorage", "localStorage", False, marks=wider),
        pytest.param("localStorage", "sessionStorage", True, marks=wider),
        pytest.param("localStorage", "{}", True, marks=wider),
    ],
)
def test_an_account_that_only_the_browser_holds_serves_every_browser(
    site, walk, accounts, current, has_login
):
    facts = {"accounts": accounts, "current": current, "has_login": str(has_login).lower(), "bug": BUG}

    done = walk(site({"/": _IN_THE_BROWSER % facts}), workers=2, **SMALL)

    assert (done.got_in_by, done.writes) == ("sign_up", []), done.coverage.notes
    assert the_bug(done)


@wider
def test_it_uses_the_demo_account_that_the_page_shows(site, walk, client):
    offer = f"<p>Demo account<br>Email: <code>{USER}</code><br>Password: <code>{PASSWORD}</code></p>"
    app = CookieApp(login_page="<h1>Welcome</h1>" + form(USER_FIELD + PASSWORD_FIELD) + offer)

    done = walk(site(app.routes), **SMALL)

    assert (the_bug(done) and done.got_in_by, done.left_behind) == ("demo", [])
    assert not leaks(client, done, [PASSWORD])


@wider
def test_a_walk_that_does_not_get_in_fails_and_says_why(site, walk):
    app = Club(confirms=True)

    done = walk(site(app.routes | {"/": redirect("/login")}), max_depth=1, **SMALL)

    assert (exit_status(done), done.end_reason, done.logged_in) == (2, "login_failed", False)
    assert "--username" in done.error
    assert "Check your inbox" in done.error
