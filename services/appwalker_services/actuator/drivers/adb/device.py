"""One app on one Android device, driven by shell commands."""

import re
import shlex
import time
from pathlib import Path
from typing import Literal

from appwalker.records.evidence import AppFault
from appwalker_services.actuator.driver import DeviceTrouble, Impossible, PageUnreadable
from appwalker_services.actuator.drivers.adb.server import AdbServer
from appwalker_services.actuator.drivers.native.android_log import faults_in
from appwalker_services.actuator.drivers.native.device import (
    ANDROID_KEYS,
    HOLD_MS,
    SWIPE_MS,
    Device,
    Front,
    Key,
    Position,
    android_front,
)
from appwalker_services.actuator.drivers.native.uiautomator import android_screen
from appwalker_services.actuator.drivers.native.views import NativeScreen

MAX_TYPED_CHARS = 2000

_DUMP = "/data/local/tmp/appwalker-screen.xml"
_DUMP_TRIES = 4
_DUMP_PAUSE_S = 0.05
_TO_END, _BACKSPACE = 123, 67
_CATEGORIES = ("android.intent.category.LAUNCHER", "android.intent.category.LEANBACK_LAUNCHER")
_IN_FRONT = re.compile(r"ResumedActivity[=:] ?ActivityRecord\{\S+ u\d+ ([\w.]+)/([\w.$]+)")
_LOCKED = re.compile(r"(?:mDreamingLockscreen|isKeyguardShowing)=true")
_REMEDIES = {
    "unauthorized": "Accept the question about USB debugging on its screen.",
    "offline": "Connect it again.",
}


def chosen_serial(server: AdbServer, wanted: str | None) -> str:
    devices = server.devices()
    listed = ", ".join(sorted(devices))
    if not devices:
        raise DeviceTrouble(
            "The adb server has no device. Connect one with USB debugging on, or start an emulator."
        )
    if wanted is None and len(devices) > 1:
        raise DeviceTrouble(f"The adb server has {len(devices)} devices. Name one with --device: {listed}.")
    if (serial := wanted or listed) not in devices:
        raise DeviceTrouble(f"The adb server has no device {serial}. Give --device one of: {listed}.")
    if (state := devices[serial]) != "device":
        raise DeviceTrouble(
            f"The device {serial} is {state[:60]}. {_REMEDIES.get(state, 'See `adb devices`.')}"
        )
    return serial


class AdbDevice(Device):
    def __init__(self, server: AdbServer, serial: str | None, package: str, apk: Path | None) -> None:
        self._server = server
        self._serial = chosen_serial(server, serial)
        self._package = package
        self._activity = ""
        if _LOCKED.search(self._run("dumpsys", "window")):
            raise DeviceTrouble(f"The device {self._serial} is locked. Unlock it, and set it to stay awake.")
        if apk and "Success" not in (said := server.install(self._serial, apk)):
            raise DeviceTrouble(f"{apk.name} could not be installed: {said[:200]}")
        self._start = self._start_command()
        is_tv = "android.software.leanback" in self._run("pm", "list", "features")
        self.inputs: tuple[Literal["touch", "dpad"], ...] = ("dpad", "touch") if is_tv else ("touch", "dpad")
        self.notes = []
        self._logged_until = f"{int(self._run('date', '+%s'))}.000"
        self._logged: set[str] = set()

    def screen(self) -> NativeScreen:
        """A dump that fails may exit with 0 and leave the last one's file, so that is deleted first."""
        for attempt in range(_DUMP_TRIES):
            output, _ = self._server.shell(
                self._serial, f"rm -f {_DUMP}; uiautomator dump {_DUMP}; cat {_DUMP}"
            )
            said, start, xml = output.decode(errors="replace").partition("<?xml")
            if start:
                screen = android_screen(start + xml)
                screen.name = self._activity
                return screen
            time.sleep(_DUMP_PAUSE_S * 3**attempt)
        raise PageUnreadable(f"uiautomator said {said.strip().splitlines()[:1]}")

    def front(self) -> Front:
        found = _IN_FRONT.search(self._run("dumpsys", "activity", "activities"))
        if found is None and _LOCKED.search(self._run("dumpsys", "window")):
            raise DeviceTrouble(f"The device {self._serial} has locked itself. Set it to stay awake.")
        self._activity = found[2].rpartition(".")[2] if found else ""
        return android_front(found[1] if found else "", self._package)

    def screenshot(self) -> bytes | None:
        output, status = self._server.shell(self._serial, "screencap -p")
        return None if status else output[max(output.find(b"\x89PNG"), 0) :]

    def faults(self) -> list[AppFault]:
        """The log is the user's, so it is read from a moment on, and never cleared."""
        log = self._run(
            "logcat", "-d", "-v", "epoch", "-b", "crash", "-b", "system", "-T", self._logged_until
        )
        lines = [line.strip() for line in log.splitlines() if re.match(r"\s*\d+\.\d+ ", line)]
        new, self._logged = [line for line in lines if line not in self._logged], set(lines)
        self._logged_until = lines[-1].split()[0] if lines else self._logged_until
        return faults_in(new, self._package)

    def tap(self, point: Position, *, is_held: bool = False) -> None:
        x, y = map(round, point)
        self._run("input", *(("swipe", x, y, x, y, HOLD_MS) if is_held else ("tap", x, y)))

    def swipe(self, start: Position, end: Position) -> None:
        self._run("input", "swipe", *map(round, (*start, *end)), SWIPE_MS)

    def press(self, key: Key) -> None:
        self._run("input", "keyevent", ANDROID_KEYS[key])

    def type(self, text: str, *, replacing: int) -> None:
        if not (text.isascii() and text.isprintable() and len(text) <= MAX_TYPED_CHARS):
            raise Impossible(f"adb types only one line of ASCII, of up to {MAX_TYPED_CHARS} characters")
        if replacing:
            self._run("input", "keyevent", _TO_END, *[_BACKSPACE] * min(replacing, MAX_TYPED_CHARS))
        # `input` reads %s as a space, so a text that holds those two characters is cut between them.
        for part in filter(None, re.split(r"(?<=%)(?=s)", text)):
            self._run("input", "text", part.replace(" ", "%s"))

    def hide_keyboard(self) -> None:
        if "mInputShown=true" in self._run("dumpsys", "input_method"):
            self.press("back")

    def launch(self) -> None:
        self._run(*self._start)

    def stop(self) -> None:
        self._run("am", "force-stop", self._package)

    def clear_data(self, *, may_install: bool) -> bool:
        return "Success" in self._run("pm", "clear", self._package)

    def close(self) -> None:
        self._run("rm", "-f", _DUMP)

    def _start_command(self) -> list[str]:
        if "package:" not in self._run("pm", "path", self._package):
            raise DeviceTrouble(
                f"{self._package} is not installed on {self._serial}. Install it, or give --install FILE."
            )
        for category in _CATEGORIES:
            said = self._run("cmd", "package", "resolve-activity", "--brief", "-c", category, self._package)
            if component := next((one for one in said.split() if one.startswith(f"{self._package}/")), None):
                return [
                    "am",
                    "start",
                    "-W",
                    "-a",
                    "android.intent.action.MAIN",
                    "-c",
                    category,
                    "-n",
                    component,
                ]
        raise DeviceTrouble(f"{self._package} has no activity that a launcher could start.")

    def _run(self, *words: object) -> str:
        """Each word reaches the device's shell as one word, whatever it holds."""
        output, _ = self._server.shell(self._serial, shlex.join(map(str, words)))
        return output.decode(errors="replace")
