"""The audit and the checks that read it, on small pages in real Chromium."""
# ruff: noqa: E501

import pytest
from playwright.sync_api import sync_playwright

from appwalker.records.audit import Audit
from appwalker_services.actuator.page.sources import reader_source
from tests.diagnostics.evidence import judged, load
from tests.support.requires import NO_OTHER_HOSTS, program
from tests.support.sites import Reply, Site, page

STYLE = """<style>
@keyframes turn { to { transform: rotate(360deg) } } @keyframes pulse { 50% { opacity: .5 } }
@keyframes glide { to { transform: translateX(-50%) } }
.wheel { width: 24px; height: 24px; border: 3px solid; animation: turn 1s linear infinite }
.cut { width: 120px; overflow: hidden; white-space: nowrap } .low { width: 200px; height: 28px; overflow: hidden }
.stack { position: relative; min-height: 60px } .on { position: absolute; top: 0; left: 0 }
.far { position: absolute; width: 1px; height: 1px; overflow: hidden; clip: rect(0 0 0 0); white-space: nowrap }
</style>"""
LONG = "A sentence that is much too long for the little box that it was given to stand in."
MENU = '<nav><a href="/a">Orders</a> <a href="/b">Stock</a></nav>'
PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle r="9"/></svg>'
BAR = 'role="progressbar" style="height: 12px; background: #ccc"'
STILL = '<div class="spinner" style="width: 20px; height: 20px; border: 3px solid"></div>'
GIF = "data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="
NODE_TRACE = "TypeError: rows.map is not a function\n    at list (/srv/app/orders.js:12:9)"


def shadow(html, light=""):
    return f'<x-part><template shadowrootmode="open">{STYLE}{html}</template>{light}</x-part>'


class Lab:
    def __init__(self, tab, site):
        self.tab, self.site = tab, site
        self._cdp = tab.context.new_cdp_session(tab)

    def audit(self, html, fragment=""):
        path = f"/{len(self.site.routes)}"
        self.site.routes[path] = html if isinstance(html, Reply) else Reply(page(STYLE + html))
        self.tab.goto(self.site.url + path + fragment)
        return self.again()

    def again(self):
        top = self._cdp.send("Page.getFrameTree")["frameTree"]["frame"]["id"]
        world = self._cdp.send("Page.createIsolatedWorld", {"frameId": top})["executionContextId"]
        script = f"{reader_source()}; reader('audit')"
        reply = self._cdp.send(
            "Runtime.evaluate", {"expression": script, "contextId": world, "returnByValue": True}
        )
        assert "exceptionDetails" not in reply
        return Audit.model_validate(reply["result"]["value"])

    def sightings(self, html):
        audit = self.audit(html)
        return [s for s in judged(load(self.tab.url, audit=audit), self.site.url) if s.severity != "info"]

    def flagged(self, cases):
        """Puts the cases on one page, and gives the name and the check of each that is found at fault."""
        # With a class of its own, no case is taken for a row like the others.
        parts = (
            f'<div data-case="{name}" class="case-{number}" style="margin: 14px 0">{html}</div>'
            for number, (name, html) in enumerate(cases.items())
        )
        case_of = "(selector) => document.querySelector(selector).closest('[data-case]').dataset.case"
        found = []
        for sighting in self.sightings(f"<h1>Shop</h1>{''.join(parts)}"):
            found.append((self.tab.evaluate(case_of, sighting.selector.split(" >>> ")[0]), sighting.check))
        return sorted(found)


@pytest.fixture(scope="module")
def lab():
    path = program("chromium-headless-shell", "chromium", "google-chrome")
    site = Site({"/ok.svg": Reply(PICTURE, type="image/svg+xml"), "/page.png": "<p>No picture</p>"})
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=[NO_OTHER_HOSTS]) as browser,
    ):
        yield Lab(browser.new_page(viewport={"width": 1280, "height": 1400}), site)
    site.close()


