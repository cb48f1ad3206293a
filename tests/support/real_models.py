"""Small real models on loopback, for the acceptance tests. Each is installed once under `.tools/models`."""

import contextlib
import subprocess
from pathlib import Path

import httpx

from tests.support.servers import free_port, until

SCRIPT = Path(__file__).parents[2] / "scripts" / "small-model.sh"
STARTS_WITHIN_S = 900


@contextlib.contextmanager
def real_model(kind):
    """Serves the `text` or the `vision` model, and gives arguments for `Settings`."""
    port = free_port()
    url = f"http://127.0.0.1:{port}/v1"

    def name():
        assert server.poll() is None, f"{SCRIPT.name} {kind} {port} did not start"
        with contextlib.suppress(httpx.HTTPError, KeyError):
            return httpx.get(f"{url}/models", trust_env=False, verify=False).json()["data"][0]["id"]

    # llama.cpp's threads wait for each other, so more than one is slower while browsers want the cores too.
    command = ["sh", SCRIPT, kind, str(port), "--threads", "1", "--log-disable"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            yield {"model": until(name, STARTS_WITHIN_S), "model_base_url": url, "model_timeout_s": 240}
        finally:
            server.kill()
