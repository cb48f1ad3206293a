"""An app of iOS or tvOS, through Appium's XCUITest driver."""

import contextlib
import json
from collections.abc import Mapping
from pathlib import Path

from appwalker.records.evidence import AppFault
from appwalker_services.actuator.driver import Impossible
from appwalker_services.actuator.drivers.appium.device import IN_FRONT, AppiumDevice
from appwalker_services.actuator.drivers.appium.webdriver import CommandRefused
from appwalker_services.actuator.drivers.native.device import Front, Key
from appwalker_services.actuator.drivers.native.views import NativeScreen
from appwalker_services.actuator.drivers.native.xcuitest import apple_screen

_HOME_SCREENS = ("com.apple.springboard", "com.apple.HeadBoard", "com.apple.PineBoard")
_MAX_FRAMES = 12


class AppiumApple(AppiumDevice):
    app_key = "bundleId"

    def __init__(
        self, url: str, app: str, capabilities: Mapping[str, object], file: Path | None, *, is_tv: bool
    ) -> None:
        self.inputs = ("dpad",) if is_tv else ("touch",)
        self._is_tv = is_tv
        self._has_crash_log = True
        usual = {"platformName": "tvOS" if is_tv else "iOS", "automationName": "XCUITest"}
        super().__init__(url, app, {**usual, **capabilities}, file)
        try:
            self.faults()
        except CommandRefused:
            self._has_crash_log = False
            self.notes.append(
                "Appium gives no crash log for this device, so a crash shows as the app closing."
            )

    def screen(self) -> NativeScreen:
        return apple_screen(self.session.get("source"))

    def front(self) -> Front:
        if self._of_app("queryAppState") == IN_FRONT:
            return "app"
        return (
            "home" if self.session.execute("mobile: activeAppInfo")["bundleId"] in _HOME_SCREENS else "other"
        )

    def faults(self) -> list[AppFault]:
        reports = self.session.log("crashlog") if self._has_crash_log else []
        return [fault for report in reports if (fault := crash_in(report, self._app))]

    def press(self, key: Key) -> None:
        if key == "enter":
            self.session.type("\n", clears=False)
        elif self._is_tv:
            self.session.execute("mobile: pressButton", name="menu" if key == "back" else key)
        else:
            raise Impossible(f"an iPhone has no {key} key")

    def _install(self, file: Path) -> None:
        self.session.execute("mobile: installApp", app=str(file))


def crash_in(report: str, bundle_id: str) -> AppFault | None:
    """An .ips report is a line of JSON that names the app, and then a JSON document."""
    header, _, rest = report.partition("\n")
    with contextlib.suppress(ValueError, KeyError, TypeError, IndexError):
        if json.loads(header)["bundleID"] != bundle_id:
            return None
        body = json.loads(rest)
        frames = body["threads"][body["faultingThread"]]["frames"][:_MAX_FRAMES]
        symbols = [str(frame["symbol"]) for frame in frames if "symbol" in frame]
        own = (
            one["symbol"]
            for one in frames
            if "symbol" in one and body["usedImages"][one["imageIndex"]]["name"] == body["procName"]
        )
        summary = f"{body['exception']['type']} ({body['exception']['signal']})"
        return AppFault(summary=summary, place=next(own, ""), log=[summary, *symbols])
    return None
