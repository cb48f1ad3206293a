"""A walk that Redis has lost ends with that cause, for whoever looks first."""

import json

import pytest

from appwalker.runtime.lost_walks import LOST
from appwalker.settings import Settings
from appwalker_services.cli.embedded import embedded
from appwalker_services.cli.main import run
from tests.support.gateways import serving
from tests.support.servers import until
from tests.support.toy_services import job

WALKS = "/api/tests/app-walks"


@pytest.fixture
def settings(tmp_path, monkeypatch):
    monkeypatch.setenv("APPWALKER_HOME", str(tmp_path / "home"))
    return Settings(home=tmp_path / "home")


@pytest.fixture
def idle(settings):
    """A client whose walks no service takes up."""
    with embedded(settings, services=[]) as client:
        yield client


def test_its_waiter_gets_the_cause_also_after_a_restart(fleet, redis_server):
    walk_id = fleet.client.submit(job())
    assert fleet.client.wait(walk_id, 0) is None
    redis_server.kill()
    redis_server.start()

    walk = until(lambda: fleet.client.wait(walk_id, 1))

    assert (walk.status, walk.error) == ("error", LOST)
    assert [one.status for one in fleet.archive.walks()] == ["error"]


def test_its_waiter_gets_the_cause_where_its_own_redis_ends(idle):
    walk_id = idle.submit(job())
    idle.ledger.redis.shutdown(nosave=True)

    assert "Redis" in until(lambda: idle.wait(walk_id, 1)).error
    assert "Redis" in idle.archive.walk(walk_id).error


def test_a_walk_that_is_being_submitted_is_not_lost(fleet, monkeypatch):
    seen, open_walk = [], fleet.ledger.open

    def look_then_open(walk_job, *more, **options):
        seen.append(fleet.client.summary(walk_job.walk_id).walk.status)
        return open_walk(walk_job, *more, **options)

    monkeypatch.setattr(fleet.client.ledger, "open", look_then_open)
    fleet.client.submit(job())

    assert seen == ["running"]


@pytest.mark.parametrize("command", ["list", "list --status error", "show {}"])
def test_the_command_line_shows_it_as_ended(idle, capsys, command):
    walk_id = idle.submit(job())
    idle.ledger.redis.flushall()

    assert run([*command.format(walk_id).split(), "--json"]) == 0

    shown = json.loads(capsys.readouterr().out)
    assert (shown[0] if isinstance(shown, list) else shown)["error"] == LOST


@pytest.mark.parametrize("path", ["?status=error", "/{}"])
def test_the_gateway_shows_it_as_ended(idle, settings, path):
    with serving(idle, settings) as gateway:
        caller = gateway.caller("local")
        walk_id = idle.submit(job())
        assert caller.get(WALKS, params={"status": "running"}).json()["total"] == 1
        idle.ledger.redis.flushall()

        assert LOST in caller.get(WALKS + path.format(walk_id)).text
        assert caller.get(WALKS, params={"status": "running"}).json()["total"] == 0
        assert caller.get(WALKS).json()["total"] == 1
