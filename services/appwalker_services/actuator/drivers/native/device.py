"""What a protocol has to offer so that one app on one device can be walked."""

from typing import Literal, Protocol

from appwalker.records.evidence import AppFault
from appwalker_services.actuator.drivers.native.views import NativeScreen

Position = tuple[float, float]
Direction = Literal["up", "down", "left", "right"]
Key = Direction | Literal["select", "back", "enter"]
Front = Literal["app", "home", "other"]
"""What the device shows: the walked app, its home screen, or another app."""

ANDROID_KEYS: dict[Key, int] = {
    "up": 19,
    "down": 20,
    "left": 21,
    "right": 22,
    "select": 23,
    "back": 4,
    "enter": 66,
}
HOLD_MS = 800
SWIPE_MS = 400


class Device(Protocol):
    """A call may raise `DeviceTrouble`, or `Impossible` for input that the protocol cannot give."""

    inputs: tuple[Literal["touch", "dpad"], ...]
    """Those that it takes, its usual one first."""
    notes: list[str]
    """What it cannot see or do here, for the walk's record."""

    def screen(self) -> NativeScreen: ...

    def front(self) -> Front: ...

    def screenshot(self) -> bytes | None:
        """In any format that Pillow reads."""

    def faults(self) -> list[AppFault]:
        """The app's own, since the last call."""

    def tap(self, point: Position, *, is_held: bool = False) -> None: ...

    def swipe(self, start: Position, end: Position) -> None: ...

    def press(self, key: Key) -> None: ...

    def type(self, text: str, *, replacing: int) -> None:
        """Into the field that has the focus, in place of the characters that it holds."""

    def hide_keyboard(self) -> None: ...

    def launch(self) -> None:
        """An app that is running comes to the front."""

    def stop(self) -> None: ...

    def clear_data(self, *, may_install: bool) -> bool:
        """Returns whether it could. `may_install`: by installing the app anew, if there is no other way."""

    def close(self) -> None: ...


def android_front(package: str, own: str) -> Front:
    return "app" if package == own else "home" if not package or "launcher" in package else "other"
