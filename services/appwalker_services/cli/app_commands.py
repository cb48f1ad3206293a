"""Runs the user's own commands: the one that starts the app, and the one that puts its data back."""

import contextlib
import io
import os
import re
import socket
import tempfile
import threading
import time
import uuid
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Self

from appwalker.errors import AppWalkerError
from appwalker.records.address_rule import endpoint_of
from appwalker.records.job import Commands, WalkJob
from appwalker.records.login import Login
from appwalker.runtime.app_process import (
    OUTPUT,
    POLL_S,
    RESET_ASKED,
    RESET_DONE,
    RESET_WITHIN_S,
    ServerOutput,
)
from appwalker.runtime.children import Child
from appwalker.secrets.redaction import Redactor
from appwalker.storage.connection import REDIS_AWAY
from appwalker.text.formatting import one_line, printable
from appwalker.web.urls import origin_of

if TYPE_CHECKING:
    from appwalker.client import Client

STARTS_WITHIN_S = 120.0
_ENDS_WITHIN_S = 5.0
_KEPT_LINES = 300
_LINE_CHARS = 300
_QUOTED_LINES = 5
_COLOURS = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")


class AppCommands:
    """The app runs from `__enter__` to `__exit__`. With neither command it does nothing."""

    def __init__(self, url: str, start: str | None, reset: str | None, login: Login | None = None) -> None:
        self.origin = origin_of(url)
        self._start, self._reset = start, reset
        self._redactor = Redactor(login)
        self._id = uuid.uuid4().hex
        self._stack = contextlib.ExitStack()
        self._app: _Running | None = None

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as stack:
            if self._start:
                if _listens(self.origin):
                    raise AppWalkerError(
                        f"--start: something answers at {self.origin} already. Stop it first"
                    )
                self._app = stack.enter_context(_running(self._start, self._redactor))
                self._await_app(self._app)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def attach(self, job: WalkJob) -> WalkJob:
        """A reset would pull the data from under any other browser, so such a walk has only one."""
        if not (self._start or self._reset) or origin_of(job.app_url) != self.origin:
            return job
        commands = Commands(runner_id=self._id, starts=bool(self._start), resets=bool(self._reset))
        config = job.config.model_copy(update={"workers": 1} if self._reset else {})
        return job.model_copy(update={"commands": commands, "config": config})

    @contextlib.contextmanager
    def serving(self, client: "Client") -> Iterator[None]:
        """Answers the testers of each job that was attached."""
        ended = threading.Event()
        thread = threading.Thread(target=self._serve, args=(client, ended), name="app-commands", daemon=True)
        if self._start or self._reset:
            thread.start()
        try:
            yield
        finally:
            ended.set()

    def _await_app(self, app: "_Running") -> None:
        """A command that leaves the app in the background may end, if it ends well."""
        deadline = time.monotonic() + STARTS_WITHIN_S
        while not _listens(self.origin):
            if status := app.child.status:
                raise AppWalkerError(f"--start: the command ended with status {status}.{app.last_words()}")
            if time.monotonic() > deadline:
                waited = f"nothing answers at {self.origin} after {STARTS_WITHIN_S:g} s"
                raise AppWalkerError(f"--start: {waited}.{app.last_words()}")
            time.sleep(2 * POLL_S)

    def _serve(self, client: "Client", ended: threading.Event) -> None:
        is_own: dict[str, bool] = {}
        shown: dict[str, int] = {}
        answered: set[str] = set()
        while not ended.wait(POLL_S):
            output = self._app.output() if self._app else ServerOutput()
            with contextlib.suppress(*REDIS_AWAY):
                for walk_id in client.ledger.running_walks():
                    if walk_id not in is_own and (entry := client.ledger.entry(walk_id)):
                        is_own[walk_id] = bool(
                            entry.job.commands and entry.job.commands.runner_id == self._id
                        )
                    if not is_own.get(walk_id):
                        continue
                    if shown.get(walk_id) != output.count:
                        client.share(walk_id, OUTPUT, output.model_dump_json())
                        shown[walk_id] = output.count
                    if (token := client.shared(walk_id, RESET_ASKED)) and token not in answered:
                        client.share(walk_id, RESET_DONE, token + self._put_back(ended))
                        answered.add(token)

    def _put_back(self, ended: threading.Event) -> str:
        """What went wrong, if anything."""
        deadline = time.monotonic() + RESET_WITHIN_S
        with _running(self._reset or ":", self._redactor) as reset:
            while (status := reset.child.status) is None and not ended.wait(POLL_S / 5):
                if time.monotonic() > deadline:
                    return f"The reset command did not end within {RESET_WITHIN_S:g} s."
            return f"The reset command ended with status {status}.{reset.last_words()}" if status else ""


class _Running:
    def __init__(self, child: Child, log: io.TextIOWrapper, redactor: Redactor) -> None:
        self.child = child
        self._log = log
        self._redactor = redactor
        self._folder = f"{Path.cwd()}/"
        self._lines: deque[str] = deque(maxlen=_KEPT_LINES)
        self._count = 0
        self._rest = ""

    def output(self) -> ServerOutput:
        *lines, self._rest = (self._rest + self._log.read()).split("\n")
        self._count += len(lines)
        self._lines += map(self._shown, lines[-_KEPT_LINES:])
        return ServerOutput(count=self._count, lines=list(self._lines))

    def last_words(self) -> str:
        lines = [line for line in (*self.output().lines, self._shown(self._rest)) if line.strip()]
        return f" It said: {one_line(' | '.join(lines[-_QUOTED_LINES:]), 600)}" if lines else ""

    def _shown(self, line: str) -> str:
        """With paths from the working folder."""
        plain = self._redactor.text(_COLOURS.sub("", line[: 50 * _LINE_CHARS]))
        if self._folder != "//":
            plain = plain.replace(f"file://{self._folder}", "").replace(self._folder, "")
        return printable(plain[:_LINE_CHARS].rstrip())


@contextlib.contextmanager
def _running(command: str, redactor: Redactor) -> Iterator[_Running]:
    """It gets none of App Walker's own variables, some of which are secrets."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("APPWALKER_")}
    folder = Path(tempfile.mkdtemp(prefix="appwalker-app-"))
    path = folder / "output.log"
    child = Child(["/bin/sh", "-c", command], log=path, scratch=folder, env={"PYTHONUNBUFFERED": "1", **env})
    try:
        with path.open(encoding="utf-8", errors="replace") as log:
            yield _Running(child, log, redactor)
    finally:
        child.stop(_ENDS_WITHIN_S)


def _listens(origin: str) -> bool:
    with contextlib.suppress(OSError), socket.create_connection(endpoint_of(origin), timeout=1):
        return True
    return False
