"""Fifty walks in a row on one fleet of real processes: its memory and its Redis keys must stay level."""

import contextlib
import statistics
import sys
import time

import psutil

from appwalker.records.job import WalkJob
from benchmarks.rig import results, walker
from benchmarks.rig.usage import megabytes
from tests.support.fleet import ProcessFleet
from tests.support.sites import Site

MOST_GROWTH = 1.1
FEW_KEYS = 5
"""A heartbeat, a sweeper's turn or the last walk's signal may be there at one count and not at the next."""
_APP = {
    "/": '<h1>Home</h1><nav><a href="/plants">Plants</a> <a href="/about">About</a></nav>',
    "/plants": '<h1>Plants</h1><button onclick="basket.add()">Add a fern</button>',
    "/about": "<h1>About</h1><p>A nursery.</p>",
}


def reading(fleet):
    redis, workers = fleet.client.ledger.redis, [psutil.Process(one.process.pid) for one in fleet.workers]
    tester = psutil.Process(fleet.of("actuator")[0].process.pid)
    return {
        "keys": len(redis.keys()),
        "tester_connections": sum(
            bool(one.raddr) and one.raddr.port == fleet.redis_port for one in tester.net_connections("tcp")
        ),
        "redis_kilobytes": round(redis.info("memory")["used_memory"] / 1e3),
        "workers_megabytes": round(sum(worker.memory_info().rss for worker in workers) / 1e6),
        "megabytes": round(sum(map(megabytes, workers))),
    }


def main():
    given = results.options(__doc__, walks=50)
    readings = []
    with ProcessFleet(chromium_args=walker.chromium_args()) as fleet, contextlib.closing(Site(_APP)) as site:
        fleet.start()
        began = time.monotonic()
        for _ in range(given.walks):
            walk = fleet.client.walk(WalkJob(app_url=f"{site.url}/"))
            if (walk.totals.states, len(walk.findings)) != (len(_APP), 1):
                sys.exit(f"A walk ended as {walk.end_reason}, with {walk.totals}: {walk.error}")
            readings.append(reading(fleet))
        seconds = time.monotonic() - began

    # The first fifth warms the fleet up. The second is held against the last.
    fifth = max(1, given.walks // 5)
    early, late = (
        {name: round(statistics.median(one[name] for one in part)) for name in readings[0]}
        for part in (readings[fifth : 2 * fifth], readings[-fifth:])
    )
    print(f"{given.walks} walks in {seconds:.0f} s", f"early: {early}", f"late:  {late}", sep="\n")
    rows = [
        results.target(
            f"{given.walks} walks in a row: memory",
            f"Level, within {MOST_GROWTH - 1:.0%}",
            results.ratio(late["megabytes"], early["megabytes"], "{:,} MB"),
            met=late["megabytes"] <= MOST_GROWTH * early["megabytes"],
        ),
        results.target(
            f"{given.walks} walks in a row: Redis keys",
            f"Level, within {FEW_KEYS} keys",
            results.ratio(late["keys"], early["keys"], "{}"),
            met=late["keys"] <= early["keys"] + FEW_KEYS,
        ),
    ]
    return results.conclude("endurance", given, rows, early=early, late=late, seconds=round(seconds))


if __name__ == "__main__":
    sys.exit(main())
