"""An Android app, through Appium's UiAutomator2 driver."""

from collections.abc import Mapping
from pathlib import Path

from appwalker.records.evidence import AppFault
from appwalker_services.actuator.drivers.appium.device import AppiumDevice
from appwalker_services.actuator.drivers.native.android_log import faults_in
from appwalker_services.actuator.drivers.native.device import ANDROID_KEYS, Front, Key, android_front
from appwalker_services.actuator.drivers.native.uiautomator import android_screen
from appwalker_services.actuator.drivers.native.views import NativeScreen


class AppiumAndroid(AppiumDevice):
    app_key = "appId"
    inputs = ("touch", "dpad")

    def __init__(self, url: str, app: str, capabilities: Mapping[str, object], file: Path | None) -> None:
        usual = {"platformName": "Android", "automationName": "UiAutomator2"}
        super().__init__(url, app, {**usual, **capabilities}, file)

    def screen(self) -> NativeScreen:
        return android_screen(self.session.get("source"))

    def front(self) -> Front:
        return android_front(self.session.execute("mobile: getCurrentPackage") or "", self._app)

    def faults(self) -> list[AppFault]:
        return faults_in(self.session.log("logcat"), self._app)

    def press(self, key: Key) -> None:
        self.session.execute("mobile: pressKey", keycode=ANDROID_KEYS[key])

    def _install(self, file: Path) -> None:
        self.session.execute("mobile: installApp", appPath=str(file))
