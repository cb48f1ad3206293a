"""Listing over REST with 100 stored walks and with 10,000. The second must take under twice as long."""

import contextlib
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from appwalker.archive import Summary, blank_walk
from appwalker.client import Client
from appwalker.records.job import WalkJob
from appwalker.settings import Settings
from appwalker_services.cli.embedded import embedded
from tests.support.gateways import serving
from tests.support.servers import MinioServer, RedisServer

SIZES = (100, 10_000)
RUNS = 100
QUERIES = ("limit=20", "limit=10&app_name=app-1&status=completed", "limit=5&project=shop&offset=10")


def summary(number):
    job = WalkJob(
        app_url="https://shop.test/",
        app_name=f"app-{number % 3}",
        project="shop" if number % 5 else None,
        owner=("ada", "ben")[number % 2],
    )
    walk = blank_walk(job, datetime(2026, 1, 1, tzinfo=UTC) + timedelta(minutes=number))
    return Summary(walk=walk.model_copy(update={"status": "completed"}))


def on_a_laptop(stack):
    settings = Settings(home=stack.enter_context(tempfile.TemporaryDirectory()))
    return stack.enter_context(embedded(settings, services=[])), settings


def in_a_fleet(stack):
    redis, minio = stack.enter_context(RedisServer()), stack.enter_context(MinioServer())
    settings = Settings(redis_url=redis.url, **minio.settings())
    return stack.enter_context(Client.of(settings)), settings


def caller_of(start, size, stack):
    client, settings = start(stack)
    caller = stack.enter_context(serving(client, settings)).caller("ada")
    milliseconds(caller, "")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(client.archive.announce, map(summary, range(size))))
    print(f"{start.__name__}: the first listing of {size:,} takes {milliseconds(caller, ''):.0f} ms")
    return caller


def milliseconds(caller, query):
    began = time.perf_counter()
    caller.get(f"/api/tests/app-walks?{query}").raise_for_status()
    return (time.perf_counter() - began) * 1000


def main():
    ratios = []
    for start in (on_a_laptop, in_a_fleet):
        with contextlib.ExitStack() as stack:
            callers = [caller_of(start, size, stack) for size in SIZES]
            for query in QUERIES:
                # In turns, so that other load on the machine weighs on both alike.
                rounds = [[milliseconds(caller, query) for caller in callers] for _ in range(RUNS)]
                few, many = map(statistics.median, zip(*rounds, strict=True))
                ratios.append(many / few)
                print(
                    f"{start.__name__}: ?{query}: {few:.1f} ms, then {many:.1f} ms ({ratios[-1]:.2f} times)"
                )
    return int(max(ratios) >= 2)


if __name__ == "__main__":
    sys.exit(main())