BUGS = {
    "leaked_value": {
        "text": "<p>Welcome back, <b>undefined</b>!</p>",
        "cell": "<table><tr><th>Price</th></tr><tr><td>$NaN</td></tr><tr><td>$NaN</td></tr></table>",
        "field": '<label>Town <input value="[object Object]"></label>',
        "name": '<button aria-label="Remove undefined item">x</button>',
        "for readers": '<button>x<span class="far sr-only">Close undefined</span></button>',
        "option": "<select><option>Red</option><option>Size undefined</option></select>",
        "shadow": shadow("Due Invalid Date"),
        "slotted": shadow("<p><slot></slot></p>", "Hello {{ user }}"),
        "key": "<button>checkout.submit</button>",
        "scrolled away": '<div style="height: 30px; overflow: auto"><p>a</p><p>b</p><p>NaN km</p></div>',
    },
    "endless_spinner": {
        "wheel and caption": '<div class="wheel"></div><p>Loading orders…</p>',
        "words": "<p>Loading...</p>",
        "live": '<div role="status">Loading reports</div>',
        "list": "<select><option>Loading…</option></select>",
        "under a title": '<h2>Live feed</h2><div class="wheel"></div>',
        "bar": "<progress></progress>",
        "button": "Your draft is kept on this device until you choose to send it to us. <button disabled>Saving…</button>",
        "skeleton": '<div style="height: 9px; background: #ccc; animation: pulse 1s infinite"></div>' * 3,
        "still skeleton": '<div class="skeleton" style="height: 20px; background: #ccc"></div>',
        "shadow": shadow('<div class="wheel"></div>'),
    },
    "endless_spinner, by a role": {
        "sliding": f'<div {BAR}><div style="height: 9px; animation: glide 2s infinite"></div></div>',
        "smil": f'<svg {BAR}><circle r="9"><animate attributeName="r" to="1" dur="1s" repeatCount="indefinite"/></circle></svg>',
        "gif": f'<div {BAR}><img src="{GIF}" width="9"></div>',
        "captioned": f"<div {BAR}></div><p>Loading…</p>",
    },
    "broken_image": {
        "missing": '<img src="/gone.png" alt="Fern">',
        "no alt": '<p>Fern <img src="/lost.png" alt=""></p>',
        "no picture": '<img src="/page.png" width="40" height="40">',
        "shadow": shadow('<img src="/away.png" width="40" height="40">'),
    },
    "overlapping_text": {
        "placed": '<div class="stack">Price of the plan<span class="on">Most popular</span></div>',
        "on a card": '<div class="stack"><div class="stack" style="background: #eee">Card</div><b class="on">Sale</b></div>',
        "pulled up": '<p style="margin: 0">First line here</p><p style="margin: -14px 0 0">Second line</p>',
        "spilt": f'<div style="width: 200px; height: 20px">{LONG}</div><div style="height: 60px">What follows</div>',
        "cell": f"""<table style="table-layout: fixed; width: 300px; white-space: nowrap"><tr>
            <td>{LONG}</td><td style="background: #eee">Next cell</td></tr></table>""",
    },
    "clipped_text": {
        "sideways": f'<div class="cut">{LONG}</div>',
        "below": f'<div class="low"><p style="margin: 0">{LONG}</p></div>',
        "button": '<button class="cut" style="width: 60px">Download the invoice</button>',
        "half a line": '<h3 style="height: 10px; overflow: hidden">Opening hours</h3>',
        "shadow": shadow(f'<div class="cut">{LONG}</div>'),
    },
    "sideways_overflow": {"table": '<table style="width: 2000px"><tr><td>Wide</td></tr></table>'},
}

