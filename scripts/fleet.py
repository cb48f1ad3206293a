"""Runs Redis, MinIO, the five services and the gateway on this machine's loopback, until Ctrl-C."""

import argparse
import contextlib
import json
import os
import secrets
import shlex
import shutil
import socket
import sys
import textwrap
import threading
import time
from collections.abc import Callable
from pathlib import Path

from appwalker.client import Client
from appwalker.errors import AppWalkerError
from appwalker.runtime.children import Child
from appwalker.runtime.metrics import SERVICES
from appwalker.settings import PREFIX, variable
from appwalker_services.cli.embedded import find_redis
from appwalker_services.cli.interrupts import interruption

TOOLS = Path(__file__).parents[1] / ".tools"
STARTS_WITHIN_S = 90


class Fleet(contextlib.ExitStack):
    def __init__(self, folder: Path, interrupted: threading.Event) -> None:
        super().__init__()
        self._logs = folder / "logs"
        self._logs.mkdir(exist_ok=True)
        self._interrupted = interrupted
        self._children: dict[str, Child] = {}

    def start(self, name: str, argv: list[str], variables: dict[str, str]) -> None:
        log = self._logs / f"{name}.log"
        log.unlink(missing_ok=True)
        self._children[name] = Child(argv, log=log, env=os.environ | variables)
        self.callback(self._children[name].stop)

    def said(self, name: str) -> str:
        return (self._logs / f"{name}.log").read_text(errors="replace").strip()

    def watch(self, until: Callable[[], bool], within_s: float = float("inf")) -> None:
        deadline = time.monotonic() + within_s
        while not until():
            for name, child in self._children.items():
                if not child.running:
                    said = self.said(name).splitlines()
                    raise AppWalkerError(f"{name} ended: {said[-1] if said else 'it said nothing'}")
            if time.monotonic() > deadline:
                raise AppWalkerError(f"The fleet did not start; see {self._logs}.")
            if self._interrupted.wait(0.2):
                raise KeyboardInterrupt


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def fleet_settings(folder: Path) -> dict[str, str]:
    """Made once, so that exported variables, stored walks and logins outlast a restart."""
    path = folder / "settings.json"
    if not path.exists():
        made = {
            "redis_url": f"redis://127.0.0.1:{free_port()}/0",
            "redis_password": secrets.token_hex(16),
            "s3_endpoint": f"http://127.0.0.1:{free_port()}",
            "s3_bucket": "appwalker",
            "s3_access_key": "appwalker",
            "s3_secret_key": secrets.token_hex(16),
            "vault_key": secrets.token_hex(24),
        }
        path.write_text(json.dumps(made, indent=2))
    return dict(json.loads(path.read_text()))


def start_servers(fleet: Fleet, folder: Path, settings: dict[str, str]) -> None:
    minio = shutil.which("minio") or shutil.which("minio", path=TOOLS / "conda" / "bin")
    if not minio:
        raise AppWalkerError("minio is not installed; `make setup` installs it.")
    redis_port = settings["redis_url"].rpartition(":")[2].removesuffix("/0")
    redis_config = folder / "redis.conf"
    redis_config.write_text(f"bind 127.0.0.1\nappendonly yes\nrequirepass {settings['redis_password']}\n")
    fleet.start(
        "redis", [str(find_redis()), str(redis_config), "--port", redis_port, "--dir", str(folder)], {}
    )
    address = settings["s3_endpoint"].removeprefix("http://")
    fleet.start(
        "minio",
        [minio, "server", "--address", address, "--certs-dir", str(folder / "certs"), str(folder / "minio")],
        {
            "MINIO_UPDATE": "off",
            "MINIO_BROWSER": "off",
            "MINIO_ROOT_USER": settings["s3_access_key"],
            "MINIO_ROOT_PASSWORD": settings["s3_secret_key"],
        },
    )


def servers_answer() -> bool:
    with contextlib.suppress(AppWalkerError), Client.of():
        return True
    return False


def run(folder: Path, actuators: int, interrupted: threading.Event) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    settings = fleet_settings(folder)
    variables = {variable(name): value for name, value in settings.items()}
    for name in [name for name in os.environ if name.startswith((f"{PREFIX}REDIS_", f"{PREFIX}S3_"))]:
        del os.environ[name]  # they describe some other fleet
    os.environ.update(variables)
    if servers_answer():
        raise AppWalkerError(f"The fleet in {folder} is already running.")
    workers = {service: service for service in SERVICES if service != "actuator"}
    workers |= {f"tester-{number + 1}": "actuator" for number in range(actuators)}

    with Fleet(folder, interrupted) as fleet:
        start_servers(fleet, folder, settings)
        fleet.watch(servers_answer, STARTS_WITHIN_S)
        for name, service in workers.items():
            own = {"vm_name": name, "metrics_host": "127.0.0.1", "metrics_port": "0"}
            argv = [sys.executable, "-m", "appwalker_services.cli", "worker", service]
            fleet.start(name, argv, {variable(field): value for field, value in own.items()})
        fleet.start("gateway", [sys.executable, "-m", "appwalker_services.cli", "serve", "--port", "0"], {})
        with Client.of() as client:
            since = time.time()

            def all_present() -> bool:
                fresh = [m for m in client.roster.members() if m.seen_at.timestamp() > since]
                return {member.vm_name for member in fresh} >= workers.keys()

            fleet.watch(all_present, STARTS_WITHIN_S)
        fleet.watch(lambda: "API docs" in fleet.said("gateway"), STARTS_WITHIN_S)

        exports = "".join(f"export {name}={shlex.quote(value)}\n" for name, value in variables.items())
        (folder / "env").write_text(exports)
        print(textwrap.indent(fleet.said("gateway"), "# "))
        print(f"# The fleet is running, with its logs in {folder / 'logs'}. Ctrl-C stops it.")
        print(
            f"# In another terminal, run `. {shlex.quote(str(folder / 'env'))}`, or:\n{exports}", flush=True
        )
        fleet.watch(lambda: False)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--actuators", type=int, choices=range(1, 65), default=1, metavar="N")
    parser.add_argument("--dir", type=Path, default=TOOLS / "fleet", help="where the fleet keeps its data")
    arguments = parser.parse_args()
    try:
        with contextlib.suppress(KeyboardInterrupt), interruption() as interrupted:
            run(arguments.dir.absolute(), arguments.actuators, interrupted)
    except (AppWalkerError, OSError) as error:
        print(f"fleet: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
