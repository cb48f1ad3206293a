"""The WebDriver client, against real chromedriver."""

import contextlib

import pytest

from appwalker.runtime.children import Child
from appwalker_services.actuator.driver import DeviceTrouble
from appwalker_services.actuator.drivers.appium.webdriver import CommandRefused, WebDriverSession
from tests.support.requires import NO_OTHER_HOSTS, program
from tests.support.servers import free_port, until

pytestmark = pytest.mark.slow

PAGE = """<meta name="viewport" content="width=device-width"><input value="old" style="width: 300px; height: 200px"
onpointerdown="console.error(`by ${event.pointerType}`)" oninput="document.title = this.value">"""  # noqa: E501


def test_it_touches_types_reads_and_knows_an_ended_session(site):
    port = free_port()
    server, session = (
        Child([program("chromedriver"), f"--port={port}"]),
        WebDriverSession(f"http://127.0.0.1:{port}"),
    )
    options = {
        "args": ["--headless", "--no-sandbox", "--disable-background-networking", NO_OTHER_HOSTS],
        "mobileEmulation": {"deviceMetrics": {"width": 400, "height": 800, "touch": True}},
    }

    def is_ready():
        with contextlib.suppress(DeviceTrouble):
            return session.status()["ready"]

    with contextlib.ExitStack() as stack:
        stack.callback(server.stop)
        stack.callback(session.close)
        until(is_ready)
        session.start({"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "ALL"}})
        session.post("url", url=site(PAGE).url)

        session.touch((100, 100))
        until(lambda: session.execute("return document.activeElement.matches('input')"))
        session.type("Zoë $1", clears=True)

        assert "<title>Zoë $1</title>" in session.get("source")
        assert any("by touch" in line for line in session.log("browser"))
        assert session.screenshot().startswith(b"\x89PNG")
        with pytest.raises(CommandRefused, match="nothing is not defined"):
            session.execute("nothing()")
        session._send("DELETE", session._path, None)
        with pytest.raises(DeviceTrouble, match="session has ended"):
            session.get("source")
