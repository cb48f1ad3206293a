"""A fleet as its users meet it: started by `make fleet`'s script, and given jobs as the manual shows."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from appwalker.client import Client
from appwalker.settings import PREFIX, Settings
from tests.support.fleet import APPWALKER
from tests.support.requires import program
from tests.support.servers import find_minio, lives, until
from tests.support.sites import Reply

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
BUGGY = '<h1>Shop</h1><button onclick="basket.add()">Add</button>'


class LocalFleet:
    def __init__(self, folder, exports):
        self.folder = folder
        self.env = os.environ | exports
        self.client = Client.of(Settings(**{k.removeprefix(PREFIX).lower(): v for k, v in exports.items()}))

    def run(self, *argv, status=0):
        done = subprocess.run(
            argv, env=self.env, cwd=self.folder, capture_output=True, text=True, check=False
        )
        assert done.returncode == status, done.stderr
        return done.stdout

    def command(self, *arguments, status=0):
        return self.run(*APPWALKER, *arguments, status=status)


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    find_minio()
    folder = tmp_path_factory.mktemp("fleet")
    argv = [sys.executable, ROOT / "scripts/fleet.py", "--dir", folder]
    with subprocess.Popen(argv, stdout=subprocess.PIPE, text=True) as script:
        try:
            lines = iter(lambda: script.stdout.readline().strip(), "")
            exports = dict(shlex.split(line)[1].split("=", 1) for line in lines if line.startswith("export"))
            started = psutil.Process(script.pid).children(recursive=True)
            yield LocalFleet(folder, exports)
        finally:
            script.terminate()
    assert script.returncode == 0
    until(lambda: not any(map(lives, started)))


def example(language, containing):
    blocks = re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs/fleet.md").read_text(), re.DOTALL)
    (block,) = [block for block in blocks if containing in block]
    return block


def test_the_manuals_redis_cli_command_twice_is_one_walk(fleet, site):
    program("redis-cli")
    shop = site(BUGGY)
    command = example("sh", "redis-cli").replace("http://localhost:3000", shop.url)
    fleet.run("sh", "-ec", command * 2)
    until(lambda: not fleet.client.inbox.waiting())
    walk = fleet.client.wait("nightly-42", 200)
    assert (walk.status, walk.totals.findings_by_severity.blocker) == ("completed", 1)
    assert [one.walk_id for one in fleet.client.archive.walks("shop")] == ["nightly-42"]

    fleet.client.ledger.redis.delete(*fleet.client.ledger.redis.keys("appwalker:index:*"))
    assert fleet.command("reindex").startswith("Indexed")
    assert fleet.client.ledger.redis.hexists("appwalker:index:summaries", "nightly-42")


def test_the_manuals_python_client(fleet, site):
    code = example("python", "Client").replace("http://localhost:3000", site(BUGGY).url)
    assert "blocker" in fleet.run(sys.executable, "-c", code)


def test_a_malformed_job_is_listed_with_its_reason(fleet):
    fleet.client.ledger.redis.rpush("appwalker:jobs", b"\x1b[2J not json")
    until(fleet.client.inbox.dead_count)
    said = fleet.command("dead-letters", "--clear")
    assert "The job is not JSON" in said
    assert "\x1b" not in said
    assert fleet.client.inbox.dead_count() == 0


def test_testers_are_listed(fleet):
    until(lambda: fleet.client.roster.testers()[0].browser_version)
    (tester,) = json.loads(fleet.command("testers", "--json"))
    assert (tester["vm_name"], tester["capacity"]) == ("tester-1", 2)
    assert re.search(r"\d+\.\d+", tester["browser_version"])


def test_a_pinned_walk_uses_a_stored_login_and_the_next_walk_has_none(fleet, site):
    def home(hit):
        known = hit.headers.get("X-Token") == "hunter2-token"
        return Reply("<h1>Home</h1>", headers={"Set-Cookie": "visit=1"} if known else {})

    app = site({"/": home})
    fleet.command("profile", "save", app.url, "--app", "crm", "--header", "X-Token: hunter2-token")
    walk = json.loads(
        fleet.command("submit", app.url, "--profile", "crm", "--tester", "tester-1", "--wait", "--json")
    )
    assert (walk["status"], walk["vm_name"]) == ("completed", "tester-1")
    assert any(hit.headers.get("X-Token") for hit in app.hits)
    kept = [path for path in fleet.folder.rglob("*") if path.is_file()]
    assert [path for path in kept if path.exists() and b"hunter2-token" in path.read_bytes()] == []

    app.hits.clear()
    assert fleet.client.wait(fleet.command("submit", app.url).strip(), 200).states
    assert not any(hit.headers.get("X-Token") or hit.cookies for hit in app.hits)