HEALTHY = {
    "text": {
        "code": "<p>It gives <code>undefined</code></p><pre>NaN {{ name }} [object Object]</pre>",
        "hidden": '<p hidden>NaN</p><p style="opacity: 0">NaN</p><template>{{ x }}</template>',
        "closed": "<details><summary>More</summary>NaN<p>NaN</p></details>",
        "unslotted": shadow("<p>Fine</p>", "NaN"),
        "hidden field": '<input type="hidden" value="NaN"><input type="password" value="NaN">',
        "editor": "<div contenteditable>Dear {{ name }}</div><textarea>Dear {{ name }}</textarea>",
        "shadowed form": '<form><input name="firstChild"><input name="children"><input name="id">Fine</form>',
    },
    "motion": {
        "hidden": '<div class="wheel" hidden></div><p style="visibility: hidden">Loading…</p>',
        "measured": '<progress value="3" max="9"></progress><div role="progressbar" aria-valuenow="3">3</div>',
        "at rest": f'<div {BAR}><div style="height: 9px; transform: translateX(-100%)"></div></div>',
        "sheen": f'<div {BAR} aria-valuenow="40"><div class="loading-bar" style="height: 9px; animation: pulse 1s infinite"></div></div>',
        "still": STILL,
        "logo": '<img class="logo" src="/ok.svg" width="40" style="animation: turn 2s infinite">',
        "live dot": '<i style="display: block; width: 9px; height: 9px; animation: pulse 1s infinite"></i>',
        "feed": '<div class="wheel"></div> Listening for orders',
        "words": '<h2>Loading dock</h2><p class="downloads">Loading takes an hour.</p>',
        "status": "<table><tr><td>Van</td><td>Loading</td></tr><tr><td>Job</td><td>Processing…</td></tr></table>",
        "place": '<div class="loading-bay">Loading bay 3</div><p>Working on it...</p>',
        "forgotten flag": '<div aria-busy="true">Three orders</div>',
        "stepper": '<span class="ui-spinner" style="border: 2px solid"><input type="number"></span>',
        "next page": '<div style="height: 2000px"></div><p>Loading more…</p>',
    },
    "images": {
        "fine": '<img src="/ok.svg" width="40">',
        "unset": '<img alt="Preview"><img src="" alt="Preview"><img src="/blank.gif" data-src="/ok.svg">',
        "pixel": '<img src="/pixel.gif" width="1" height="1" alt="">',
        "hidden": '<img src="/gone.png" hidden>',
        "lazy": '<div style="height: 20000px"></div><img src="/ok.svg?late" loading="lazy" width="40">',
    },
    "layers": {
        "menu": '<div class="stack">Under the menu<div class="on" style="background: #fff">An open menu</div></div>',
        "bar": '<div class="stack">Under a bar<div style="position: fixed; margin-top: -18px">A fixed bar</div></div>',
        "reader": '<div class="stack"><span class="far">Only for readers</span>Seen by all</div>',
        "mark": '<div class="stack">An invoice<b class="on" style="opacity: .1">DRAFT</b></div>',
        "shadowed": '<div class="stack">Title<span class="on" style="left: 1px">Title</span></div>',
        "tight": '<h2 style="width: 200px; line-height: .9">A <em>tightly set</em> heading on lines</h2>',
        "scroller": f'<div style="width: 200px; height: 30px; overflow: auto">{LONG}</div><p>After the box</p>',
        "wrapped": f'<p style="width: 200px">Some <b>{LONG}</b> and <a href="/a">{LONG}</a></p>',
        "faded slide": '<div class="stack">Slide one<div class="on" style="opacity: 0">Slide two</div></div>',
    },
    "cuts": {
        "ellipsis": f'<div class="cut" style="text-overflow: ellipsis"><a href="/a">{LONG}</a></div>',
        "clamp": f"""<p class="low" style="display: -webkit-box; -webkit-box-orient: vertical;
            -webkit-line-clamp: 1; height: auto">{LONG}</p>""",
        "tooltip": f'<div class="cut" title="{LONG}">{LONG}</div>',
        "read more": f'<div class="low">{LONG}</div><button>Read more</button>',
        "fade": f'<div class="low" style="mask-image: linear-gradient(#000, #0000)">{LONG}</div>',
        "ticker": f'<div class="cut"><div style="animation: glide 9s infinite">{LONG}</div></div>',
        "carousel": f'<div class="cut carousel">{LONG}</div>',
        "sliding": f'<div class="low" style="height: 27.3184px">{LONG}</div>',
        "collapsed": f'<div class="low" style="height: 0">{LONG}</div>',
        "replaced": '<h2 class="cut" style="text-indent: -9999px">Logo</h2>',
        "calendar": f'<table class="calendar"><tr><td><div class="cut">{LONG}</div></td></tr></table>',
        "wide table": '<div style="overflow-x: auto"><table style="width: 2000px"><tr><td>Wide</td></tr></table></div>',
        "drawer": '<div style="position: fixed; left: 100%; width: 300px">A closed drawer</div>',
    },
}


@pytest.mark.parametrize("check", BUGS)
def test_each_shape_of_a_bug_is_found_once(lab, check):
    assert lab.flagged(BUGS[check]) == sorted((name, check.partition(",")[0]) for name in BUGS[check])


def test_where_motion_is_switched_off_a_spinner_need_not_move(lab):
    lab.tab.emulate_media(reduced_motion="reduce")
    try:
        assert lab.flagged({"still": STILL}) == [("still", "endless_spinner")]
    finally:
        lab.tab.emulate_media(reduced_motion="no-preference")


@pytest.mark.parametrize("group", HEALTHY)
def test_healthy_look_alikes_are_left_alone(lab, group):
    assert lab.flagged(HEALTHY[group]) == []


