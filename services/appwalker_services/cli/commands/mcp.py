"""Serve MCP on stdin and stdout, for a coding agent. It starts what it needs."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from appwalker.errors import AppWalkerError
from appwalker_services.cli.out_folder import OutFolder, claim

if TYPE_CHECKING:
    from appwalker.client import Client
    from appwalker.records.job import WalkJob
    from appwalker.records.login import Login
    from appwalker.settings import Settings
    from appwalker_services.cli.app_commands import AppCommands
    from appwalker_services.gateway.mcp.toolbox import Asker, Call

_USUAL_GATEWAY = "http://127.0.0.1:8750"
_REPORTS_WITHIN_S = 8.0


def command() -> None:
    from appwalker_services.gateway.mcp.server import create_server
    from appwalker_services.gateway.mcp.toolbox import Transport

    with contextlib.closing(_OnDemand()) as services, contextlib.suppress(KeyboardInterrupt):
        create_server(Transport(services.asker_of, is_local=True)).run("stdio")


class _OnDemand:
    """A client starts its servers whether or not it uses them, so Redis and Chromium wait for a call.

    A failure to start is then that call's error, which the agent can read and mend.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._stack = contextlib.ExitStack()
        self._asker: Asker | None = None

    def asker_of(self, _: Call) -> Asker:
        with self._lock:
            self._asker = self._asker or self._start()
            return self._asker

    def close(self) -> None:
        with self._lock:
            self._stack.close()

    def _start(self) -> Asker:
        from appwalker.settings import load_settings
        from appwalker_services.cli import embedded, jobs
        from appwalker_services.gateway.mcp.toolbox import Asker
        from appwalker_services.gateway.operations import Operations
        from appwalker_services.gateway.users import LOCAL_USER

        settings = load_settings()
        jobs.check_browser(settings)
        with contextlib.ExitStack() as stack:
            client = stack.enter_context(embedded.connect(settings, verbose=bool(settings.redis_url)))
            client.resume_waiting()
            operations = Operations(client, settings)
            apps = stack.enter_context(contextlib.closing(_Apps(client)))
            operations.admission.attach_commands = apps.attach
            if not settings.redis_url:
                stack.callback(embedded.wind_up, client, _REPORTS_WITHIN_S)
            self._stack = stack.pop_all()
        url = (settings.public_url or _USUAL_GATEWAY).rstrip("/")
        return Asker(operations, LOCAL_USER, url, _Disk(client, settings), apps)


class _Apps:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._lock = threading.Lock()
        self._running: dict[str, tuple[AppCommands, contextlib.ExitStack]] = {}

    def run(self, url: str, start: str | None, reset: str | None, login: Login | None) -> None:
        from appwalker_services.cli.app_commands import AppCommands

        commands = AppCommands(url, start, reset, login)
        with self._lock, contextlib.ExitStack() as stack:
            if earlier := self._running.pop(commands.origin, None):
                earlier[1].close()
            stack.enter_context(stack.enter_context(commands).serving(self._client))
            self._running[commands.origin] = commands, stack.pop_all()

    def attach(self, job: WalkJob) -> WalkJob:
        for commands, _ in list(self._running.values()):
            job = commands.attach(job)
        return job

    def close(self) -> None:
        with self._lock:
            while self._running:
                self._running.popitem()[1][1].close()


class _Disk:
    def __init__(self, client: Client, settings: Settings) -> None:
        self._archive = client.archive
        self._walks = None if settings.s3_endpoint else settings.home / "store" / "walks"

    def path_of(self, walk_id: str, name: str) -> Path | None:
        return self._walks and self._walks / walk_id / name

    def save(self, walk_id: str, folder: Path) -> list[str]:
        with _out_dir(folder) as out:
            out.check_free_for_walk()
            return out.write_walk(self._archive, walk_id, self._archive.walk(walk_id))

    def write(self, files: Mapping[str, bytes], folder: Path) -> list[str]:
        with _out_dir(folder) as out:
            out.check_free_for_walkthrough()
            return out.write(files.items(), remove_stale=True)


@contextlib.contextmanager
def _out_dir(folder: Path) -> Iterator[OutFolder]:
    try:
        with claim(folder) as out:
            yield out
    except (AppWalkerError, OSError, ValueError) as error:
        raise AppWalkerError(f"out_dir: {error}".replace("--out", "folder")) from None
