import pytest

from appwalker.errors import AppWalkerError
from appwalker.settings import Settings
from appwalker.storage.connection import check_redis, fleet_redis
from tests.support.servers import RedisServer, SentinelServer, free_port, self_signed, until
from tests.support.toy_services import Actuator, Emitter, Fleet, Frontier, job

PASSWORD = "p@ss/word-77"


def connected(**settings):
    redis = fleet_redis(Settings(**settings))
    check_redis(redis)
    return redis


def states_of_a_walk(redis, folder):
    with Fleet(redis, folder) as fleet:
        fleet.start(Frontier(), Actuator(), Emitter())
        return fleet.client.walk(job()).totals.states


def test_a_password_in_its_variable_or_in_the_url(tmp_path):
    port = free_port()
    with RedisServer("--port", port, "--requirepass", PASSWORD):
        url = f"redis://127.0.0.1:{port}/3"
        assert states_of_a_walk(connected(redis_url=url, redis_password=PASSWORD), tmp_path) == 3
        assert connected(redis_url=url.replace("//", "//:p%40ss%2Fword-77@")).dbsize()
        for password in (None, "wrong"):
            with pytest.raises(AppWalkerError, match="APPWALKER_REDIS_PASSWORD"):
                connected(redis_url=url, redis_password=password)


def test_tls(tmp_path):
    certificate, key = self_signed(tmp_path)
    port = free_port()
    files = ["--tls-cert-file", certificate, "--tls-key-file", key]
    with RedisServer("--tls-port", port, "--tls-auth-clients", "no", *files):
        url = f"rediss://127.0.0.1:{port}"
        assert states_of_a_walk(connected(redis_url=url, redis_ca_file=certificate), tmp_path) == 3
        with pytest.raises(AppWalkerError, match="APPWALKER_REDIS_CA_FILE"):
            connected(redis_url=url)


@pytest.mark.slow
def test_a_walk_outlives_a_sentinel_failover(tmp_path):
    first_port, second_port = free_port(), free_port()
    secured = ["--requirepass", PASSWORD, "--masterauth", PASSWORD, "--repl-diskless-sync-delay", 0]
    with (
        RedisServer("--port", first_port, *secured) as master,
        RedisServer("--port", second_port, *secured, "--replicaof", "127.0.0.1", first_port),
    ):
        direct = connected(redis_url=master.url, redis_password=PASSWORD)
        until(lambda: direct.info("replication").get("slave0", {}).get("state") == "online")
        with SentinelServer(first_port, PASSWORD, own_password="watch") as sentinel:
            settings = {
                "redis_url": f"redis+sentinel://127.0.0.1:{free_port()},127.0.0.1:{sentinel.port}/main/0",
                "redis_password": PASSWORD,
            }
            with pytest.raises(AppWalkerError, match="APPWALKER_REDIS_SENTINEL_PASSWORD"):
                connected(**settings)
            redis = connected(**settings, redis_sentinel_password="watch")
            until(sentinel.could_fail_over)

            def act(message, work):
                if message.seq == 3 and master.ready():
                    until(lambda: direct.set("mark", 1) and direct.wait(1, 100))
                    master.kill()

            with Fleet(redis, tmp_path, lease_s=2) as fleet:
                fleet.start(Frontier(), Actuator(act), Emitter())
                assert fleet.client.walk(job(max_states=10)).totals.states == 10
                assert redis.info("server")["tcp_port"] == second_port