@pytest.mark.parametrize(
    ("html", "checks"),
    [
        ('<div id="root"></div><noscript>Turn on scripts</noscript>', ["blank_screen"]),
        ('<div style="opacity: 0"><h1>Shop</h1></div>', ["blank_screen"]),
        ("<app-root></app-root>", ["blank_screen"]),
        (f"{MENU}<main></main><footer>Fernway</footer>", ["blank_screen"]),
        (f"{MENU}<main><p>No orders yet</p></main>", []),
        (f"{MENU}<main><canvas></canvas></main>", []),
        ('<iframe srcdoc="Shop"></iframe>', []),
        (shadow("<p>Shop</p>"), []),
        ('<x-app style="display: block"><template shadowrootmode="closed">Shop</template></x-app>', []),
        (f'{MENU}<main><div class="wheel"></div></main>', ["endless_spinner"]),
        ('<h1>Spinners</h1><div class="wheel"></div>', []),
        (f"<pre>{NODE_TRACE}</pre>", ["error_page"]),
        (f"{MENU}<h1>Report</h1><p>{NODE_TRACE.replace(chr(10), '<br>')}</p>", ["error_page"]),
        ("<b>Warning</b>: Undefined variable $n in <b>/srv/a.php</b> on line <b>3</b>", ["error_page"]),
        (f"{MENU}<h1>Internal Server Error</h1><p>Try again later.</p>", ["error_page"]),
        (f"<h1>Setting up</h1><p>If you see this, update.</p><pre>{NODE_TRACE}</pre>", []),
        (f"<h1>Server logs</h1><pre>{NODE_TRACE}</pre>", []),
        ('<h1>Shop</h1><div style="height: 40px; background: url(/gone.jpg)"></div>', ["broken_image"]),
        (
            f"<h1>Shop</h1><p>https://example.com/{'abcdefghijklmnopqrstuvwxyz' * 9}</p>",
            ["sideways_overflow"],
        ),
        ('<body dir="rtl"><p style="width: 2000px">Wide</p>', ["sideways_overflow"]),
        ('<body style="overflow-x: hidden"><p style="width: 2000px">Wide</p>', []),
        ("<h1>Shop</h1><script>document.title = 'undefined | Shop'</script>", ["leaked_value"]),
        (Reply(NODE_TRACE, type="text/plain"), ["error_page"]),
        (f"<h1>Tickets</h1><pre>{NODE_TRACE}</pre>", ["error_page"]),
        (f"<h1>Ticket 12: the list is empty</h1><pre>{NODE_TRACE}</pre>", []),
        (f'<div id="app">{MENU}<div></div></div>', ["blank_screen"]),
        ("<h1>Server error rate</h1><p>0.1%</p>", []),
        ("<h1>Shop</h1><p>Error: connect ECONNREFUSED 127.0.0.1:5432</p>", ["error_page"]),
        (Reply("", type="text/plain"), []),
        (Reply('{"price": NaN}', type="application/json"), []),
    ],
    ids=lambda value: value[-40:] if isinstance(value, str) else None,
)
def test_whole_pages(lab, html, checks):
    assert [sighting.check for sighting in lab.sightings(html)] == checks


@pytest.mark.parametrize(
    ("html", "text"),
    [
        (
            '<vite-error-overlay><template shadowrootmode="open"><pre class="message">No such import',
            "No such import",
        ),
        ('<nextjs-portal><template shadowrootmode="open"><div data-nextjs-dialog>Build Error', "Build Error"),
        ('<nextjs-portal><template shadowrootmode="open"><button>Dev tools NaN</button>', None),
        (
            '<iframe id="webpack-dev-server-client-overlay" srcdoc="Compiled with problems">',
            "Compiled with problems",
        ),
    ],
)
def test_a_dev_servers_overlay_is_read_and_its_badge_is_not(lab, html, text):
    audit = lab.audit(f"<h1>Shop</h1>{html}")
    assert (audit.dev_overlay, audit.text, audit.odd_texts) == (text, "Shop", [])


@pytest.mark.parametrize(("fragment", "missing"), [("", False), ("#caf%C3%A9", False), ('#no"where', True)])
def test_an_anchor_is_looked_up(lab, fragment, missing):
    assert lab.audit('<h1 id="café">Shop</h1>', fragment).anchor_missing == missing


def test_the_page_is_neither_changed_nor_scrolled(lab):
    lab.audit(
        '<div style="height: 3000px"></div>'
        + "".join(html for cases in BUGS.values() for html in cases.values())
    )
    lab.tab.evaluate("""() => {
        window.changes = 0;
        const everything = { subtree: true, childList: true, attributes: true, characterData: true };
        new MutationObserver(() => window.changes++).observe(document, everything);
        Element.prototype.getBoundingClientRect = Array.prototype.map = null;
    }""")
    assert lab.again().overlaps
    assert lab.tab.evaluate("`${window.changes} ${scrollX} ${scrollY}`") == "0 0 0"


def test_a_huge_page_is_cut_off_and_its_end_is_still_read(lab):
    rows = "<tr><td>Fern</td><td>NaN kg</td></tr>" * 8000
    audit = lab.audit(f"<table>{rows}</table><p>Total: $NaN</p>")
    assert audit.cut_off
    assert [odd.text for odd in audit.odd_texts] == ["NaN kg", "NaN kg", "Total: $NaN"]
