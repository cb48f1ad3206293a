"""The actuator's wiring: which driver serves. Nothing else imports one.

A command starts its browser before it imports the rest, so only the browser's process is imported here.
"""

import contextlib
from typing import TYPE_CHECKING

from appwalker.errors import AppWalkerError
from appwalker.settings import Settings
from appwalker_services.actuator.drivers.chromium.process import Chromium as StartedBrowser
from appwalker_services.actuator.drivers.chromium.process import find_chromium as find_browser
from appwalker_services.actuator.drivers.chromium.process import version_of
from appwalker_services.actuator.drivers.firefox.process import find_firefox

if TYPE_CHECKING:
    import threading

    from appwalker.records.job import WalkJob
    from appwalker.records.login import SavedSession
    from appwalker_services.actuator.driver import Platform

__all__ = ["StartedBrowser", "capture_login", "find_browser", "find_firefox", "launch", "version_of"]

CHROMIUM = "chromium"


def launch(settings: Settings, started: StartedBrowser | None = None) -> "Platform":
    """It starts in the background."""
    from appwalker_services.actuator.drivers.chromium.driver import ChromiumPlatform

    return ChromiumPlatform(settings, started)


def name_for(job: "WalkJob", settings: Settings) -> str:
    """Jobs with one name share a platform. Only in a fleet is each sure to name its device."""
    from appwalker.web.urls import is_device_url

    if not is_device_url(job.app_url):
        return job.config.browser
    return job.app_url.partition(":")[0] + f":{job.config.device}" * bool(settings.redis_url)


def slots_of(name: str, settings: Settings) -> int:
    """Of any platform but Chromium. A slot has its own Firefox, where only one window has the focus."""
    return settings.browsers if name == "firefox" else 1


def launch_other(name: str, settings: Settings) -> "Platform":
    if name == "firefox":
        from appwalker_services.actuator.drivers.firefox.driver import FirefoxPlatform

        return FirefoxPlatform(settings)
    from appwalker_services.actuator.drivers.devices import DevicePlatform

    return DevicePlatform(settings)


def drives(settings: Settings) -> list[str]:
    """What a tester registers."""
    browsers = [CHROMIUM] * (settings.browser == CHROMIUM)
    with contextlib.suppress(AppWalkerError):
        browsers += ["firefox"] * bool(settings.browser != "none" and find_firefox(settings))
    return [*browsers, *settings.device_names]


def reachable_devices(settings: Settings) -> list[str]:
    from appwalker_services.actuator.drivers.devices import reachable

    return list(reachable(settings))


def capture_login(settings: Settings, url: str, done: "threading.Event") -> "SavedSession":
    """Opens a window in which a person logs in."""
    from appwalker_services.actuator.drivers.chromium import manual_login

    return manual_login.capture_login(settings, url, done)
