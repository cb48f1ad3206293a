"""Third-party apps on loopback. `tests/apps/NAME PORT` installs one and serves it with fresh data."""

import contextlib
import socket
import subprocess
from pathlib import Path

from tests.support.servers import free_port, until

APPS = Path(__file__).parents[1] / "apps"
INSTALLS_WITHIN_S = 900


@contextlib.contextmanager
def real_app(name):
    port = free_port()

    def listens():
        assert server.poll() is None, f"{name} did not start"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([APPS / name, str(port)], stdout=subprocess.DEVNULL) as server:
        try:
            until(listens, INSTALLS_WITHIN_S)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()
