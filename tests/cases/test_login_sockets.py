"""Basic auth reaches the handshakes of the app's own WebSockets, and no others."""

import base64

import pytest

from appwalker.records.login import Login
from appwalker_services.actuator.drivers.chromium.socket_login import socket_logins
from tests.support.login_sites import BUG, denied, leaks, the_bug
from tests.support.servers import until
from tests.support.sites import Reply

USER, PASSWORD = "ada@example.test", "p@ss:wörd/24%68"
BASIC = "Basic " + base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()
CHALLENGE = denied('Basic realm="staging"')


def guarded(site, pages):
    """A site that answers 401 without the login, and notes what each handshake brought in `handshakes`."""

    def admits(headers):
        app.handshakes.append(headers["Authorization"])
        return headers["Authorization"] == BASIC

    def answer(hit):
        return pages.get(hit.path, "") if hit.headers["Authorization"] == BASIC else CHALLENGE

    app = site({"/*": answer}, sockets={"/live": lambda hit: hit.body.decode()})
    app.handshakes, app.admits_socket = [], admits
    return app


def test_a_walk_gets_what_comes_over_a_socket_behind_basic_auth(site, walk, client):
    app = guarded(
        site,
        {
            "/": f"""<main id=app></main><script>const socket = new WebSocket(`ws://${{location.host}}/live`);
            socket.onopen = () => socket.send("subscribe");
            socket.onmessage = () => (app.innerHTML = `{BUG}<p>${{socket.url}}</p>`)</script>"""
        },
    )

    done = walk(app, login=Login(username=USER, password=PASSWORD), fuzz="off")

    the_bug(done)
    assert not leaks(client, done, [PASSWORD, "p%40ss", BASIC[6:]])


def test_the_login_stays_from_other_origins_and_from_the_pages_scripts(site, browse):
    tries = """(url) => new Promise((done) => { const socket = new WebSocket(url);
        socket.onopen = socket.onerror = ({ type }) => done(`${socket.url} ${type}`) })"""
    other, pages = guarded(site, {}), {}
    app = guarded(site, pages)
    theirs, ours = (one.url.replace("http", "ws") + "/live" for one in (other, app))
    pages["/worker.js"] = Reply(f"({tries})('{ours}?worker').then(postMessage)", type="text/javascript")
    pages["/"] = f"""<p id=out>Tried:</p><script>const tell = (text) => out.append(` ${{text}},`);
        ["/live", "{theirs}"].forEach((url) => ({tries})(url).then(tell));
        new Worker("/worker.js").onmessage = ({{ data }}) => tell(data)</script>"""
    browsing = browse(app, Login(headers={"Authorization": BASIC}))

    browsing.open()
    until(lambda: browsing.surface.driver.text().count(",") == 3)

    told = set(browsing.surface.driver.text().removeprefix("Tried: ").rstrip(",").split(", "))
    assert told == {f"{ours} open", f"{ours}?worker open", f"{theirs} error"}
    assert other.handshakes == [None]
    assert not [one.url for one in browsing.acted.evidence.requests if "@" in one.url]


@pytest.mark.parametrize("header", ["Bearer abc", "Basic !", "Basic bm8gY29sb24=", "Basic é", ""])
def test_only_basic_auth_can_be_put_into_an_address(header):
    assert socket_logins({"authorization": header}, ["https://app.test"]) == {}
    assert socket_logins({"authorization": "basic YTpiQA=="}, ["https://app.test"]) == {
        "https://app.test": "wss://a:b%40@app.test"
    }
