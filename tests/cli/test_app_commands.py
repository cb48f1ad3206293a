"""`--start` and `--reset-command`."""

import json
import os
import shlex
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from appwalker.api.jobs import read_job
from appwalker.errors import AppWalkerError
from tests.support.servers import free_port

APP = """
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
import traceback

def claim():
    Path("claimed").touch()
    raise KeyError("coupon")  # the fault

class Handler(BaseHTTPRequestHandler):
    def answer(self, status, text):
        self.send_response(status)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(text.encode())

    def do_GET(self):
        self.answer(200, "<h1>Coupons</h1><form method=post><button>Add coupon</button></form>")

    def do_POST(self):
        try:
            Path("claimed").exists() or claim()
            self.answer(200, "<h1>You have a coupon</h1><a href=/>Back</a>")
        except KeyError:
            traceback.print_exc()
            self.answer(500, "<h1>Internal Server Error</h1>")

ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
"""


@pytest.fixture
def port():
    Path("app.py").write_text(APP)
    return free_port()


def run(command, target, port, *more):
    start = f"{shlex.quote(sys.executable)} app.py {port}"
    words = [
        sys.executable,
        "-m",
        "appwalker_services.cli",
        command,
        target,
        "--start",
        start,
        "--disposable",
    ]
    return subprocess.run([*words, *more], env=os.environ, capture_output=True, text=True, timeout=120)


def walk(port, reset):
    more = ["--reset-command", reset, "--experiments", "none", "--out", "out", "--json"]
    return run("walk", f"http://127.0.0.1:{port}/", port, *more)


def test_a_bug_that_shows_once_is_proven_after_resets_with_the_servers_trace(port):
    done = walk(port, "rm -f claimed")

    (finding,) = json.loads(done.stdout)["findings"]
    assert APP.splitlines()[finding["source"]["line"] - 1].endswith("# the fault")
    assert (finding["source"]["file"], finding["source"]["component"]) == ("app.py", "claim")
    assert "KeyError: 'coupon'" in finding["evidence"]["server_output"]
    assert "app.py:" in Path("out/report.html").read_text()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port))
    assert run("replay", "out/scenarios", port, "--reset-command", "rm -f claimed").returncode == 1


def test_a_reset_that_fails_ends_the_walk_with_its_words(port):
    done = walk(port, "echo no such database; exit 3")

    assert done.returncode == 2 and "status 3. It said: no such database" in done.stderr


def test_a_start_that_fails_gives_its_last_words_and_no_variable_of_ours(refusal, port, monkeypatch):
    monkeypatch.setenv("APPWALKER_TOTP_NOTE", "hidden")
    line = refusal("walk", f"127.0.0.1:{port}", "--start", 'echo "missing [$APPWALKER_TOTP_NOTE]"; exit 4')

    assert "ended with status 4. It said: missing []" in line


def test_an_app_that_runs_already_is_not_started(refusal, site):
    assert "already" in refusal("walk", site("<h1>App</h1>").url, "--start", "touch started")
    assert not Path("started").exists()


@pytest.mark.parametrize("fields", [{"commands": {"runner_id": "a", "starts": True}}, {"start": "true"}])
def test_a_job_cannot_name_a_command(fields):
    with pytest.raises(AppWalkerError, match=next(iter(fields))):
        read_job(json.dumps({"app_url": "http://localhost:3000", **fields}).encode(), "job")
