"""Finds and starts Firefox."""

import json
import os
import shutil
import tempfile
import time
from pathlib import Path

from appwalker.errors import AppWalkerError
from appwalker.runtime import own_ports
from appwalker.runtime.children import Child
from appwalker.settings import Settings
from appwalker.storage.disk import check_temp_folder

STARTS_WITHIN_S = 60.0

_PROGRAMS = ("firefox", "firefox-esr", "/Applications/Firefox.app/Contents/MacOS/firefox")
_PREFERENCES: dict[str, bool | int | str] = {
    # It calls nobody by itself.
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.region.network.url": "",
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.enabled": False,
    # Back loads the page again, and no request goes around the leash or the address guard.
    "browser.sessionhistory.max_total_viewers": 0,
    "network.http.http3.enable": False,
    "network.http.speculative-parallel-limit": 0,
    "network.proxy.allow_hijacking_localhost": True,
    "network.proxy.failover_direct": False,
    # BiDi cannot stop a script, so Firefox itself ends one that has outlasted the wait for a hang.
    "dom.always_stop_slow_scripts": True,
    "dom.max_script_run_time": 12,
    "dom.max_script_run_time.require_critical_input": False,
    # Pages behave as they do in the other browsers.
    "browser.link.open_newwindow": 3,
    "browser.link.open_newwindow.restriction": 0,
    "browser.translations.enable": False,
    "dom.navigation.navigationRateLimit.count": 0,
    "dom.security.https_first": False,
    "dom.successive_dialog_time_limit": 0,
    "general.smoothScroll": False,
    "media.volume_scale": "0.0",
    "network.protocol-handler.external-default": False,
    "network.protocol-handler.external.mailto": False,
    "ui.useOverlayScrollbars": 1,
}
_HEADLESS_PREFERENCES = {"ui.primaryPointerCapabilities": 6, "ui.allPointerCapabilities": 6}
"""A fine pointer that can hover."""


def find_firefox(settings: Settings) -> Path:
    named = [str(Path(settings.firefox).expanduser())] if settings.firefox else _PROGRAMS
    if path := next(filter(None, map(shutil.which, named)), None):
        return Path(path)
    if settings.firefox:
        raise AppWalkerError(f"No Firefox at {settings.firefox} (APPWALKER_FIREFOX).")
    raise AppWalkerError("No Firefox was found. Install it, or name it in APPWALKER_FIREFOX.")


class Firefox:
    """A process with a profile of its own. It starts in the background."""

    def __init__(self, settings: Settings) -> None:
        self._program = find_firefox(settings)
        check_temp_folder()
        self._folder = Path(tempfile.mkdtemp(prefix="appwalker-firefox-"))
        own = _PREFERENCES | ({} if settings.headed else _HEADLESS_PREFERENCES) | settings.firefox_prefs
        lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in own.items())
        (self._folder / "user.js").write_text("".join(lines))
        flags = ["--no-remote", "--profile", str(self._folder), "--remote-debugging-port", "0"]
        self._log, self._port = self._folder / "stderr.log", 0
        self._child = Child(
            [str(self._program), *flags, *(() if settings.headed else ["--headless"])],
            log=self._log,
            scratch=self._folder,
            env={**os.environ, "MOZ_CRASHREPORTER_DISABLE": "1", "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"},
        )

    def socket_url(self) -> str:
        deadline, address = time.monotonic() + STARTS_WITHIN_S, self._folder / "WebDriverBiDiServer.json"
        while self._child.running and time.monotonic() < deadline:
            if address.exists() and (text := address.read_text().strip()).endswith("}"):
                self._port = json.loads(text)["ws_port"]
                own_ports.claim(self._port)
                return f"ws://127.0.0.1:{self._port}/session"
            time.sleep(0.02)
        said = self._log.read_text(errors="replace").strip() if self._log.exists() else ""
        cause = said.splitlines()[-1][:200] if said else "it said nothing."
        raise AppWalkerError(f"The browser {self._program} did not start: {cause}")

    def stop(self) -> None:
        self._child.stop()
        own_ports.release(self._port)
