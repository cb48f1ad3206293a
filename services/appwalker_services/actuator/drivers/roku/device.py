"""One channel on one Roku."""

import re
import time
from typing import Any
from urllib.parse import quote, urlsplit

import httpx

from appwalker.records.evidence import AppFault
from appwalker.settings import Settings
from appwalker_services.actuator.driver import DeviceTrouble, Impossible, PageUnreadable
from appwalker_services.actuator.drivers.native.device import Device, Front, Key, Position
from appwalker_services.actuator.drivers.native.views import NativeScreen, parsed
from appwalker_services.actuator.drivers.roku.console import DebugConsole
from appwalker_services.actuator.drivers.roku.tree import roku_screen

ECP_PORT = 8060
MAX_TYPED_CHARS = 300

_TREE_TRIES = 4
_EXITS_WITHIN_S = 5.0
_NO_CONSOLE = (
    "The Roku's debug console took no connection, so crashes have no log. Close any other client of it."
)
_NO_PICTURES = "Screenshots of a Roku need its developer password in APPWALKER_ROKU_PASSWORD."


class RokuDevice(Device):
    inputs = ("dpad",)

    def __init__(self, app_url: str, settings: Settings) -> None:
        parts = urlsplit(app_url)
        self._host, self._channel, self._file = parts.hostname or "", parts.path.strip("/"), settings.install
        self._ecp = ecp_client(parts.netloc)
        password = settings.roku_password
        self._installer = (
            None
            if password is None
            else httpx.Client(
                base_url=self._ecp.base_url.copy_with(port=settings.roku_installer_port),
                auth=httpx.DigestAuth("rokudev", password.get_secret_value()),
                timeout=120,
                trust_env=False,
            )
        )
        self.notes = [] if password else [_NO_PICTURES]
        self._console: DebugConsole | None = None
        if self._file:
            self._install()
        if not any(one.get("id") == self._channel for one in parsed(self._ask("GET", "query/apps"))):
            raise DeviceTrouble(
                f"The Roku has no channel {self._channel}. Sideload it, or give --install FILE."
            )
        try:
            self._console = DebugConsole(self._host, settings.roku_console_port)
        except OSError:
            self.notes.append(_NO_CONSOLE)

    def screen(self) -> NativeScreen:
        """There is no tree while a channel starts, nor of any other channel."""
        for attempt in range(_TREE_TRIES):
            try:
                return roku_screen(self._ask("GET", "query/app-ui"))
            except PageUnreadable:
                if self.front() != "app":
                    break
                time.sleep(0.05 * 3**attempt)
        else:
            raise PageUnreadable("the Roku gives no tree: only a sideloaded channel has one")
        return roku_screen("<app-ui><topscreen><screen/></topscreen></app-ui>")

    def front(self) -> Front:
        app = parsed(self._ask("GET", "query/active-app")).find("app")
        if app is None or not app.get("id") or app.get("type") == "home":
            return "home"
        return "app" if app.get("id") == self._channel else "other"

    def screenshot(self) -> bytes | None:
        if not self._installer:
            return None
        path = re.search(r"pkgs/dev\.(?:jpg|png)", self._submit("plugin_inspect", "Screenshot").text)
        return self._to_installer("GET", path[0]).content if path else None

    def faults(self) -> list[AppFault]:
        return self._console.faults() if self._console else []

    def tap(self, point: Position, *, is_held: bool = False) -> None:
        raise Impossible("a Roku has no touch screen")

    def swipe(self, start: Position, end: Position) -> None:
        raise Impossible("a Roku has no touch screen")

    def press(self, key: Key) -> None:
        self._ask("POST", f"keypress/{key.title()}")

    def type(self, text: str, *, replacing: int) -> None:
        if not text.isprintable() or len(text) > MAX_TYPED_CHARS:
            raise Impossible(f"a Roku is typed one line, of up to {MAX_TYPED_CHARS} characters")
        for key in ["Backspace"] * replacing + [f"Lit_{quote(one, safe='')}" for one in text]:
            self._ask("POST", f"keypress/{key}")

    def hide_keyboard(self) -> None:
        return

    def launch(self) -> None:
        self._ask("POST", f"launch/{self._channel}")

    def stop(self) -> None:
        """A first call may only suspend a channel that can resume."""
        deadline = time.monotonic() + _EXITS_WITHIN_S
        for _ in range(2):
            self._ask("POST", f"exit-app/{self._channel}")
        while self.front() == "app" and time.monotonic() < deadline:
            time.sleep(0.1)

    def clear_data(self, *, may_install: bool) -> bool:
        if may_install and self._file:
            self._install()
            self.stop()
        return may_install and self._file is not None

    def close(self) -> None:
        for part in (self._console, self._installer, self._ecp):
            if part:
                part.close()

    def _install(self) -> None:
        """Deleting the sideloaded channel deletes what it has stored."""
        assert self._file
        if not self._installer:
            raise DeviceTrouble("--install needs the Roku's developer password in APPWALKER_ROKU_PASSWORD.")
        self._submit("plugin_install", "Delete")
        said = self._submit("plugin_install", "Install", self._file.read_bytes()).text
        if "Install Success" not in said:
            failure = re.search(r"Install Failure[^<'\"]{0,200}", said)
            raise DeviceTrouble(
                f"{self._file.name} could not be installed: {failure[0] if failure else 'it failed'}"
            )

    def _submit(self, page: str, button: str, archive: bytes = b"") -> httpx.Response:
        return self._to_installer(
            "POST", page, data={"mysubmit": button}, files={"archive": ("channel.zip", archive)}
        )

    def _to_installer(self, method: str, path: str, **form: Any) -> httpx.Response:
        assert self._installer
        try:
            answer = self._installer.request(method, path, **form)
        except httpx.HTTPError:
            raise DeviceTrouble(
                f"The installer of the Roku at {self._host} does not answer. Turn on its developer mode."
            ) from None
        if answer.status_code == httpx.codes.UNAUTHORIZED:
            raise DeviceTrouble("The Roku refuses the developer password in APPWALKER_ROKU_PASSWORD.")
        return answer

    def _ask(self, method: str, path: str) -> str:
        return ask(self._ecp, method, path)


def ecp_client(address: str) -> httpx.Client:
    url = httpx.URL(f"http://{address}")
    return httpx.Client(base_url=url.copy_with(port=url.port or ECP_PORT), timeout=15, trust_env=False)


def ask(ecp: httpx.Client, method: str, path: str) -> str:
    try:
        answer = ecp.request(method, path)
    except httpx.HTTPError:
        raise DeviceTrouble(
            f"No Roku answers at {ecp.base_url.netloc.decode()}. Check that it is on, and on this network."
        ) from None
    if answer.status_code == httpx.codes.FORBIDDEN:
        raise DeviceTrouble(
            "The Roku is in limited mode. Under Settings, System, Advanced system settings, "
            'set "Control by mobile apps" to Permissive.'
        )
    return answer.text
