"""Small apps behind a login, each with one bug there: the Export button of /reports throws."""

import logging
import secrets
from pathlib import Path

from appwalker.records.job import WalkJob
from appwalker.records.login import Login
from tests.support.sites import Reply, as_json, page, redirect

USER, PASSWORD = "ada@example.test", "walk-Pass-2468"
LOGIN = Login(username=USER, password=PASSWORD)

USER_FIELD = '<label>Email <input name="user" type="email"></label>'
PASSWORD_FIELD = '<label>Password <input name="pass" type="password"></label>'
BUG = '<h1>Reports</h1><button onclick="exportReport()">Export</button>'
LOG_OUT = '<a href="/logout">Log out</a>'


def form(fields, button="Sign in", action="/login"):
    return f'<form method="post" action="{action}">{fields}<button>{button}</button></form>'


class Accounts:
    def __init__(self, *, one_at_a_time=False):
        self.issued = []
        self.live = set()
        self._one_at_a_time = one_at_a_time

    def issue(self):
        token = secrets.token_hex(16)
        self.issued.append(token)
        self.live = {token} if self._one_at_a_time else self.live | {token}
        return token


class CookieApp(Accounts):
    """Rendered by the server. `pages` are for those logged in, and the home page links to each."""

    def __init__(self, *, login_page=None, pages=None, home="/", frame=LOG_OUT, **options):
        super().__init__(**options)
        self.home = home
        self.seen_inside = []
        self._frame = frame
        self._pages = {"/reports": BUG} | (pages or {})
        links = " ".join(f'<a href="{path}">{path[1:].title()}</a>' for path in self._pages)
        self.routes = {path: self.private(body) for path, body in self._pages.items()}
        self.routes[home] = self.private(f"<h1>Home</h1>{links}")
        self.login_page = login_page or "<h1>Welcome</h1>" + form(USER_FIELD + PASSWORD_FIELD)
        self.routes |= {"/login": self.log_in, "/logout": self.log_out}

    def is_in(self, hit):
        return hit.cookies.get("sid") in self.live

    def private(self, body):
        def answer(hit):
            if not self.is_in(hit):
                return self.turn_away(hit)
            self.seen_inside.append(hit.path)
            content = body(hit) if callable(body) else body
            return f"<header>{self._frame}</header>{content}" if isinstance(content, str) else content

        return answer

    def turn_away(self, _hit):
        return redirect("/login")

    def accepts(self, fields):
        return fields.get("user", USER) == USER and fields.get("pass") == PASSWORD

    def log_in(self, hit):
        if hit.method == "GET":
            return self.login_page
        if self.accepts(hit.form):
            return self.admit()
        return f'<p role="alert">Those details do not match.</p>{self.login_page}'

    def admit(self):
        return redirect(self.home, Set_Cookie=f"sid={self.issue()}; HttpOnly; Path=/")

    def log_out(self, hit):
        self.live.discard(hit.cookies.get("sid"))
        return redirect("/login")


_SINGLE_PAGE = """<div id="app"></div><script>
const store = %(store)s;
const post = (url, body) => fetch(url, {method: "POST", body: JSON.stringify(body)});
let access = null;
async function authorize() {
  if (!%(rotates)s) return store.token;
  if (access || !store.renewal) return access;
  const answer = await post("/auth/refresh", {token: store.renewal});
  if (answer.ok) ({token: access, renewal: store.renewal} = await answer.json());
  return access;
}
async function render() {
  const token = await authorize();
  const answer = await fetch("/api/me", {headers: {Authorization: "Bearer " + token}});
  if (!answer.ok) {
    app.innerHTML = `<h1>Welcome</h1><div>%(fields)s<button id="go">Continue</button></div>`;
    go.onclick = async () => {
      const [user, pass] = [...app.querySelectorAll("input")].map((one) => one.value);
      const answer = await post("/api/session", {user, pass});
      if (!answer.ok) return app.append("No luck");
      const given = await answer.json();
      if (%(rotates)s) store.renewal = given.renewal; else store.token = given.token;
      render();
    };
    return;
  }
  window.exportReport = () => { throw new Error("exportReport failed for " + token); };
  const nav = `<nav><a href="#/">Home</a> <a href="#/reports">Reports</a> <a href="#/team">Team</a></nav>`;
  const views = {"#/reports": `%(bug)s`, "#/team": "<h1>Team</h1>"};
  app.innerHTML = nav + (views[location.hash] || "<h1>Home</h1>");
}
onhashchange = render;
render();
</script>"""


class TokenApp(Accounts):
    """One page, which keeps a token in `store`. With `rotates`, each load trades it for a new one."""

    def __init__(self, store, *, rotates=False):
        super().__init__()
        self._renewals = set()
        facts = {"store": store, "rotates": str(rotates).lower(), "bug": BUG}
        self.routes = {
            "/": _SINGLE_PAGE % (facts | {"fields": USER_FIELD + PASSWORD_FIELD}),
            "/api/session": lambda hit: self._grant(hit.json == {"user": USER, "pass": PASSWORD}),
            "/auth/refresh": self._refresh,
            "/api/me": self._me,
        }

    def tokens(self):
        renewal = secrets.token_hex(16)
        self.issued.append(renewal)
        self._renewals.add(renewal)
        return {"token": self.issue(), "renewal": renewal}

    def _grant(self, is_due):
        return as_json(self.tokens()) if is_due else as_json({}, 401)

    def _refresh(self, hit):
        is_due = hit.json["token"] in self._renewals
        self._renewals.discard(hit.json["token"])
        return self._grant(is_due)

    def _me(self, hit):
        return as_json({}, 200 if hit.headers["Authorization"].removeprefix("Bearer ") in self.live else 401)


def denied(challenge=""):
    return Reply(
        page("<h1>Unauthorized</h1>"), 401, headers={"WWW-Authenticate": challenge} if challenge else {}
    )


def the_bug(done):
    """The walk's one serious finding, which must be the bug behind the login."""
    assert (done.status, done.error, done.logged_in) == ("completed", None, True)
    serious = [one for one in done.findings if one.severity in ("blocker", "major")]
    assert ["exportReport" in one.message for one in serious] == [True], [one.message for one in serious]
    assert serious[0].reproduction.status == "reproduced"
    return serious[0]


def replayed(client, done, login):
    """The outcome of the bug's scenario."""
    scenario = client.archive.scenario(the_bug(done).scenario_id)
    (result,) = client.replay(WalkJob(app_url=done.app_url, config=done.config), [scenario], login)
    return result.outcome


def leaks(client, done, secrets):
    """The secrets that stand in the logs or in a stored file of the walk, exports included."""
    files = client.archive.files(done.walk_id)
    stored = {path: files.get(path) for path in files.list()}
    logs = [one.baseFilename for one in logging.getLogger().handlers if isinstance(one, logging.FileHandler)]
    stored |= {path: Path(path).read_bytes() for path in logs}
    assert "walk.json" in stored
    return [(path, secret) for path, data in stored.items() for secret in secrets if secret.encode() in data]
