from playwright.sync_api import expect

from appwalker_services.actuator.drivers.web import driver
from tests.support.sites import Reply
from tests.support.trace_viewer import viewing

BROKEN = {
    "/": """<link rel=stylesheet href=/site.css><h1>Stock</h1><x-note></x-note>
    <iframe srcdoc="<p>Framed"></iframe>
    <button onclick="console.warn('Counting'); null.count()">Count</button>
    <script>document.querySelector("x-note")
    .attachShadow({mode: "open"}).innerHTML = "<b>Shadowed</b>"</script>""",
    "/site.css": Reply("h1 { color: rgb(1, 2, 3) }", type="text/css"),
}


def thrown(walk):
    return next(finding for finding in walk.findings if "count" in finding.message)


def test_a_findings_trace_shows_its_steps_page_and_error(site, walk, client):
    done = walk(site(BROKEN))
    with viewing(client.archive.files(done.walk_id).get(thrown(done).evidence.trace)) as viewer:
        expect(viewer.steps).to_contain_text(["Open http", 'Click "Count"'], timeout=60_000)
        page = viewer.show('Click "Count"')
        expect(page.get_by_role("heading")).to_have_css("color", "rgb(1, 2, 3)")
        expect(page.get_by_text("Shadowed")).to_be_visible()
        expect(page.frame_locator("iframe").get_by_text("Framed")).to_be_visible()
        expect(viewer.panel("Console")).to_contain_text("Counting")
        expect(viewer.panel("Console")).to_contain_text("reading 'count'")


def test_a_snapshot_that_fails_costs_no_proof(site, walk, monkeypatch):
    monkeypatch.setattr(driver, "function_source", lambda name: "(() => null.x)")
    assert thrown(walk(site(BROKEN))).reproduction.status == "reproduced"
