"""The actuator's wiring: which driver serves. Nothing else imports one.

A command starts its browser before it imports the rest, so only the browser's process is imported here.
"""

from typing import TYPE_CHECKING

from appwalker.settings import Settings
from appwalker_services.actuator.drivers.chromium.process import Chromium as StartedBrowser
from appwalker_services.actuator.drivers.chromium.process import find_chromium as find_browser
from appwalker_services.actuator.drivers.chromium.process import version_of

if TYPE_CHECKING:
    import threading

    from appwalker.records.login import SavedSession
    from appwalker_services.actuator.driver import Platform

__all__ = ["StartedBrowser", "capture_login", "find_browser", "launch", "version_of"]


def launch(settings: Settings, started: StartedBrowser | None = None) -> "Platform":
    """It starts in the background."""
    from appwalker_services.actuator.drivers.chromium.driver import ChromiumPlatform

    return ChromiumPlatform(settings, started)


def capture_login(settings: Settings, url: str, done: "threading.Event") -> "SavedSession":
    """Opens a window in which a person logs in."""
    from appwalker_services.actuator.drivers.chromium import manual_login

    return manual_login.capture_login(settings, url, done)
