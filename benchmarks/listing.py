"""Listing over REST with 100 stored walks and with 10,000. The second must take under twice as long."""

import contextlib
import statistics
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta

from appwalker.client import Client
from appwalker.records.job import WalkJob
from appwalker.settings import Settings
from appwalker.storage.archive import Summary, blank_walk
from appwalker.storage.archive.index import WalkIndex
from appwalker_services.cli.embedded import embedded
from benchmarks.rig import results
from tests.support.gateways import serving
from tests.support.servers import MinioServer, RedisServer

SIZES = (100, 10_000)
RUNS = 50
_BATCH = 500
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
    client = stack.enter_context(embedded(settings, services=[]))
    return client, settings, lambda summaries: list(map(client.archive.announce, summaries))


def in_a_fleet(stack):
    """A fleet lists from Redis alone, so the walks are not put in the bucket, which would take minutes."""
    redis, minio = stack.enter_context(RedisServer()), stack.enter_context(MinioServer())
    settings = Settings(redis_url=redis.url, **minio.settings())
    client = stack.enter_context(Client.of(settings))
    return client, settings, WalkIndex(client.ledger.redis).add


def caller_of(start, size, stack):
    client, settings, add = start(stack)
    caller = stack.enter_context(serving(client, settings)).caller("ada")
    milliseconds(caller, "")
    for first in range(0, size, _BATCH):
        add([summary(number) for number in range(first, min(first + _BATCH, size))])
    print(f"{start.__name__}: the first listing of {size:,} takes {milliseconds(caller, ''):.0f} ms")
    listed = caller.get("/api/tests/app-walks").json()["total"]
    assert listed == size // 2, f"{listed} of {size} walks are listed as ada's"
    return caller


def milliseconds(caller, query):
    began = time.perf_counter()
    caller.get(f"/api/tests/app-walks?{query}").raise_for_status()
    return (time.perf_counter() - began) * 1000


def slowest_to_grow(start):
    """The median times, with few walks and with many, of the query that slows down the most."""
    pairs = []
    with contextlib.ExitStack() as stack:
        callers = [caller_of(start, size, stack) for size in SIZES]
        for query in QUERIES:
            # In turns, so that other load on the machine weighs on both alike.
            rounds = [[milliseconds(caller, query) for caller in callers] for _ in range(RUNS)]
            pairs.append(tuple(map(statistics.median, zip(*rounds, strict=True))))
    return max(pairs, key=lambda pair: pair[1] / pair[0])


def main():
    given, rows = results.options(__doc__), []
    for start in (on_a_laptop, in_a_fleet):
        few, many = slowest_to_grow(start)
        name = f"Listing {SIZES[1]:,} walks against {SIZES[0]}, {start.__name__.replace('_', ' ')}"
        measured = results.ratio(many, few, "{:.1f} ms")
        rows.append(results.target(name, "Under 2 times", measured, met=many < 2 * few))
    return results.conclude("listing", given, rows)


if __name__ == "__main__":
    sys.exit(main())
