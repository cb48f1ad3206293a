"""Say what App Walker finds on this machine, and what is missing."""

from __future__ import annotations

import os
import platform
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from appwalker.errors import AppWalkerError
from appwalker_services.cli.layers import resolve
from appwalker_services.cli.options import OPTIONS, variable_of
from appwalker_services.cli.parameters import JsonFlag
from appwalker_services.cli.terminal import counted, print_json, say

if TYPE_CHECKING:
    from appwalker.settings import Settings


@dataclass(frozen=True)
class Checkup:
    name: str
    ok: bool
    detail: str


def command(json: JsonFlag = False) -> int:
    from appwalker.settings import load_settings

    settings, results = load_settings(), []
    local = {"Browser": _browser, "Redis": _redis, "Records": _records}
    if settings.browser != "chromium":
        del local["Browser"]
    needs = {"Fleet": _fleet} if settings.redis_url else local
    for name, probe in {
        "App Walker": _version,
        **needs,
        "Firefox": _firefox,
        "Devices": _devices,
        "Model": _model,
        "Config": _config,
    }.items():
        try:
            results.append(Checkup(name, True, probe(settings)))
        except (AppWalkerError, OSError) as error:
            results.append(Checkup(name, False, str(error)))
    missing = [result.name for result in results if not result.ok]
    if json:
        print_json({"ready": not missing, "checks": [asdict(result) for result in results]})
    else:
        for result in results:
            mark = ("ok       ", "green") if result.ok else ("missing  ", "bold red")
            say(mark, (f"{result.name:<12}", "bold"), result.detail)
        say(f"Not ready to walk: see {', '.join(missing)} above." if missing else "Ready to walk.")
    return 2 if missing else 0


def _version(settings: Settings) -> str:
    from importlib.metadata import version

    return f"{version('appwalker')}, on Python {platform.python_version()}"


def _browser(settings: Settings) -> str:
    """It is really started, since a browser that tells its version may still lack a sandbox or a library."""
    from appwalker_services.actuator.platforms import StartedBrowser, find_browser, version_of

    if settings.cdp_url:
        return "the one at APPWALKER_CDP_URL (not tried)"
    program = find_browser(settings)
    name = version_of(program)
    browser = StartedBrowser(settings)
    try:
        browser.socket_url()
    finally:
        browser.stop()
    return f"{name}, at {program}"


def _firefox(settings: Settings) -> str:
    from appwalker_services.actuator.platforms import find_firefox, version_of

    try:
        program = find_firefox(settings)
        return f"{version_of(program)}, at {program}"
    except AppWalkerError:
        if settings.firefox or settings.browser == "firefox":
            raise
        return "none, and only --browser firefox needs one"


def _devices(settings: Settings) -> str:
    from appwalker_services.actuator.platforms import reachable_devices

    none = f"none in reach, and only a device walk needs one (APPWALKER_ADB_SERVER is {settings.adb_server})"
    return ", ".join(reachable_devices(settings)) or none


def _redis(settings: Settings) -> str:
    from appwalker_services.cli.embedded import find_redis, redis_version

    program = find_redis()
    return f"{'.'.join(map(str, redis_version(program)))}, at {program}; each walk starts its own"


def _records(settings: Settings) -> str:
    from appwalker.storage.stores import open_store

    open_store(settings).check()
    return f"in the bucket {settings.s3_bucket}" if settings.s3_bucket else f"in {settings.home}"


def _fleet(settings: Settings) -> str:
    from appwalker.client import Client

    with Client.of(settings) as client:
        testers = client.roster.testers()
    return f"Redis and the store answer; {counted(len(testers), 'tester')} running"


def _model(settings: Settings) -> str:
    from appwalker.model import check_model
    from appwalker.model.endpoint import Endpoint

    if not (settings.model or settings.model_base_url):
        return "none, so walks are mechanical; APPWALKER_MODEL and APPWALKER_MODEL_BASE_URL set one up"
    if not settings.model:
        return "none, so walks are mechanical; APPWALKER_MODEL_BASE_URL is set, but APPWALKER_MODEL is not"
    if trouble := check_model(settings):
        raise AppWalkerError(trouble)
    return f"{settings.model} answers at {Endpoint.of(settings).shown}; `appwalker bench model` measures it"


def _config(settings: Settings) -> str:
    from appwalker_services.cli.config_file import DEFAULT_PATH, read_config

    named = os.environ.get(variable_of("config"))
    path = Path(named) if named else None
    resolve(dict.fromkeys(OPTIONS), os.environ, read_config(path))
    if path or DEFAULT_PATH.exists():
        return f"{path or DEFAULT_PATH} is valid"
    return f"no {DEFAULT_PATH} here, and none is needed; `appwalker init` writes one"
