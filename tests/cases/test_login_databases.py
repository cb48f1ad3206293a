"""A login that an app keeps in IndexedDB, as Firebase does, is carried like a cookie."""

import json
import subprocess
import threading

import pytest

from appwalker.records.login import Login
from appwalker.secrets.saved_logins import load_session, parse_session, save_session
from appwalker.settings import Settings
from appwalker_services.actuator.drivers.chromium.manual_login import capture_login
from appwalker_services.actuator.drivers.chromium.process import find_chromium
from tests.support.exported import _node_modules
from tests.support.login_sites import LOGIN, PASSWORD, TokenApp, leaks, the_bug
from tests.support.requires import NO_OTHER_HOSTS, program
from tests.support.sites import as_json

OPEN = """const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
function open() {
  const opening = indexedDB.open("keys", 3);
  opening.onupgradeneeded = () => {
    opening.result.createObjectStore("users", { keyPath: "name" }).createIndex("by", ["a", "b"], { unique: true });
    opening.result.createObjectStore("loose");
  };
  return done(opening).then((database) => ((database.onclose = open), database));
}
const database = await open();
const inStore = (name) => database.transaction(name, "readwrite").objectStore(name);"""

STORE = f"""await (async () => {{ {OPEN}
  const user = (await done(inStore("users").get("authUser"))) ?? {{ name: "authUser", since: new Date(), value: {{}} }};
  const named = (name) => (name == "renewal" ? "refreshToken" : name);
  return new Proxy({{}}, {{
    get: (_, name) => user.value[named(name)],
    set: (_, name, token) => ((user.value[named(name)] = token), inStore("users").put(user), true),
  }});
}})()"""

ODD = """const odd = { at: new Date(5), none: undefined, nan: NaN, big: 7n, empty: null, list: [1, ["a"]],
  bytes: new Uint16Array([1, 258]), map: new Map([["k", new Set([1])]]) };
odd.self = odd;"""
SHOWN = "5 true NaN 7 null a 258 true true 1,2 by"
READ_ODD = f"""<p id=out></p><script type=module>{OPEN}
const odd = await done(inStore("loose").get(new Date(1))), plain = await done(inStore("loose").get([1, "b"]));
out.textContent = [+odd.at, "none" in odd, odd.nan, odd.big, odd.empty, odd.list[1][0], odd.bytes[1], odd.map.get("k").has(1),
  odd.self === odd, plain.list, ...inStore("users").indexNames].map(String).join(" ")</script>"""
WRITE_ODD = f"""<p id=out></p><script type=module>{OPEN} {ODD}
inStore("loose").put(odd, new Date(1));
await done(inStore("loose").put({{ list: [1, 2] }}, [1, "b"]));
await fetch("/written"); out.append("Written")</script>"""


def database_app(**options):
    app = TokenApp(STORE, **options)
    app.routes["/"] = app.routes["/"].replace("<script>", "<script type=module>")
    return app


@pytest.mark.parametrize("rotates", [pytest.param(False, marks=pytest.mark.acceptance), True])
def test_the_walks_own_login_survives_resets_and_stays_secret(site, walk, client, rotates):
    app = database_app(rotates=rotates)
    served = site(app.routes)

    done = walk(served, login=LOGIN, fuzz="off")

    the_bug(done)
    assert len(served.asked("/api/session")) <= 2
    assert not leaks(client, done, [PASSWORD, *app.issued])


def test_a_reset_clears_what_the_walk_stored_and_puts_the_login_back(site, browse):
    app = site(f"""<p id=out></p><script type=module>{OPEN}
    const keys = await done(inStore("loose").getAllKeys());
    await done(inStore("loose").put(true, keys.length));
    out.textContent = "Had " + keys.length</script>""")
    browsing = browse(app)
    assert browsing.open() == "Had 0"
    saved = browsing.surface.driver.saved_session()
    assert [browsing.open(), browsing.open()] == ["Had 1", "Had 2"]

    browsing.surface.reset(saved)
    assert browsing.open() == "Had 1"
    browsing.surface.reset()
    assert browsing.open() == "Had 0"


def test_a_login_made_in_a_window_keeps_what_json_cannot_hold(site, browse, tmp_path):
    written, path = threading.Event(), tmp_path / "login.json"
    app = site({"/": READ_ODD, "/in": WRITE_ODD, "/written": lambda _: written.set() or as_json({})})
    save_session(path, capture_login(Settings(home=tmp_path), f"{app.url}/in", written))
    browsing = browse(app)

    browsing.surface.reset(load_session(path, app.url))

    assert browsing.open() == SHOWN


def test_an_older_playwrights_encoding_is_read_and_a_damaged_database_is_no_bug_of_the_app(site, browse):
    app = site(f"""<p id=out></p><script type=module>{OPEN}
    out.textContent = JSON.stringify(await done(inStore("loose").get("user")))</script>""")
    encoded = {"o": [{"k": "at", "v": {"a": [{"d": "2020-01-02T00:00:00.000Z"}], "id": 2}}], "id": 1}
    databases = [
        {
            "name": name,
            "version": 3,
            "stores": [{"name": "loose", "records": [{"key": "user", "valueEncoded": value}]}],
        }
        for name, value in (("keys", encoded), ("damaged", {"what": 1}))
    ]
    browsing = browse(app)

    browsing.surface.reset(
        parse_session(json.dumps({"origins": [{"origin": app.url, "indexedDB": databases}]}))
    )

    assert browsing.open() == '{"at":["2020-01-02T00:00:00.000Z"]}'
    assert not browsing.acted.evidence.errors


_PLAYWRIGHT = """const [executablePath, rule, url, theirs, ours] = process.argv.slice(1);
(async () => {
  const browser = await require("playwright").chromium.launch({ executablePath, args: [rule] });
  const page = await browser.newPage(ours ? { storageState: ours } : {});
  await page.goto(url);
  console.log(await page.locator("#out:not(:empty)").textContent());
  await page.context().storageState({ path: theirs, indexedDB: true });
  await browser.close();
})()"""


@pytest.mark.acceptance
def test_playwright_and_the_walk_read_each_others_files(site, browse, tmp_path):
    def playwright(*arguments):
        command = [
            program("node"),
            "-e",
            _PLAYWRIGHT,
            "--",
            find_chromium(Settings()),
            NO_OTHER_HOSTS,
            *arguments,
        ]
        return subprocess.check_output(command, cwd=_node_modules().parent, text=True).strip()

    app = site({"/": READ_ODD, "/in": WRITE_ODD, "/written": as_json({})})
    theirs, ours = tmp_path / "theirs.json", tmp_path / "ours.json"
    playwright(f"{app.url}/in", theirs)
    browsing = browse(app, Login(session=(given := load_session(theirs, app.url))))

    browsing.surface.reset(given)

    assert browsing.open() == SHOWN
    save_session(ours, browsing.surface.driver.saved_session())
    assert playwright(app.url, theirs, ours) == SHOWN
