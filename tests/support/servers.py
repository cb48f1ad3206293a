"""Real Redis and MinIO servers, as fixtures."""

import contextlib
import os
import shutil
import socket
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

import psutil
import pytest

from appwalker.runtime.children import Child
from tests.support.requires import missing, program

TOOLS = Path(__file__).parents[2] / ".tools" / "conda" / "bin"
S3_ACCESS_KEY, S3_SECRET_KEY = "test-access-key", "test-secret-key-4f9a"


def until(condition, within_s=30):
    """Wait for something that is bound to happen, and return it."""
    deadline = time.monotonic() + within_s
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.01)
    return result


def lives(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def free_port():
    """For servers that cannot listen on port 0 and say where they are."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """A program that can be killed and started again on the same data and address."""

    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="aw-test-"))
        self._child = None

    def start(self):
        log = self.folder / "server.log"
        self._child = Child(self.argv(), log=log)
        until(lambda: self.ready() or not self._child.running)
        assert self._child.running, log.read_text()

    def kill(self):
        if self._child:
            self._child.stop()
            until(lambda: not self.ready())

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        shutil.rmtree(self.folder, ignore_errors=True)


class RedisServer(Server):
    """Always on a unix socket; `options` may add ports, a password or persistence."""

    def __init__(self, *options):
        super().__init__()
        self._options = [str(option) for option in options]
        self.socket = str(self.folder / "redis.sock")
        self.url = f"unix://{self.socket}"

    def argv(self):
        basics = [
            "--port",
            "0",
            "--bind",
            "127.0.0.1",
            "--unixsocket",
            self.socket,
            "--dir",
            str(self.folder),
        ]
        return [program("redis-server", "valkey-server"), *basics, "--save", "", *self._options]

    def ready(self):
        with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX) as probe:
            probe.connect(self.socket)
            probe.sendall(b"PING\r\n")
            return probe.recv(64).startswith((b"+PONG", b"-NOAUTH"))
        return False


class SentinelServer(RedisServer):
    """Watches the master on a port, under the name `main`."""

    def __init__(self, master_port, master_password, own_password):
        self.port = free_port()
        super().__init__("--port", self.port, "--sentinel")
        self._password = own_password
        (self.folder / "sentinel.conf").write_text(
            f"requirepass {own_password}\n"
            f"sentinel monitor main 127.0.0.1 {master_port} 1\n"
            f"sentinel auth-pass main {master_password}\n"
            "sentinel down-after-milliseconds main 2000\n"
            "sentinel failover-timeout main 3000\n"
        )

    def argv(self):
        server, *options = super().argv()
        return [server, str(self.folder / "sentinel.conf"), *options]

    def could_fail_over(self):
        import redis

        with redis.Redis(unix_socket_path=self.socket, password=self._password, protocol=2) as client:
            return any(replica["master-link-status"] == "ok" for replica in client.sentinel_slaves("main"))


def self_signed(folder):
    """A certificate for 127.0.0.1 and its key, under the names that MinIO looks for."""
    certificate, key = folder / "public.crt", folder / "private.key"
    subprocess.run(
        [
            program("openssl"), "req", "-x509", "-nodes", "-days", "2", "-newkey", "rsa:2048",
            "-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1",
            "-out", certificate, "-keyout", key,
        ],
        check=True,
        capture_output=True,
    )  # fmt: skip
    return certificate, key


def find_minio():
    found = shutil.which("minio", path=os.pathsep.join([os.environ["PATH"], str(TOOLS)]))
    return found or missing("minio is not installed; `make setup` installs it")


class MinioServer(Server):
    """With `certs`, a folder that holds public.crt and private.key, it speaks TLS."""

    def __init__(self, certs=None, region=""):
        self._program = find_minio()
        super().__init__()
        self._certs = certs
        self._region = region
        self._port = free_port()
        self.url = f"{'https' if certs else 'http'}://127.0.0.1:{self._port}"

    def argv(self):
        return [
            "env", "MINIO_UPDATE=off", "MINIO_BROWSER=off", "MINIO_CI_CD=on",
            f"MINIO_SITE_REGION={self._region}",
            f"MINIO_ROOT_USER={S3_ACCESS_KEY}", f"MINIO_ROOT_PASSWORD={S3_SECRET_KEY}",
            self._program, "server", "--quiet", "--address", f"127.0.0.1:{self._port}",
            "--certs-dir", str(self._certs or self.folder / "certs"), str(self.folder / "data"),
        ]  # fmt: skip

    def ready(self):
        import ssl

        import httpx

        trusted = ssl.create_default_context(cafile=self._certs / "public.crt") if self._certs else True
        with contextlib.suppress(httpx.HTTPError):
            return httpx.get(f"{self.url}/minio/health/cluster", verify=trusted, trust_env=False).is_success
        return False

    def settings(self):
        """The `Settings` fields for a bucket that does not exist yet."""
        return {
            "s3_endpoint": self.url,
            "s3_access_key": S3_ACCESS_KEY,
            "s3_secret_key": S3_SECRET_KEY,
            "s3_bucket": f"test-{uuid.uuid4().hex[:12]}",
        }


@pytest.fixture
def redis_server():
    with RedisServer() as server:
        yield server


@pytest.fixture(scope="session")
def minio_server():
    with MinioServer() as server:
        yield server
