"""`serve` and `token`, as a user runs them."""

import contextlib
import json
import os
import re
import socket
import subprocess
import sys
import threading

import httpx
import pytest

from appwalker.settings import load_settings
from appwalker.storage.archive import Archive
from appwalker_services.cli.main import run
from tests.support.servers import until


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("APPWALKER_HOME", str(tmp_path / "home"))


@contextlib.contextmanager
def served(log, **variables):
    command = [sys.executable, "-m", "appwalker_services.cli", "serve", "--port", "0"]
    with log.open("w") as stderr:
        process = subprocess.Popen(
            command, stderr=stderr, env=os.environ | {"APPWALKER_BROWSERS": "1"} | variables
        )
    try:
        until(lambda: "API docs" in log.read_text() or process.poll() is not None, 240)
        yield log.read_text()
    finally:
        process.terminate()
        status = process.wait(60)
    assert status == 0, log.read_text()


@pytest.mark.slow
def test_only_the_first_serve_prints_a_way_in(tmp_path):
    for is_first in (True, False):
        with served(tmp_path / "log") as said, httpx.Client(trust_env=False, timeout=60) as http:
            walks = re.search(r"http://\S+", said)[0] + "/api/tests/app-walks"
            assert ("Bearer" in said) == is_first
            if is_first:
                headers = dict(re.findall(r"^  (\S+): (.+)$", said, re.MULTILINE))
                http.get(re.search(r"http://\S+code=\S+", said)[0])
                assert http.get(walks).is_success
            assert http.get(walks, headers=headers).is_success


@pytest.mark.slow
def test_stopping_serve_in_mid_walk_keeps_what_was_found(tmp_path, site):
    never = threading.Event()
    home = "<h1>Shop</h1><script>basket.total</script><a href='/more'>More</a>"
    app = site({"/": home, "/more": lambda _: never.wait(120) and ""})
    with served(tmp_path / "log", APPWALKER_BROWSERS="2") as said:
        headers = dict(re.findall(r"^  (\S+): (.+)$", said, re.MULTILINE))
        walks = re.search(r"http://\S+", said)[0] + "/api/tests/app-walks"
        with httpx.Client(trust_env=False, timeout=60, headers=headers) as http:
            walk_id = http.post(walks, json={"app_url": app.url}).json()["walk_id"]
            until(lambda: http.get(f"{walks}/{walk_id}").json()["findings"], 60)
    never.set()

    archive = Archive.of(load_settings())
    walk = archive.walk(walk_id)
    assert (walk.status, len(walk.states), len(walk.findings)) == ("stopped", 1, 1)
    assert b"basket is not defined" in archive.files(walk_id).get("report.html")


def test_tokens_are_created_listed_and_revoked(capsys):
    assert run(["token", "create", "ada", "--admin"]) == 0
    [token] = capsys.readouterr().out.splitlines()
    run(["token", "list", "--json"])
    listed = capsys.readouterr().out

    assert token not in listed and [(one["user"], one["admin"]) for one in json.loads(listed)] == [
        ("ada", True)
    ]
    assert [run(["token", "revoke", token]) for _ in range(2)] == [0, 2]
    assert run(["token", "create", "two words"]) == 2


def test_a_port_in_use_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert run(["serve", "--port", str(taken.getsockname()[1])]) == 2
    assert "in use" in capsys.readouterr().err
