"""The browser behind the Browser tools, called over Redis."""

import uuid

import psutil
import pytest

from appwalker.errors import AppWalkerError
from appwalker.records.config import WalkConfig
from appwalker.records.inspection import BrowserCall
from appwalker.records.job import WalkJob
from appwalker.records.login import Login
from appwalker.records.step import Step
from appwalker.settings import Settings
from appwalker_services.actuator.service import ActuatorService
from appwalker_services.cli.embedded import embedded
from tests.support.servers import lives, until
from tests.support.sites import as_json

COUNTER = """<h1>Counter</h1><button id="add" onclick="this.textContent = 'Added ' + ++window.n">Add</button>
<button id="wipe" onclick="fetch('/wipe', {method: 'POST'})">Delete everything</button>
<a id="help" href="/help" target="_blank">Help</a><script>window.n = 0</script>"""


def click(selector):
    return Step(action_type="click", selector=selector)


def names(view):
    return [control.name for control in view.controls]


@pytest.fixture
def call(client):
    """`call(url, ...)` is a call of a user who is new to the tester. `call.owner` is the user's name."""

    def send(url=None, config=None, login=None, owner=None, **fields):
        owner = owner or send.owner
        job = url and WalkJob(app_url=url, owner=owner, config=WalkConfig(**config or {}))
        return client.browsers.call(BrowserCall(owner=owner, job=job, **fields), login=login)

    send.owner = uuid.uuid4().hex
    yield send
    send(wants="close")


def test_the_page_stays_as_it_is_between_calls(call, site):
    app = site(COUNTER)
    assert call(app.url, steps=[click("#add")]).is_new
    assert not call(steps=[click("#add")]).is_new
    assert names(call(wants="controls")) == ["Added 2", "Delete everything", "Help"]
    assert len(app.asked("/")) == 1


def test_a_user_reaches_only_their_own(call, site):
    call(site(COUNTER).url)
    with pytest.raises(AppWalkerError, match="shows no page"):
        call(wants="controls", owner="another")
    call(wants="close", owner="another")
    assert "Add" in names(call(wants="controls"))


def test_the_leash_holds_controls_requests_and_the_scope(call, site):
    other = site("<h1>Elsewhere</h1>")
    app = site(COUNTER + "<script>fetch('/notes', {method: 'PUT'})</script>")
    opened = call(app.url, {"allow_writes": False})
    assert [held.what for held in opened.held] == [f"PUT {app.url}/notes"]
    assert "leash" in call(steps=[click("#wipe")]).notes[0]
    assert call(steps=[Step(action_type="open_url", value=other.url)]).url == app.url + "/"
    assert (app.asked("/notes"), app.asked("/wipe"), other.hits) == ([], [], [])


def test_diagnostics_hold_what_went_wrong_since_the_page_loaded(call, site):
    broken = """<h1>Broken</h1><button id="late" onclick="console.error('clicked')">Late</button>
    <script>fetch("/api/rain"); shears.cut()</script>"""
    app = site({"/": broken, "/fine": "<h1>Fine</h1>", "/api/rain": as_json({}, 500)})
    call(app.url, steps=[click("#late")])
    for _ in range(2):
        seen = call(wants="diagnostics").diagnostics
        assert [error.message for error in seen.errors] == ["ReferenceError: shears is not defined"]
        assert "clicked" in [line.text for line in seen.console]
        assert (f"{app.url}/api/rain", 500) in [(one.url, one.status) for one in seen.failed_requests]
    assert seen.metrics["dom_nodes"] > 0
    assert call(app.url + "/fine", wants="diagnostics").diagnostics.errors == []


def test_a_filter_chooses_the_tab(call, site):
    app = site({"/start": COUNTER, "/help": "<h1>Help</h1><button>Ask</button>"})
    assert len(call(app.url + "/start", steps=[click("#help")]).tabs) == 2
    assert names(call(wants="controls")) == ["Ask"]
    assert "Add" in names(call(wants="controls", tab_filter="/start"))
    with pytest.raises(AppWalkerError, match="tab_filter"):
        call(wants="controls", tab_filter="/nowhere")


def test_a_logins_secret_stays_out_of_the_reply(call, site):
    app = site({"/": lambda hit: f"<h1>Hello</h1><button>{hit.headers['X-Api-Key']}</button>"})
    view = call(app.url, login=Login(headers={"X-Api-Key": "k-9f2b7c41d8e6"}), wants="controls")
    assert len(view.controls) == 1
    assert "9f2b7c41d8e6" not in view.model_dump_json()


def test_a_stopped_walks_page_replaces_the_one_that_was_open(client, call, site):
    call(site(COUNTER).url)
    buttons = "".join(f'<p><a href="/?page={n}">Page {"abcdefgh"[n]}</a></p>' for n in range(8))
    app = site(f"<h1>Walked</h1>{buttons}")
    walk_id = client.submit(WalkJob(app_url=app.url, owner=call.owner, config=WalkConfig(delay_s=0.5)))
    until(lambda: client.progress(walk_id).counters.get("states"))
    assert "Add" in names(call(wants="controls"))
    client.stop(walk_id)
    assert client.wait(walk_id, 60).status == "stopped"

    view = call(wants="controls")
    assert (view.walk_id, names(view)[0]) == (walk_id, "Page a")


def test_an_unknown_tester_is_named(client):
    with pytest.raises(AppWalkerError, match="vm_name: no tester"):
        client.browsers.call(BrowserCall(owner="ann"), "nobody")


def test_an_idle_browser_closes_and_its_process_ends(site, tmp_path):
    settings = Settings(home=tmp_path, browsers=1, open_browser_idle_s=1)
    actuator = ActuatorService(settings)
    assert actuator.browser_version
    try:
        with embedded(settings, [actuator]) as client:
            before = set(psutil.Process().children())
            client.browsers.call(BrowserCall(owner="ann", job=WalkJob(app_url=site(COUNTER).url)))
            started = set(psutil.Process().children()) - before
            assert started
            until(lambda: not any(map(lives, started)))
            with pytest.raises(AppWalkerError, match="shows no page"):
                client.browsers.call(BrowserCall(owner="ann", wants="controls"))
    finally:
        actuator.close()
