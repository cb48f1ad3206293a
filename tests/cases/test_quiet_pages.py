"""Healthy pages that were once taken for broken, each beside the bug that it resembles."""

import time

from tests.support.sites import Reply, as_json

LOAD = """const load = (src) => new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror })));"""


def at_fault(result):
    return sorted((one.route_template, one.check) for one in result.findings if one.severity != "info")


def menu(routes):
    return {
        "/": "<h1>Home</h1>" + "".join(f'<p><a href="{one}">{one[1:]}</a></p>' for one in routes)
    } | routes


def test_a_click_waits_for_what_the_scroll_to_it_has_started(site, walk):
    def chunk(_):
        time.sleep(0.2)
        script = """island.innerHTML = '<div style="height: 90px"></div><button id=tide>Show tides</button>';
            tide.onclick = () => out.append("High at noon")"""
        return Reply(script, type="text/javascript")

    app = site(
        {
            "/": """<style>html { scroll-behavior: smooth }</style><h1>Harbour</h1><p id=out></p>
            <div style="height: 2000px"></div><div id=island><button id=tide>Show tides</button></div>
            <div style="height: 2000px"></div><p><button>Show winds</button></p><script>
            new IntersectionObserver(([seen]) => seen.isIntersecting && setTimeout(() => import("/tides.js"), 80)).observe(island)
            </script>""",
            "/tides.js": chunk,
        }
    )

    result = walk(app)

    assert [one.target_label for one in result.findings] == ["Show winds"]
    assert result.coverage.dropped_candidates == 0


def test_a_button_that_gives_a_field_the_focus_that_it_had_is_alive(site, walk):
    app = site("""<h1>Notes</h1><input id=note aria-label=Note><script>note.focus()</script>
    <p><button onclick="note.focus()">Write</button></p>
    <div><button onmousedown="event.preventDefault()">Dictate</button></div>""")

    result = walk(app)

    assert [one.target_label for one in result.findings] == ["Dictate"]
    assert result.coverage.dropped_candidates == 0


def test_what_follows_from_a_missing_script_is_info_and_the_apps_own_bug_is_not(site, walk):
    pages = {
        "/promised": f"""<h1>Promised</h1><button id=sign>Sign</button><script>{LOAD}
            load("http://cdn.invalid/pad.js").then(() => (sign.onclick = () => Pad.open()))</script>""",
        "/global": """<h1>Global</h1><button onclick="sheet.clear()">Empty it</button>
            <script src="http://cdn.invalid/grid.js"></script><script>var sheet = window.Grid.create()</script>""",
        "/own": """<h1>Own</h1><button>Overview</button><p><button onclick="statsTable.draw()">Figures</button></p>
            <script src="http://cdn.invalid/analytics.js"></script><script>analytics.page()</script>""",
    }

    result = walk(site(menu(pages)))

    assert at_fault(result) == [("/own", "dead_control"), ("/own", "uncaught_exception")]
    assert result.coverage.excused["third_party_outage"] == 5


def test_a_probe_with_a_fallback_is_info_and_a_swallowed_failure_is_not(site, walk):
    pages = {
        "/prefs": """<h1>Prefs</h1><script>fetch("/api/v2/prefs").then((r) => (r.ok ? r : fetch("/api/v1/prefs")))</script>""",
        "/stock": """<h1>Stock</h1><script>fetch("/api/stock").then(() => fetch("/api/v1/prefs"))</script>""",
    }

    result = walk(site(menu(pages) | {"/api/v1/prefs": as_json({})}))

    assert at_fault(result) == [("/stock", "failed_request")]
    assert result.coverage.excused == {"recovered": 1}


def test_a_bar_at_rest_is_no_spinner_and_one_that_a_script_moves_is(site, walk):
    box = "width: 40px; height: 40px; background: #ccc"
    app = site(f"""<h1>Course</h1><section><p>Chapters that you have read since you began with this course: none at all</p>
    <div id=rest role=progressbar style="{box}"></div></section><article><div id=turned role=progressbar style="{box}"></div></article>
    <aside><canvas id=drawn class=loader style="{box}"></canvas></aside><script>
    (function frame(time) {{
      turned.style.rotate = time + "deg";
      drawn.getContext("2d").fillRect(time % 30, 0, 5, 5);
      requestAnimationFrame(frame);
    }})(0)</script>""")

    result = walk(app)

    assert sorted(one.selector for one in result.findings) == ["#drawn", "#turned"]
    assert result.coverage.excused == {"at_rest": 1}
