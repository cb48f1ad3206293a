"""Refuses the options that a web app, or an app on a device, cannot keep to."""

import os

from appwalker.errors import AppWalkerError
from appwalker.web.urls import is_device_url
from appwalker_services.cli.options import Options, flag_of

_ONLY_FOR_DEVICES = ("device", "input", "install", "clear_data", "capability")
_ONLY_FOR_THE_WEB = (
    "start_url", "sitemap", "allow_origin", "exclude", "allow_request", "accessibility", "clean_up",
    "session", "header", "basic_auth", "login_url", "start", "viewport", "locale", "headed",
)  # fmt: skip


def check_platform(app_url: str, options: Options) -> None:
    is_on_device = is_device_url(app_url)
    for name in _ONLY_FOR_THE_WEB if is_on_device else _ONLY_FOR_DEVICES:
        if getattr(options, name):
            kind = "a web app, and a device walk cannot keep to it" if is_on_device else "an app on a device"
            raise AppWalkerError(f"{flag_of(name)} is for {kind}")
    if is_on_device and options.browser == "firefox":
        raise AppWalkerError("--browser is for a web app, and a device walk cannot keep to it")
    if not is_on_device and options.appium_url and "APPWALKER_APPIUM_URL" not in os.environ:
        raise AppWalkerError("--appium-url is for an app on a device")
    if is_on_device and (options.read_only or not options.allow_writes):
        lack = "it cannot be --read-only" if options.read_only else "it needs --allow-writes"
        raise AppWalkerError(
            f"nothing can block a device's requests, so anything done there may write, and {lack}"
        )
