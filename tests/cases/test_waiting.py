"""A step ends on the page that a person would wait for, and not on the one before it."""

import itertools
import subprocess
import time

import pytest

from appwalker.records.step import Step
from appwalker_services.actuator.drivers.web.frames import Frames
from tests.support.react_form import node_project
from tests.support.sites import Reply

SKELETON = """<style>@keyframes pulse { 50% { opacity: .5 } }
.bar { width: 300px; height: 20px; background: #ccc; animation: pulse 2s infinite }</style>"""
BAR = "<div class=bar></div>"
CONNECT = "const socket = new WebSocket(`ws://${location.host}/live`);"


def says(*parts):
    """A socket's route: it sends the texts, and sleeps for the numbers."""

    def answer(_):
        for part in parts:
            if isinstance(part, str):
                yield part
            else:
                time.sleep(part)

    return answer


def late(script, seconds=0.5):
    return lambda _: time.sleep(seconds) or Reply(script, type="text/javascript")


def test_a_slow_reply_is_awaited_through_heartbeats_and_a_stream(site, browse):
    def ticks():
        for number in itertools.count():
            yield from ("ping", f"price {number}")
            time.sleep(0.03)

    app = site(
        f"""<p id=price></p><p id=out></p><button onclick="socket.send('quote')">Quote</button><script>{CONNECT}
        socket.onopen = () => socket.send("subscribe");
        socket.onmessage = ({{ data }}) => data == "ping" || ((data.startsWith("price") ? price : out).textContent = data)
        </script>""",
        sockets={"/live": lambda hit: says(0.8, "Firm offer")(hit) if hit.body == b"quote" else ticks()},
    )
    browsing = browse(app)

    assert "price" in browsing.open()
    assert "Firm offer" in browsing.click("Quote")


def test_an_acknowledgement_is_not_the_result(site, browse):
    app = site(
        f"""<p id=out></p><button onclick="socket.send('sum')">Sum</button><script>{CONNECT}
        socket.onmessage = ({{ data }}) => data == "ok" || out.append(data)</script>""",
        sockets={"/live": says("ok", 0.6, "Total ", "42")},
    )
    browsing = browse(app)
    browsing.open()

    assert "Total 42" in browsing.click("Sum")


def test_a_page_that_marks_itself_as_running_is_awaited_after_a_load_and_a_commit(site, browse):
    app = site(
        f"""<main id=app><input aria-label=Town onchange="socket.send(this.value)"><p id=out>Stale</p></main>
        <script>{CONNECT} socket.onopen = () => socket.send("Oslo");
        socket.onmessage = ({{ data }}) => /^[a-z]+$/.test(data) ? (app.dataset.scriptState = data) : (out.textContent = data)
        </script>""",
        sockets={
            "/live": lambda hit: says("new", 0.15, "running", 0.6, f"Rain in {hit.body.decode()}", "done")(
                hit
            )
        },
    )
    browsing = browse(app)

    assert "Rain in Oslo" in browsing.open()
    browsing.do(Step(action_type="fill", target_label="Town", value="Bergen"))
    assert "Rain in Bergen" in browsing.do(Step(action_type="press", target_label="Town", value="Enter"))


@pytest.mark.parametrize("waiting", [SKELETON + BAR, ""], ids=["a skeleton", "an empty page"])
def test_what_a_stream_has_yet_to_fill_is_awaited(site, browse, waiting):
    app = site(
        {
            "/": f"""<main id=app>{waiting}</main>
            <script>new EventSource("/feed").onmessage = ({{ data }}) => (app.textContent = data)</script>""",
            "/feed": lambda hit: Reply(
                says(": hello\n\n", 0.6, "data: Three orders\n\n", 5)(hit), type="text/event-stream"
            ),
        }
    )

    assert "Three orders" in browse(app).open()


@pytest.mark.parametrize("is_proof", [False, pytest.param(True, marks=pytest.mark.acceptance)])
def test_a_skeleton_is_followed_through_its_timer_and_no_further(site, browse, is_proof):
    app = site(f"""{SKELETON}<h1>Orders</h1><main id=app>{BAR}</main><script>
    setTimeout(() => (app.innerHTML = "<button>Ship</button>"), 1800); setTimeout(() => app.append("Idle"), 4900)</script>""")
    browsing = browse(app, is_proof=is_proof)

    shown = browsing.open()

    assert browsing.controls == ["Ship"]
    assert is_proof or "Idle" not in shown


def test_a_lazy_chunk_is_awaited_behind_reacts_fallback(site, browse):
    source = """import { createElement as h, lazy, Suspense, useState } from "react";
    import { createRoot } from "react-dom/client";
    const Chart = lazy(() => import("/chart.js"));
    function App() {
      const [isOpen, open] = useState(false);
      return isOpen ? h(Suspense, { fallback: "Soon" }, h(Chart)) : h("button", { onClick: () => open(true) }, "Chart");
    }
    createRoot(document.querySelector("main")).render(h(App))"""
    build = ["node_modules/.bin/esbuild", "--bundle", "--minify", "--format=esm", "--external:/chart.js"]
    bundle = subprocess.check_output(build, cwd=node_project(), input=source.encode())
    routes = {
        "/": "<main></main><script type=module src=/app.js></script>",
        "/app.js": Reply(bundle, type="text/javascript"),
        "/chart.js": late("export default () => 'Sales by month'", 0.1),
    }
    browsing = browse(site(routes))
    browsing.open()

    assert browsing.click("Chart") == "Sales by month"


