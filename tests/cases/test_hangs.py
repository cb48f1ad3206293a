import threading

import pytest

from tests.support.sites import Reply, as_json, page, redirect
from tests.support.walks import alarms, boom, finding, thrown

LAST = f'<p><button onclick="{boom("last")}">Last</button>'


def test_dialogs_are_answered_and_capped(site, walk):
    home = f"""<h1>Dialogs</h1><button onclick="for (;;) alert('Again')">Nag</button>
    <div><button onclick="while (prompt('Name?') !== 'never');">Ask</button></div><a href="/away">Away</a>{LAST}
    <script>setTimeout(() => alert("Hello"), 1000); onbeforeunload = (event) => event.preventDefault()</script>"""
    app = site({"/": home, "/away": "<h1>Away</h1>"})

    result = walk(app)

    assert thrown(result) == {"last"}
    assert app.asked("/away")


@pytest.mark.slow
def test_an_endless_loop_is_a_blocker_and_the_walk_goes_on(site, walk):
    result = walk(site(f'<h1>Loop</h1><button onclick="for (;;);">Spin</button>{LAST}'))

    hang = finding(result, "hangs")
    assert (hang.severity, hang.target_label, hang.reproduction.hits) == ("blocker", "Spin", 2)
    assert finding(result, "last")


@pytest.mark.slow
def test_a_renderer_crash_is_a_blocker_and_the_walk_goes_on(site, walk):
    # Past this length V8 gives up at once, without first filling the machine's memory.
    crash = "'x'.repeat(2 ** 28).split('')"
    result = walk(site(f'<h1>Crash</h1><button onclick="{crash}">Grow</button>{LAST}'))

    assert [(one.category, one.severity) for one in result.findings if one.target_label == "Grow"] == [
        ("crash", "blocker")
    ]
    assert finding(result, "last")


def test_a_page_settles_although_its_requests_never_end(site, walk):
    over = threading.Event()

    def endless(first):
        yield first
        over.wait(100)

    def poll(_):
        over.wait(100)
        return as_json({})

    home = f"""<h1>Live</h1><a href="/refreshing">Clock</a>{LAST}<script>
    new EventSource("/events"); fetch("/stream"); fetch("/poll")</script>"""
    app = site(
        {
            "/": home,
            "/events": lambda _: Reply(endless("data: 1\n\n"), type="text/event-stream"),
            "/stream": lambda _: Reply(endless("[1,"), type="application/json"),
            "/poll": poll,
            "/refreshing": '<meta http-equiv="refresh" content="0"><h1>Clock</h1>',
        }
    )

    result = walk(app)
    over.set()

    assert thrown(result) == {"last"}
    assert result.end_reason == "exhausted"


def test_a_link_that_redirects_to_an_attachment_is_a_download(site, walk):
    attachment = Reply(b"x" * 3_000_000, type="text/csv", headers={"Content-Disposition": "attachment"})
    home = '<h1>Files</h1><a href="/get">Export</a><p><a href="/file" target="_blank">In a new tab</a>'
    app = site({"/": home, "/get": redirect("/file"), "/file": attachment})

    result = walk(app)

    assert not result.findings
    assert len(result.states) == 1
    assert len(app.asked("/file")) == 2


def test_behind_a_service_worker_errors_are_seen_and_the_leash_holds(site, walk):
    worker = """self.oninstall = () => skipWaiting();
    self.onactivate = (event) => event.waitUntil(clients.claim());
    self.onfetch = (event) => event.respondWith(
      event.request.url.endsWith("/api/made-up") ? new Response("", { status: 500 }) : fetch(event.request));"""
    home = """<h1>Offline first</h1><div id="tools" hidden>
    <button onclick="fetch('/api/made-up')">Load</button>
    <p><button onclick="tidy()">Tidy</button></div><script>
    const tidy = () => fetch("/api/items/1", { method: "DELETE" });
    navigator.serviceWorker.register("/worker.js");
    (function wait() { navigator.serviceWorker.controller ? (tools.hidden = false) : fetch("/api/ping").then(wait) })();
    </script>"""
    app = site({"/": home, "/worker.js": Reply(worker, type="text/javascript"), "/api/*": as_json({})})

    result = walk(app)

    assert [message.rpartition("/api/")[2] for message in alarms(result)] == ["made-up answered 500"]
    assert not app.asked("/api/items/1")
    assert any("DELETE" in held.what for held in result.coverage.held_back)


@pytest.mark.slow
@pytest.mark.acceptance
def test_floods_are_cut_off_and_the_coverage_says_so(site, walk):
    rows = "".join(f"<tr><td>Row {n}<td><a href='/rows/{n}'>Open</a>" for n in range(10_000))
    home = f"""<h1>Floods</h1><a href="/table">Table</a>
    <button onclick="for (let i = 0; i < 50000; i++) console.warn('line ' + i); this.after('Done')">Log</button>
    <div><button onclick="for (let i = 0; i < 30; i++) window.open('/rows/1')">Storm</button></div>{LAST}"""
    app = site(
        {"/": home, "/table": Reply(page(f"<h1>Table</h1><table>{rows}</table>")), "/rows/*": "<h1>Row</h1>"}
    )

    result = walk(app)

    assert thrown(result) == {"last"}
    notes = " ".join(result.coverage.notes)
    assert "/table was cut off" in notes
    assert "console was cut off" in notes
