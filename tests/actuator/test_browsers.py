import contextlib
import json
import os
import queue
import signal

import httpx
import psutil
import pytest

from appwalker.errors import AppWalkerError
from appwalker.records.config import WalkConfig
from appwalker.records.job import WalkJob
from appwalker.settings import Settings
from appwalker_services.actuator.driver import (
    PlatformLost,
)
from appwalker_services.actuator.drivers.chromium.browser import Browser
from appwalker_services.actuator.drivers.chromium.process import Chromium, find_chromium
from appwalker_services.actuator.drivers.web.calls import result_of
from appwalker_services.cli.embedded import embedded
from tests.support.requires import missing
from tests.support.walks import boom, thrown


@pytest.fixture(autouse=True)
def _needs_a_browser():
    try:
        find_chromium(Settings())
    except AppWalkerError as error:
        missing(str(error))


def test_a_missing_browser_is_named():
    with pytest.raises(AppWalkerError, match=r"/no/such/browser.*APPWALKER_CHROMIUM"):
        find_chromium(Settings(chromium="/no/such/browser"))


def test_a_program_that_is_no_browser_fails_at_once():
    with (
        contextlib.closing(Browser(Settings(chromium="false"))) as browser,
        pytest.raises(AppWalkerError, match="did not start"),
    ):
        _ = browser.root


def test_open_calls_fail_when_the_browser_is_killed_and_lone_surrogates_arrive_whole():
    class Pages(queue.Queue):
        def attached(self, session, target):
            session.post("Runtime.runIfWaitingForDebugger")
            self.put(session)

        def detached(self, session_id):
            pass

    pages = Pages()
    with contextlib.closing(Browser(Settings())) as browser:
        browser.root.call(
            "Target.createTarget", url="about:blank", browserContextId=browser.new_context(pages)
        )
        page = pages.get(timeout=60)
        said = page.call("Runtime.evaluate", expression=r"'a\ud83d \ud83c\udf31 \\ud83d'")["result"]["value"]
        waiting = page.post("Runtime.evaluate", expression="new Promise(() => {})", awaitPromise=True)
        about = browser.root.call("SystemInfo.getProcessInfo")["processInfo"]
        (pid,) = [one["id"] for one in about if one["type"] == "browser"]
        assert pid in {child.pid for child in psutil.Process().children(recursive=True)}
        os.kill(pid, signal.SIGKILL)

        with pytest.raises(PlatformLost):
            result_of(waiting, 60)

    assert said == "a\ufffd \U0001f331 \\ud83d"


def test_a_browser_that_runs_elsewhere_is_driven_and_its_tabs_are_left_alone(site, tmp_path):
    app, own = site(f'<h1>App</h1><button onclick="{boom("remote")}">Use</button>'), site("<h1>Mine</h1>")
    chromium = Chromium(Settings())
    try:
        address = "http://localhost:" + chromium.socket_url().split(":")[2].partition("/")[0]
        httpx.put(f"{address}/json/new?{own.url}/", trust_env=False)
        with embedded(Settings(home=tmp_path, cdp_url=address, browsers=1)) as client:
            walk = client.walk(WalkJob(app_url=app.url, config=WalkConfig(workers=1)))
        tabs = json.loads(httpx.get(f"{address}/json", trust_env=False).text)
    finally:
        chromium.stop()

    assert thrown(walk) == {"remote"}
    assert own.url + "/" in [tab["url"] for tab in tabs]
    assert len(own.asked("/")) == 1


def test_a_browser_that_does_not_start_gives_way_to_the_next(tmp_path, monkeypatch):
    working = find_chromium(Settings())
    (tmp_path / "chromium-headless-shell").write_text("#!/bin/sh\necho No usable sandbox >&2; exit 1\n")
    (tmp_path / "chrome-headless-shell").write_text(f'#!/bin/sh\nexec {working} "$@"\n')
    for one in tmp_path.iterdir():
        one.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.delenv("APPWALKER_CHROMIUM", raising=False)

    with contextlib.closing(Browser(Settings())) as browser:
        assert browser.root.call("Browser.getVersion")["product"]
    assert find_chromium(Settings()) == tmp_path / "chrome-headless-shell"
