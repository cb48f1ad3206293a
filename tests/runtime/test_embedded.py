import contextlib
import json
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from appwalker.errors import AppWalkerError
from appwalker.settings import Settings
from appwalker.storage.archive import Archive
from appwalker_services.cli.embedded import embedded, running
from tests.support.servers import lives, until
from tests.support.toy_services import Actuator, Emitter, Frontier, job

ENDLESS_WALK = """
import sys
from appwalker.settings import Settings
from appwalker_services.cli.embedded import embedded
from tests.support.toy_services import Actuator, Emitter, Frontier, job

services = [Frontier(), Emitter(), Actuator(lambda _, work: work.cancelled.wait(120))]
with embedded(Settings(home=sys.argv[1]), services) as client:
    walk_id = client.submit(job())
    print(walk_id, flush=True)
    print(client.wait(walk_id).status)
"""


class Terminal(contextlib.AbstractContextManager):
    """Another process, whose embedded walk runs until it is stopped."""

    def __init__(self, home):
        argv = [sys.executable, "-c", ENDLESS_WALK, str(home)]
        self.process = subprocess.Popen(
            argv, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE, text=True
        )
        self.walk_id = self.process.stdout.readline().strip()
        self._children = psutil.Process(self.process.pid).children(recursive=True)
        summary = json.loads((home / "store" / "summaries" / f"{self.walk_id}.json").read_text())
        self._scratch = Path(summary["redis_socket"]).parent
        assert self._children

    def left_nothing(self):
        return not self._scratch.exists() and not any(map(lives, self._children))

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()


def test_two_walks_at_once_do_not_collide_and_another_terminal_stops_one(tmp_path):
    settings = Settings(home=tmp_path)
    with Terminal(tmp_path) as one, Terminal(tmp_path) as other:
        clients = {client.ledger.running_walks().pop(): client for client in running(settings)}
        assert clients.keys() == {one.walk_id, other.walk_id}
        clients[one.walk_id].stop(one.walk_id)
        assert (one.process.stdout.read(), one.process.wait()) == ("stopped\n", 0)
        until(one.left_nothing)
        statuses = {walk.walk_id: walk.status for walk in Archive.of(settings).walks()}
        assert statuses == {one.walk_id: "stopped", other.walk_id: "running"}


def test_kill_9_leaves_nothing_and_the_walk_shows_as_an_error(tmp_path):
    with Terminal(tmp_path) as terminal:
        terminal.process.kill()
        until(terminal.left_nothing)
    assert Archive.of(Settings(home=tmp_path)).walk(terminal.walk_id).status == "error"
    assert list(running(Settings(home=tmp_path))) == []


def test_the_packaged_redis_serves_where_none_is_installed(tmp_path, monkeypatch):
    monkeypatch.setattr("shutil.which", lambda name: None)
    with embedded(Settings(home=tmp_path), [Frontier(), Actuator(), Emitter()]) as client:
        assert "valkey_version" in client.ledger.redis.info("server")
        walk = client.walk(job())
    assert walk.totals.states == 3


def test_a_home_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    with (
        pytest.raises(AppWalkerError, match="APPWALKER_HOME"),
        embedded(Settings(home=tmp_path / "file"), []),
    ):
        pass
