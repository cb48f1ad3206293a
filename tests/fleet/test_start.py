"""A worker's start, its probes and its end."""

import os
import socket

import pytest

from appwalker.records.job import WalkJob
from appwalker.settings import variable
from appwalker_services.cli.main import run
from tests.support.fleet import VAULT_KEY, ProcessFleet
from tests.support.requires import program
from tests.support.servers import S3_ACCESS_KEY, S3_SECRET_KEY, free_port, until

SECRETS = ("hunter2", S3_ACCESS_KEY, S3_SECRET_KEY, VAULT_KEY)


@pytest.fixture(scope="module")
def fleet():
    with ProcessFleet() as started:
        yield started


@pytest.fixture
def refusal(fleet, monkeypatch, capsys):
    """Starts a worker in this process, which must end with status 2 and one line."""
    monkeypatch.setattr("appwalker.runtime.worker.process.log_to", lambda *_: None)

    def start(service="deduper", **changes):
        for name, value in (fleet.settings | changes).items():
            monkeypatch.setenv(variable(name), "" if value is None else str(value))
        assert run(["worker", service]) == 2
        said = "".join(capsys.readouterr())
        assert len(said.splitlines()) == 1
        assert not any(secret in said for secret in (*SECRETS, "internal error"))
        return said

    return start


@pytest.fixture
def mute_port():
    """Accepts connections and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("redis_url", None),
        ("redis_url", "http://ann:hunter2@127.0.0.1/"),
        ("redis_url", "redis://:hunter2@127.0.0.1:port"),
        ("redis_url", "redis://:hunter2@127.0.0.1:{closed}"),
        ("redis_url", "redis://127.0.0.1:{redis}/99"),
        ("redis_url", "redis://127.0.0.1:{redis}/0?colour=hunter2"),
        ("redis_url", "redis://127.0.0.1:{minio}"),
        ("redis_url", "redis+sentinel://:hunter2@127.0.0.1:{closed}/main"),
        ("redis_password", "hunter2"),
        ("s3_endpoint", None),
        ("s3_endpoint", "127.0.0.1:{minio}"),
        ("s3_endpoint", "http://ann:hunter2@127.0.0.1:{minio}"),
        ("s3_endpoint", "http://127.0.0.1:{closed}"),
        ("s3_endpoint", "https://127.0.0.1:{minio}"),
        ("s3_bucket", None),
        ("s3_bucket", "No Bucket"),
        ("s3_access_key", None),
        ("s3_access_key", "hunter2"),
        ("s3_secret_key", None),
        ("s3_secret_key", "hunter2"),
        ("s3_prefix", "../up"),
        ("s3_ca_file", "/no/such/file"),
        ("vault_key", "hunter2"),
        ("metrics_port", "99999"),
        ("metrics_port", "{redis}"),
        ("lease_s", "0"),
    ],
)
def test_a_wrong_setting_is_named(fleet, refusal, field, value):
    ports = {"closed": free_port(), "redis": fleet.redis_port, "minio": fleet.minio.url.rpartition(":")[2]}
    assert variable(field) in refusal(**{field: value and value.format(**ports)})


@pytest.mark.slow
@pytest.mark.parametrize(("field", "scheme"), [("redis_url", "redis"), ("s3_endpoint", "http")])
def test_a_server_that_never_answers_is_named(refusal, mute_port, field, scheme):
    assert variable(field) in refusal(**{field: f"{scheme}://127.0.0.1:{mute_port}"})


def test_a_tester_with_no_browser_does_not_start(refusal):
    assert "APPWALKER_CHROMIUM" in refusal("actuator", chromium="/no/such/browser")


def test_an_unknown_service_is_named(refusal):
    assert "'browser' is not one of frontier" in refusal("browser")


def test_a_worker_outlasts_redis_unready_and_leaves_on_sigterm(fleet):
    (worker,) = fleet.start("deduper")
    assert [worker.get(path).status_code for path in ("/healthz", "/readyz", "/other")] == [200, 200, 404]
    assert 'appwalker_workers{component="deduper"} 1.0' in worker.get("/metrics").text

    fleet.redis.kill()
    assert (worker.get("/healthz").status_code, worker.get("/readyz").status_code) == (200, 503)
    assert "appwalker_redis_up 0.0" in worker.get("/metrics").text
    fleet.redis.start()
    until(lambda: worker.get("/readyz").is_success)

    worker.process.terminate()
    assert (worker.process.wait(60), fleet.client.roster.members()) == (0, [])
    assert not any(secret in worker.log.read_text() for secret in SECRETS)


@pytest.mark.slow
def test_workers_walk_without_root_or_a_home(fleet, site):
    """As `nobody`, who may write to /tmp and /dev/shm alone. The right to read reaches a Python in /root."""
    launcher = ["env", "HOME=/nonexistent"]
    if os.geteuid() == 0:
        launcher += [program("setpriv"), "--reuid=65534", "--regid=65534", "--clear-groups"]
        launcher += ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
    fleet.start(launcher=launcher, chromium_args=os.environ["APPWALKER_CHROMIUM_ARGS"] + " --no-sandbox")
    walk = fleet.client.walk(WalkJob(app_url=site('<h1>Shop</h1><button onclick="add()">Add</button>').url))
    assert (walk.status, walk.totals.scenarios_emitted) == ("completed", 1)
    assert fleet.client.archive.files(walk.walk_id).get("report.html")