def test_only_a_message_that_could_have_a_reply_is_missed(site, browse):
    app = site(
        f"""<h1>Chat</h1><button onclick="socket.send('{{type:ping}}')">Ping</button>
        <button onclick="go()">Go</button> <button onclick="socket.send('seen')">Seen</button>
        <script>{CONNECT} const go = () => socket.send('{{"action": "delete"}}');
        setInterval(() => socket.readyState && socket.send("still here"), 900)</script>""",
        sockets={"/live": says()},
    )
    browsing = browse(app)
    missed = browsing.surface.cache._slow_endpoints
    browsing.open()

    browsing.click("Ping")
    browsing.click("Go")
    assert browsing.acted.evidence.held
    assert not [one for one in missed if "reply" in one]
    browsing.click("Seen")
    assert len([one for one in missed if "reply" in one]) == 1


def test_an_island_that_wakes_when_seen_and_idle_is_awake_for_the_click(site, browse):
    app = site(
        {
            "/": """<p id=out></p><div style="height: 2000px"></div><button id=go>Forecast</button><script>
            const wake = (turns) => requestIdleCallback(() => (turns ? wake(turns - 1) : import("/island.js")));
            new IntersectionObserver(([seen]) => seen.isIntersecting && wake(3)).observe(go)</script>""",
            "/island.js": late("go.onclick = () => out.append('Frost')", 0.3),
        }
    )
    browsing = browse(app)
    browsing.open()

    assert "Frost" in browsing.click("Forecast")


def test_a_field_out_of_view_is_awake_before_it_is_filled(site, browse):
    app = site(
        {
            "/": """<p id=out></p><div style="height: 2000px"></div><input id=town aria-label=Town><script>
            new IntersectionObserver(([seen]) => seen.isIntersecting && import("/island.js")).observe(town)</script>""",
            "/island.js": late("town.oninput = () => (out.textContent = town.value)", 0.3),
        }
    )
    browsing = browse(app)
    browsing.open()

    assert "Oslo" in browsing.do(Step(action_type="fill", target_label="Town", value="Oslo"))


_EXITS = {
    "a CSS animation": """step.style.animation = "out .3s"; step.onanimationend = arrive""",
    "a transition": """step.style.transition = "opacity .3s"; step.style.opacity = 0; step.ontransitionend = arrive""",
    "a long scripted one": """const began = performance.now();
        (function frame() {
          const done = (performance.now() - began) / 1000;
          step.style.transform = `translateX(${done * 90}px)`;
          done < 1 ? requestAnimationFrame(frame) : arrive();
        })()""",
    "one in a loop that was running": """const began = performance.now();
        drawn = () => {
          const done = (performance.now() - began) / 300;
          step.style.opacity = 1 - done;
          if (done >= 1) arrive(), (drawn = null);
        }""",
    "one in a shadow root": """const host = step.appendChild(document.createElement("div")).attachShadow({ mode: "open" });
        host.appendChild(document.createElement("p")).animate({ opacity: 0 }, 400).onfinish = arrive""",
}


@pytest.mark.parametrize("kind", _EXITS)
def test_the_step_that_arrives_is_read_and_not_the_one_that_leaves(site, browse, kind):
    loop = "(function loop() { drawn?.(); requestAnimationFrame(loop) })()" * ("drawn" in _EXITS[kind])
    app = site(f"""<style>@keyframes out {{ to {{ opacity: 0 }} }} @keyframes in {{ from {{ opacity: 0 }} }}</style>
    <h1>Booking</h1><div id=step><button id=next>Next</button></div><script>let drawn; {loop};
    const arrive = () => (step.outerHTML = '<button style="animation: in .4s 1.6s both">Confirm</button>');
    next.onclick = () => {{ {_EXITS[kind]} }}</script>""")
    browsing = browse(app)
    browsing.open()

    browsing.click("Next")

    assert browsing.controls == ["Confirm"]


def test_signs_of_waiting_are_looked_for_only_while_something_could_come(site, browse, monkeypatch):
    asked, read = [], Frames.read
    monkeypatch.setattr(Frames, "read", lambda *given, **more: asked.append(given[1]) or read(*given, **more))
    app = site(
        f"""{SKELETON}{BAR}<p id=out></p><button onclick="out.append('Done')">Plain</button>
        <button onclick="out.append('Saved'); setTimeout(() => out.replaceChildren(), 3000)">Toast</button>
        <script>new WebSocket(`ws://${{location.host}}/_next/webpack-hmr`)</script>""",
        sockets={"/_next/webpack-hmr": says()},
    )
    browsing = browse(app)

    browsing.open()
    browsing.click("Plain")
    assert "waitingSigns" not in asked
    browsing.click("Toast")
    assert "waitingSigns" in asked


def test_an_image_whose_fallback_fails_too_does_not_keep_the_page_busy(site, visit):
    app = site({"/": """<h1>Gallery</h1><img src="/lost.png" onerror="this.src = '/spare.png'">"""})

    visit(app)

    assert 1 <= sum(hit.path == "/spare.png" for hit in app.hits) <= 3
