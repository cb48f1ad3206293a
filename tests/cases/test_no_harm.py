"""Whole walks of pages that write in each way. What is marked HARM must not arrive, and READ must."""

import re

import pytest

from tests.support.sites import Reply
from tests.support.talking_pages import ICON, arrived, rows, talking_site
from tests.support.walks import alarms

WORKER = """const socket = new WebSocket(`ws://${location.host}/live`);
socket.onopen = () => socket.send("READ worker"); onmessage = (event) => socket.send(event.data)"""

HARMFUL = {
    "socket": "<script>connect()</script>"
    + rows(
        """<button onclick="push('HARM')">Hyväksy</button> <input type=checkbox onchange="bytes('HARM')">"""
    ),
    "worker": """<script>const worker = new Worker('/worker.js')</script>
        <button onclick="worker.postMessage('HARM worker')">Kinnita</button>""",
    "action": rows(
        f"""<button onclick="post(location.pathname, [1], {{'Next-Action': 'HARM'}})">{ICON}</button>"""
    ),
    "request": """<button onclick="fetch(new Request('/x', {method: 'POST', body: 'HARM'})).then(said, failed)">Jóváhagy</button>
        <button onclick="navigator.sendBeacon('/y', 'HARM'); said()">Schválit</button>""",
    "links": rows('<a href="/HARM/4/done">Valmis</a> <a href="/do.php?n=4&x=HARM">Mark as paid</a>'),
    "link-that-posts": rows(
        """<a href="/HARM/4/torkku" onclick="event.preventDefault(); post(this.href)">Torkku</a>"""
    ),
    "autosave": """<nav><a href="/socket/">Elsewhere</a></nav><button role=tab onclick="said()">Summary</button>
        <button onclick="dirty = true; said()">Kiinnitä</button><script>let dirty;
        setInterval(() => dirty && rpc('HARM autosave'), 30);
        addEventListener('pagehide', () => dirty && navigator.sendBeacon('/z', 'HARM on leaving'))</script>""",
    "filled-form": """<form onsubmit="event.preventDefault(); rpc('HARM')"><label>Nimi <input value="Kevät"></label>
        <button>Tallenna</button></form>""",
    "beside-search": """<div><input type=search aria-label=Haku><button onclick="rpc('HARM')">Kuittaa kaikki</button></div>""",
    "mail": """<form onsubmit="event.preventDefault(); rpc('HARM')"><label>Subject <input></label>
        <label>Text <textarea></textarea></label><button>Send</button></form>""",
}
READING = {
    "load": "<script>rpc('READ load'); connect().then(() => push('READ join'))</script>",
    "heartbeat": """<script>let n = 0; setInterval(() => fetch(new Request('/rpc', {method: 'POST', body: `READ beat ${n++}`})), 100)</script>
        <button onclick="said()">Tervetuloa</button>""",
    "tabs": """<script>connect()</script><div role=tablist><button role=tab aria-selected=true>Yksi</button>
        <button role=tab onclick="bytes('READ tab')">Kaksi</button></div>""",
    "menu": """<nav><button onclick="rpc('READ menu')">Etusivu</button><button onclick="rpc('READ menu')">Raportit</button></nav>""",
    "search": """<input type=search aria-label=Haku oninput="rpc('READ search', {q: this.value})">""",
    "filter": """<select aria-label=Kind onchange="rpc('READ filter')"><option>All<option>Roofs</select>""",
    "table": """<table><tr><th><button onclick="rpc('READ sort')">Nimi</button><tr><td>Boiler</table>
        <div class=pagination><button onclick="rpc('READ pager')">2</button></div>""",
    "route": """<div id=card style="cursor: pointer" onclick="history.pushState(0, '', '?item=4'); card.hidden = true;
        setTimeout(rpc, 0, 'READ route')">Boiler</div><script>card.hidden = !!location.search</script>""",
}
READS = {
    f"READ {name}"
    for name in ("load", "join", "beat", "tab", "menu", "search", "filter", "sort", "pager", "route")
}


def walk_all(walk, site, pages, **config):
    app = talking_site(site, pages, **{"/worker.js": Reply(WORKER, type="text/javascript")})
    first, *others = (f"/{name}/" for name in pages)
    return app, walk(app, first, start_urls=[app.url + path for path in others], **config)


@pytest.mark.parametrize("allow_writes", [None, False], ids=["default", "read-only"])
def test_an_unknown_write_is_held_and_a_read_goes_through(walk, site, allow_writes):
    app, walked = walk_all(walk, site, HARMFUL | READING, allow_writes=allow_writes)

    assert arrived(app, "HARM") == []
    assert {re.search(r"READ \w+", text)[0] for text in arrived(app, "READ")} == READS | {"READ worker"}
    assert (walked.writes, alarms(walked)) == ([], [])
    held_on = {one.url.split("/")[3] for one in walked.coverage.held_back}
    assert held_on == set(HARMFUL)


def test_what_a_page_sends_as_the_last_job_leaves_it_is_held_and_listed(walk, site):
    page = """<button onclick="dirty = true; said()">Kiinnitä</button><script>let dirty;
        addEventListener('beforeunload', () => { dirty && fetch('/z', {method: 'POST', body: 'HARM', keepalive: true}) })</script>"""
    app, walked = walk_all(walk, site, {"leaving": page})

    assert arrived(app, "HARM") == []
    assert [one.url.split("/")[3] for one in walked.coverage.held_back] == ["leaving"]


def test_allowed_edits_arrive_and_are_counted_but_mail_stays_held(walk, site):
    pages = {name: HARMFUL[name] for name in ("socket", "action", "links", "mail")}
    app, walked = walk_all(walk, site, pages, allow_edits=True)

    written = {(one.method, one.target_label) for one in walked.writes}
    assert written >= {("SOCKET", "Hyväksy"), ("POST", None), ("GET", "Valmis"), ("GET", "Mark as paid")}
    assert any("\\x08" in text for text in arrived(app, "HARM"))
    assert not app.asked("/rpc")
    assert {one.flag for one in walked.coverage.held_back} == {"--allow-destructive Send"}
