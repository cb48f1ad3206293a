"""Firefox as a driver: its evidence, its input, and the leash in its network layer."""

import pytest

from appwalker.records.address_rule import AddressRule
from appwalker.records.login import Login
from appwalker.records.step import Step
from appwalker.settings import Settings
from appwalker_services.actuator.platforms import find_firefox
from tests.support.sites import Reply, as_json

pytestmark = pytest.mark.slow

WORKER = "socket = new WebSocket(`ws://${location.host}/live`); socket.onopen = () => socket.send('wipe')"


def buttons(**scripts):
    handlers = "".join(f"{name}.onclick = () => {{ {code} }};\n" for name, code in scripts.items())
    shown = "".join(f'<button id="{name}">{name.replace("_", " ")}</button>' for name in scripts)
    return f"<h1>Home</h1>{shown}<script>{handlers}</script>"


def clicked(browsing, label):
    return browsing.attempt(Step(action_type="click", target_label=label)).evidence


def test_errors_lines_and_requests_are_evidence_and_firefoxs_own_remarks_are_none(site, in_firefox):
    page = buttons(
        Throw="null.x",
        Reject="Promise.reject(new Error('no stock'))",
        Complain="console.error('low stock')",
        Load="fetch('/api/stock')",
        Listen="new WebSocket(`ws://${location.host}/nowhere`)",
    )
    browsing = in_firefox(site({"/": page, "/api/stock": as_json({"error": "down"}, 500)}))

    thrown, rejected, logged, asked, unheard = (clicked(browsing, one) for one in browsing.controls)

    assert [(one.kind, bool(one.stack)) for one in (*thrown.errors, *rejected.errors)] == [
        ("exception", True),
        ("rejection", True),
    ]
    assert thrown.errors[0].message == "TypeError: Cannot read properties of null (reading 'x')"
    assert [one.text for one in logged.console] == ["low stock"]
    assert [(one.kind, one.status, one.body) for one in asked.requests] == [
        ("fetch", 500, '{"error": "down"}')
    ]
    assert (unheard.errors, [one.socket.url.rpartition("/")[2] for one in unheard.console]) == (
        [],
        ["nowhere"],
    )


def test_the_leash_holds_requests_by_their_bodies_and_sockets_of_pages_and_workers(site, in_firefox):
    page = buttons(
        Alpha="fetch('/api/items/3', {method: 'DELETE'})",
        Add_item="fetch('/api/items', {method: 'POST', body: new URLSearchParams({_method: 'DELETE'})})",
        Add_note="fetch('/api/notes', {method: 'POST', body: new URLSearchParams({text: 'hello'})})",
        Beta=WORKER,
        Gamma="new Worker('/worker.js')",
    )
    routes = {"/": page, "/api/*": as_json({}), "/worker.js": Reply(WORKER, type="text/javascript")}
    app = site(routes, sockets={"/live": lambda _: "done"})
    browsing = in_firefox(app)

    for label in browsing.controls:
        browsing.open()
        clicked(browsing, label)

    assert [(hit.method, hit.path) for hit in app.hits if hit.method != "GET"] == [("POST", "/api/notes")]
    assert [one.what.split()[0] for one in browsing.surface.job_log.held] == [
        "DELETE",
        "POST",
        "SOCKET",
        "GET",
    ]


def test_input_is_real_in_frames_too_and_back_stays_within_the_run(site, in_firefox):
    form = """<h1>Form</h1><textarea aria-label="Note"></textarea><a href="/two">Two</a><iframe src="/inner"></iframe>"""  # noqa: E501
    inner = """<button ondblclick="this.textContent = `Real: ${event.isTrusted}`">Twice</button>"""
    browsing = in_firefox(site({"/": form, "/inner": inner, "/two": "<h1>Second</h1>"}))

    browsing.use(browsing.control("Note").step("fill", "Zoë\nline 2"))
    assert list(browsing.surface.driver.form_state().values.values()) == ["Zoë\nline 2"]
    assert "Real: true" in browsing.do(browsing.control("Twice").step("double_click"))
    assert "Second" in browsing.click("Two")
    assert "Form" in browsing.do(Step(action_type="back"))
    assert browsing.attempt(Step(action_type="back")).result == "unreachable"


@pytest.mark.parametrize("store", ["localStorage.seen = 1", "indexedDB.open('seen')"])
def test_a_reset_forgets_all_but_the_saved_session(site, in_firefox, store):
    shows = "indexedDB.databases().then((all) => said.append(document.cookie, '|', localStorage.length + all.length))"  # noqa: E501
    page = buttons(Show_more=f"document.cookie = 'b=2'; {store}") + f"<p id=said></p><script>{shows}</script>"
    browsing = in_firefox(site({"/": page, "/in": Reply("", headers={"Set-Cookie": "a=1"})}))
    browsing.open("/in")
    browsing.open()
    saved = browsing.surface.driver.saved_session()
    browsing.click("Show more")
    assert "a=1; b=2|1" in browsing.open()

    browsing.surface.reset(saved)

    assert "a=1|0" in browsing.open()


def test_headers_go_to_the_app_alone_and_a_request_can_be_made_to_fail(site, in_firefox):
    other = site({"/*": "<p>Other</p>"})
    page = buttons(Load="fetch('/api/stock').then((answer) => Load.append(answer.status))")
    app = site({"/": f'{page}<img src="{other.url}/logo.png">', "/api/stock": as_json({})})
    browsing = in_firefox(app, Login(headers={"X-Team": "green"}))

    browsing.use(Step(action_type="fail_requests", value="500 GET /api/stock"))

    assert "Load500" in browsing.click("Load")
    assert (app.asked("/api/stock"), app.asked("/")[0].headers["X-Team"]) == ([], "green")
    assert [hit.headers["X-Team"] for hit in other.hits] == [None]


def test_an_address_rule_holds_for_requests_and_for_sockets(site, in_firefox):
    barred = site({"/*": "<p>Barred</p>"}, sockets={"/live": lambda _: "done"})
    address = barred.url.partition("://")[2]
    page = buttons(Load=f"fetch('{barred.url}/a'); new WebSocket('ws://{address}/live'); fetch('/b')")
    app = site({"/": page, "/b": as_json({})})
    barred.admits_socket = lambda headers: barred.hits.append("handshake")

    in_firefox(app, address_rule=AddressRule(forbidden=[address])).click("Load")

    assert (barred.hits, len(app.asked("/b"))) == ([], 1)


def test_a_firefox_that_is_not_there_is_named():
    with pytest.raises(Exception, match=r"No Firefox at /no/such \(APPWALKER_FIREFOX\)"):
        find_firefox(Settings(firefox="/no/such"))
