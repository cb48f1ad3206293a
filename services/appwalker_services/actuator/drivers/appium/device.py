"""What is the same for every app that Appium drives."""

import contextlib
from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path

from appwalker_services.actuator.driver import DeviceTrouble, Impossible
from appwalker_services.actuator.drivers.appium.webdriver import CommandRefused, WebDriverSession
from appwalker_services.actuator.drivers.native.device import HOLD_MS, SWIPE_MS, Device, Position

IN_FRONT = 4
"""What `mobile: queryAppState` says of an app in the foreground."""

_IDLE_S = 300
_STANDARD = ("platformName", "browserName", "browserVersion", "timeouts")


class AppiumDevice(Device):
    app_key: str
    """What the driver's commands call the app's id."""

    def __init__(self, url: str, app: str, capabilities: Mapping[str, object], file: Path | None) -> None:
        self.notes = []
        self.session = WebDriverSession(url)
        self._app = app
        self._file = file
        # Left to itself, Appium clears the app's data as a session starts.
        own = {"noReset": True, "newCommandTimeout": _IDLE_S, **capabilities}
        self.session.start(
            {name if ":" in name or name in _STANDARD else f"appium:{name}": one for name, one in own.items()}
        )
        try:
            self._check()
        except BaseException:
            self.session.close()
            raise

    @abstractmethod
    def _install(self, file: Path) -> None:
        """The path is read by the server."""

    def screenshot(self) -> bytes | None:
        return self.session.screenshot()

    def tap(self, point: Position, *, is_held: bool = False) -> None:
        self.session.touch(point, for_ms=HOLD_MS if is_held else 50)

    def swipe(self, start: Position, end: Position) -> None:
        self.session.touch(start, end, for_ms=SWIPE_MS)

    def type(self, text: str, *, replacing: int) -> None:
        if not text.isprintable():
            raise Impossible("a line break would send the form")
        self.session.type(text, clears=bool(replacing))

    def hide_keyboard(self) -> None:
        """A phone's may have no key for it. What lies beneath is then out of reach."""
        with contextlib.suppress(CommandRefused):
            if self.session.execute("mobile: isKeyboardShown"):
                self.session.execute("mobile: hideKeyboard")

    def launch(self) -> None:
        self._of_app("activateApp")

    def stop(self) -> None:
        self._of_app("terminateApp")

    def clear_data(self, *, may_install: bool) -> bool:
        with contextlib.suppress(CommandRefused):
            self.session.execute("mobile: clearApp", **{self.app_key: self._app})
            return True
        if may_install and self._file:
            self._of_app("removeApp")
            self._install(self._file)
        return may_install and self._file is not None

    def close(self) -> None:
        self.session.close()

    def _check(self) -> None:
        try:
            if self._file:
                self._install(self._file)
        except CommandRefused as refusal:
            raise DeviceTrouble(f"Appium could not install {self._file}: {refusal}") from None
        with contextlib.suppress(CommandRefused):  # a TV has no lock
            if self.session.execute("mobile: isLocked"):
                raise DeviceTrouble("The device is locked. Unlock it, and set it to stay awake.")
        if not self._of_app("isAppInstalled"):
            raise DeviceTrouble(
                f"{self._app} is not installed on the device. Install it, or give --install FILE."
            )

    def _of_app(self, command: str) -> object:
        """Without these no walk can go on."""
        try:
            return self.session.execute(f"mobile: {command}", **{self.app_key: self._app})
        except CommandRefused as refusal:
            raise DeviceTrouble(f"Appium's {command} failed ({refusal}). Check the device's cable.") from None
