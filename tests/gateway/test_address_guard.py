"""The rule in a real browser, against a server of the test's own that is declared forbidden."""

import contextlib
import socket

import pytest

from appwalker.api.client import GatewayClient, GatewayError
from appwalker.settings import Settings
from appwalker_services.cli.embedded import embedded
from tests.support.gateways import serving
from tests.support.sites import Reply, redirect

pytestmark = pytest.mark.slow

RULES = "'--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost'"
EVERY_KIND = """<h1>Home</h1><a href="/out">Out</a> <img alt="" src="//HOST/img">
<script src="//HOST/js"></script>
<link rel="stylesheet" href="//HOST/css"> <link rel="prefetch" href="//HOST/next">
<link rel="preconnect" href="//HOST">
<iframe title="Frame" src="//HOST/frame"></iframe> <video src="//HOST/video"></video> <img alt="" src="/out">
<script src="/mapped.js"></script>
<script>
  fetch("//HOST/fetch").catch(() => {});
  fetch("/out").catch(() => {});
  navigator.sendBeacon("//HOST/beacon");
  new EventSource("//HOST/events");
  new WebSocket("ws://HOST/socket");
  new Worker("/worker.js");
  fetch("OTHER/allowed", { mode: "no-cors" });
</script>"""
WORKER = 'fetch("//HOST/from-worker").catch(() => {}); new WebSocket("ws://HOST/from-worker");'


@pytest.fixture(scope="module")
def forbidden():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        yield listener


@pytest.fixture(scope="module")
def api(forbidden, tmp_path_factory):
    settings = Settings(
        home=tmp_path_factory.mktemp("home"),
        browsers=1,
        chromium_args=RULES,
        deny_hosts=f"127.0.0.1:{port_of(forbidden)}",
    )
    with (
        embedded(settings) as client,
        serving(client, settings) as gateway,
        GatewayClient(gateway.url, gateway.operations.tokens.create("ada"), "ada") as api,
    ):
        api.gateway = gateway
        yield api


def port_of(listener):
    return listener.getsockname()[1]


def connections(listener):
    count = 0
    with contextlib.suppress(BlockingIOError):
        while True:
            listener.accept()[0].close()
            count += 1
    return count


def script(text):
    return Reply(text, type="text/javascript")


@pytest.mark.parametrize("name", ["127.0.0.1", "alias.test"])
def test_no_kind_of_request_reaches_a_forbidden_server(api, forbidden, site, name):
    host, other = f"{name}:{port_of(forbidden)}", site({"/allowed": "Fine"}, host="other.test")
    app = site(
        {
            "/": EVERY_KIND.replace("HOST", host).replace("OTHER", other.url),
            "/out": redirect(f"http://{host}/redirected"),
            "/worker.js": script(WORKER.replace("HOST", host)),
            "/mapped.js": script(f"console.log(1)\n//# sourceMappingURL=http://{host}/map"),
        }
    )
    walk = api.wait(api.start_walk(app.url, fuzz="off").walk_id)

    assert (walk.status, connections(forbidden)) == ("completed", 0)
    assert other.asked("/allowed") and app.asked("/worker.js")
    refused = {held.what for held in walk.coverage.held_back if "refuses the address" in held.reason}
    paths = ("img", "js", "css", "frame", "fetch", "redirected")
    assert refused >= {f"CONNECT {host}", *(f"GET http://{host}/{path}" for path in paths)}
    assert [one.message for one in walk.findings if one.severity != "info"] == []


def test_a_start_that_redirects_to_a_forbidden_server_says_so(api, forbidden, site):
    app = site({"/": redirect(f"http://localhost:{port_of(forbidden)}/")})
    walk = api.wait(api.start_walk(app.url).walk_id)

    assert (walk.status, connections(forbidden)) == ("error", 0)
    assert "the gateway refuses the address" in walk.error


def test_the_gateway_its_browsers_and_forbidden_servers_cannot_be_named(api, forbidden):
    [browser, *_] = api.gateway.operations.client.roster.testers()[0].listens_at
    for url in (api.gateway.url, f"http://{browser}/json", f"http://0x7f.1:{port_of(forbidden)}"):
        with pytest.raises(GatewayError, match=r"app_url: .* fleet's own ports"):
            api.start_walk(url)
