import time

from tests.support.sites import Reply, as_json, redirect
from tests.support.walks import alarms, boom, finding, routes, thrown


def test_a_dev_servers_socket_badge_and_slow_first_compile_are_no_findings(site, walk):
    def home(_):
        if len(app.hits) == 1:
            time.sleep(6)
        return """<h1>App</h1><nextjs-portal></nextjs-portal><script>
        new WebSocket(`ws://${location.host}/_next/webpack-hmr`);
        new WebSocket(`ws://${location.host}/?token=abc`, "vite-hmr");
        document.querySelector("nextjs-portal").attachShadow({ mode: "open" }).innerHTML = "<button>Tools</button>";
        </script>"""

    app = site({"/": home})

    result = walk(app)

    assert not alarms(result)
    assert len(result.states) == 1
    assert result.totals.actions == 0


def test_an_error_overlay_is_evidence_and_no_screen(site, walk):
    app = site(f"""<h1>App</h1><button onclick="{boom("broken")}">Run</button><script>
    onerror = (message) => {{
      const overlay = document.body.appendChild(document.createElement("vite-error-overlay"));
      overlay.attachShadow({{ mode: "open" }}).innerHTML = `<div style="position: fixed; inset: 0; background: #fff">
        <h1>${{message}}</h1><a href="/open-in-editor">Open</a></div>`;
    }}</script>""")

    result = walk(app)

    assert len(alarms(result)) == 1
    assert finding(result, "broken").severity == "blocker"
    assert len(result.states) == 1
    assert not app.asked("/open-in-editor")


def test_an_api_on_another_loopback_port_is_part_of_the_app(site, walk):
    api = site({"/items": Reply("{}", 500, "application/json", {"Access-Control-Allow-Origin": "*"})})

    result = walk(site(f'<h1>App</h1><script>fetch("{api.url}/items")</script>'))

    assert finding(result, f"{api.url}/items").severity == "major"


def test_the_origin_that_the_start_url_redirects_to_is_the_app(site, walk):
    real = site(
        {
            "/": '<h1>App</h1><a href="/next">Next</a>',
            "/next": f'<button onclick="{boom("moved")}">Use</button>',
        }
    )

    result = walk(site({"/": redirect(real.url + "/")}))

    assert routes(result) == {"/", "/next"}
    assert thrown(result) == {"moved"}


def test_a_source_map_names_the_original_file(site, walk):
    bundle = f"function a(){{{boom('mapped')}}}function unused(){{}}\n//# sourceMappingURL=app.js.map"
    source_map = {"version": 3, "sources": ["src/cart.ts"], "mappings": "AAyCA"}
    app = site(
        {
            "/": '<h1>App</h1><button onclick="a()">Run</button><script src="/app.js"></script>',
            "/app.js": Reply(bundle, type="text/javascript"),
            "/app.js.map": as_json(source_map),
        }
    )

    result = walk(app)

    assert "src/cart.ts:42" in finding(result, "mapped").message
    assert [(one.functions, one.functions_run) for one in result.coverage.scripts if "app.js" in one.url] == [
        (2, 1)
    ]
