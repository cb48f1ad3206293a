"""The real Appium server, with a driver that passes each command on to a shed."""

import base64
import contextlib
import json
import os
from pathlib import Path

import httpx

from appwalker.runtime.children import Child
from tests.devices import trees
from tests.devices.adb_stand_in import KEYS
from tests.devices.shed import APP
from tests.support.requires import missing, program
from tests.support.servers import free_port, until
from tests.support.sites import Reply, Site

HOME = Path(__file__).parent


@contextlib.contextmanager
def appium_server(log):
    """Gives its URL."""
    if not (main := HOME / "node_modules" / "appium" / "index.js").exists():
        missing("Appium is not installed; `make setup` installs it")
    port = free_port()
    flags = ["--address", "127.0.0.1", "--port", str(port), "--log-level", "warn"]
    server = Child(
        [program("node"), str(main), *flags], log=log, env={**os.environ, "APPIUM_HOME": str(HOME)}
    )

    def answers():
        assert server.running, log.read_text()
        with contextlib.suppress(httpx.HTTPError):
            return httpx.get(f"http://127.0.0.1:{port}/status", trust_env=False).is_success

    try:
        until(answers, 90)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.stop()


class Refused(Exception):
    pass


class BehindAppium(contextlib.AbstractContextManager):
    """As on real ones, Apple's devices cannot clear an app's data."""

    def __init__(self, shed, system):
        self.shed = shed
        self.is_locked = False
        self._is_android = system == "android"
        self._site = Site({"/*": self._answer})
        self.url = f"{system}://{APP}"
        self.capabilities = {"appium:automationName": "Shed", "appium:shedUrl": self._site.url}

    def __exit__(self, *_):
        self._site.close()

    def _answer(self, hit):
        try:
            with self.shed.lock:
                answer = {"value": self._do(*json.loads(hit.body))}
        except Refused as refusal:
            answer = {"error": str(refusal)}
        return Reply(json.dumps(answer), type="application/json")

    def _do(self, command, given=None):
        shed = self.shed
        match command:
            case "source":
                return trees.android_tree(shed, by_class=True) if self._is_android else trees.apple_tree(shed)
            case "screenshot":
                return base64.b64encode(trees.picture(shed)).decode()
            case "actions":
                moves = [one for one in given[0]["actions"] if one["type"] == "pointerMove"]
                assert given[0]["parameters"]["pointerType"] == "touch"
                return shed.tap(moves[0]["x"], moves[0]["y"]) if len(moves) == 1 else None
            case "type":
                return shed.press("enter") if given == "\n" else shed.type(given)
            case "clear":
                return shed.type("\b" * 5000)
            case "logcat" if self._is_android:
                faults, shed.faults = shed.faults, []
                return [f"01-01 12:00:00.000 {line}" for fault in faults for line in trees.android_log(fault)]
            case "crashlog" if not self._is_android:
                faults, shed.faults = shed.faults, []
                return [trees.apple_report(fault) for fault in faults]
        return self._execute(command.removeprefix("mobile: "), given or {})

    def _execute(self, name, given):
        shed = self.shed
        is_own = given.get("appId" if self._is_android else "bundleId") == APP
        common = {
            "isLocked": lambda: self.is_locked,
            "isAppInstalled": lambda: is_own and shed.is_installed,
            "installApp": lambda: setattr(shed, "is_installed", True),
            "isKeyboardShown": lambda: shed.shows_keyboard,
            "hideKeyboard": lambda: setattr(shed, "shows_keyboard", False),
        }
        of_app = {
            "activateApp": shed.launch,
            "terminateApp": shed.stop,
            "clearApp" if self._is_android else "removeApp": shed.clear,
            "queryAppState": lambda: 4 if shed.front == "app" else 3 if shed.visits else 1,
        }
        android = {
            "pressKey": lambda: shed.press(KEYS[given["keycode"]]),
            "getCurrentPackage": lambda: trees.android_package(shed),
        }
        apple = {
            "pressButton": lambda: shed.press(given["name"].replace("menu", "back")),
            "activeAppInfo": lambda: {
                "bundleId": f"com.apple.{'springboard' if shed.front == 'home' else 'safari'}"
            },
        }
        if name not in (
            known := common | (of_app if is_own else {}) | (android if self._is_android else apple)
        ):
            raise Refused(f"Unknown mobile command {name}")
        return known[name]()
