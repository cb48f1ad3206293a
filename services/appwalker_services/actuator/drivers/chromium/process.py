"""Finds and starts a Chromium-family browser."""

import os
import shlex
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

from appwalker.errors import AppWalkerError
from appwalker.runtime import own_ports
from appwalker.runtime.children import Child
from appwalker.settings import Settings
from appwalker.storage.disk import check_temp_folder

STARTS_WITHIN_S = 30.0

_SHELLS = ("chromium-headless-shell", "chrome-headless-shell", "/usr/lib64/chromium-browser/headless_shell")
_BROWSERS = (
    "chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge",
    "microsoft-edge-stable", "brave-browser",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
)  # fmt: skip
_FLAGS = (
    "--remote-debugging-port=0", "--no-first-run", "--no-default-browser-check", "--disable-sync",
    "--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-extensions",
    "--disable-breakpad", "--disable-background-timer-throttling", "--disable-renderer-backgrounding",
    "--disable-backgrounding-occluded-windows", "--disable-ipc-flooding-protection", "--disable-hang-monitor",
    "--disable-popup-blocking", "--disable-prompt-on-repost", "--disable-smooth-scrolling", "--mute-audio",
    "--password-store=basic", "--use-mock-keychain",
    # Where memory is plenty, V8 lets a heap grow fourfold before it collects the documents that were left.
    "--js-flags=--heap-growing-percent=30",
    # Paint holding swallows the first input after a load. The others would renew the renderer at each load.
    "--disable-features=PaintHolding,BackForwardCache,RenderDocument,ProactivelySwapBrowsingInstance,"
    "Translate,HttpsUpgrades,Prerender2,SpareRendererForSitePerProcess",
)  # fmt: skip
_HEADLESS_FLAGS = (
    "--headless", "--hide-scrollbars", "--disable-gpu",
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
)  # fmt: skip
_SMALLEST_SHM_BYTES = 256 * 1024 * 1024
_failed: set[Path] = set()


def find_chromium(settings: Settings) -> Path:
    """The headless shell where there is one, since it opens tabs three times as fast."""
    return _candidates(settings)[0]


def _candidates(settings: Settings) -> list[Path]:
    """Those that have failed to start in this process come last."""
    if settings.chromium:
        if path := shutil.which(str(Path(settings.chromium).expanduser())):
            return [Path(path)]
        raise AppWalkerError(f"No browser at {settings.chromium} (APPWALKER_CHROMIUM).")
    found = filter(None, map(shutil.which, _BROWSERS if settings.headed else _SHELLS + _BROWSERS))
    if programs := sorted(dict.fromkeys(map(Path, found)), key=_failed.__contains__):
        return programs
    raise AppWalkerError(
        "No Chromium, Chrome or Edge browser was found. Install one, or name it in APPWALKER_CHROMIUM."
    )


def version_of(program: Path) -> str:
    try:
        said = subprocess.run([program, "--version"], capture_output=True, timeout=8, check=False)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise AppWalkerError(f"The browser {program} does not run: {error}") from None
    lines = said.stdout.decode(errors="replace").strip().splitlines()
    if said.returncode or not lines:
        raise AppWalkerError(f"The browser {program} does not run.")
    return lines[-1].strip()


class Chromium:
    """A browser process with a profile of its own. It starts in the background."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._is_stopped = False
        first, *self._others = _candidates(settings)
        self._start(first)

    def _start(self, program: Path) -> None:
        self._program, settings = program, self._settings
        try:
            extra = shlex.split(settings.chromium_args)
        except ValueError as error:
            raise AppWalkerError(f"APPWALKER_CHROMIUM_ARGS: {error}") from None
        check_temp_folder()
        self._folder = Path(tempfile.mkdtemp(prefix="appwalker-chromium-"))
        flags = [*_FLAGS, f"--user-data-dir={self._folder}", *(() if settings.headed else _HEADLESS_FLAGS)]
        if "shell" not in self._program.name:
            flags.append("--no-startup-window")
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        if Path("/dev/shm").is_dir() and shutil.disk_usage("/dev/shm").total < _SMALLEST_SHM_BYTES:
            flags.append("--disable-dev-shm-usage")
        self._port = 0
        self._log = self._folder / "stderr.log"
        self._child = Child([str(self._program), *flags, *extra], log=self._log, scratch=self._folder)

    def socket_url(self) -> str:
        """A browser that does not start gives way to the next that is installed."""
        complaints = []
        while not (url := self._await_port()):
            check_temp_folder()
            complaints.append(f"The browser {self._program} did not start: {self._complaint()}")
            if not self._others or self._is_stopped:
                raise AppWalkerError(" ".join(complaints[:3]))
            _failed.add(self._program)
            self._child.stop()
            self._start(self._others.pop(0))
        return url

    def _await_port(self) -> str | None:
        deadline = time.monotonic() + STARTS_WITHIN_S
        port_file = self._folder / "DevToolsActivePort"
        while self._child.running and time.monotonic() < deadline:
            if port_file.exists() and len(lines := port_file.read_text().split()) == 2:
                self._port = int(lines[0])
                own_ports.claim(self._port)
                return f"ws://127.0.0.1:{lines[0]}{lines[1]}"
            time.sleep(0.005)
        return None

    def stop(self) -> None:
        self._is_stopped = True
        self._child.stop()
        own_ports.release(self._port)

    def _complaint(self) -> str:
        said = self._log.read_text(errors="replace").strip() if self._log.exists() else ""
        if "sandbox" in said.lower():
            return "it has no usable sandbox here. APPWALKER_CHROMIUM_ARGS=--no-sandbox runs it without one."
        if "DISPLAY" in said:
            return "a window needs a display."
        return said.splitlines()[-1][:200] if said else "it said nothing."


def remote_socket_url(cdp_url: str) -> str:
    """The debugging port refuses a Host header that is a name, so a plain address is resolved first."""
    import httpx

    try:
        parts = urlsplit(cdp_url if "://" in cdp_url else f"http://{cdp_url}")
        if parts.scheme in ("http", "ws"):
            host = socket.gethostbyname(parts.hostname or "")
            parts = parts._replace(netloc=f"{host}:{parts.port or 80}")
        if parts.scheme.startswith("ws"):
            return parts.geturl()
        reply = httpx.get(parts._replace(path="/json/version").geturl(), timeout=5, trust_env=False)
        path = urlsplit(reply.json()["webSocketDebuggerUrl"]).path
    except (httpx.HTTPError, OSError, ValueError, KeyError, TypeError) as error:
        raise AppWalkerError(f"No browser answers at --cdp-url ({type(error).__name__}).") from None
    return parts._replace(scheme=parts.scheme.replace("http", "ws"), path=path).geturl()
