"""`doctor`: tries each thing that a walk needs."""

import os
import platform
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path

from appwalker.errors import AppWalkerError
from appwalker.settings import Settings, load_settings
from appwalker_services.cli.terminal import counted, print_json, say


@dataclass(frozen=True)
class Checkup:
    name: str
    ok: bool
    detail: str


def doctor(*, as_json: bool) -> int:
    results = [_result(name, probe) for name, probe in _probes(load_settings())]
    missing = [result.name for result in results if not result.ok]
    if as_json:
        print_json({"ready": not missing, "checks": [asdict(result) for result in results]})
    else:
        for result in results:
            mark = ("ok       ", "green") if result.ok else ("missing  ", "bold red")
            say(mark, (f"{result.name:<12}", "bold"), result.detail)
        say(f"Not ready to walk: see {', '.join(missing)} above." if missing else "Ready to walk.")
    return 2 if missing else 0


def _probes(settings: Settings) -> Iterator[tuple[str, Callable[[], str]]]:
    yield "App Walker", lambda: f"{version('appwalker')}, on Python {platform.python_version()}"
    if settings.redis_url:
        yield "Fleet", lambda: _fleet(settings)
    else:
        yield "Browser", lambda: _browser(settings)
        yield "Redis", _redis
        yield "Records", lambda: _records(settings)
    yield "Model", lambda: _model(settings)
    yield "Config", _config


def _result(name: str, probe: Callable[[], str]) -> Checkup:
    try:
        return Checkup(name, True, probe())
    except (AppWalkerError, OSError) as error:
        return Checkup(name, False, str(error))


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


def _redis() -> str:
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


def _config() -> str:
    from appwalker_services.cli.config_file import DEFAULT_PATH, read_config
    from appwalker_services.cli.layers import resolve
    from appwalker_services.cli.options import OPTIONS, variable_of

    named = os.environ.get(variable_of("config"))
    path = Path(named) if named else None
    resolve(dict.fromkeys(OPTIONS), os.environ, read_config(path))
    if path or DEFAULT_PATH.exists():
        return f"{path or DEFAULT_PATH} is valid"
    return f"no {DEFAULT_PATH} here, and none is needed; `appwalker init` writes one"
