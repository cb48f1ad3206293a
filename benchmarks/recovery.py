"""How soon a fleet gets over a killed tester, a `stop` and a wrong setting. Every setting is its default."""

import contextlib
import socket
import sys
import threading
import time

from appwalker.records.job import WalkJob
from benchmarks.rig import results, walker
from tests.support.fleet import ProcessFleet
from tests.support.servers import until
from tests.support.sites import Site


@contextlib.contextmanager
def walk_in_a_browser(fleet):
    """Gives a walk whose browser is waiting for its first page, and the times at which that was asked for."""
    asked, go_on = [], threading.Event()

    def slow_page(hit):
        asked.append(time.monotonic())
        go_on.wait(60)
        return "<h1>Home</h1>"

    with contextlib.closing(Site({"/": slow_page})) as site:
        walk_id = fleet.client.submit(WalkJob(app_url=f"{site.url}/"))
        until(lambda: asked)
        yield walk_id, asked
        go_on.set()
        fleet.client.wait(walk_id)


def killed_tester(fleet):
    def busy_tester():
        names = [tester.vm_name for tester in fleet.client.roster.testers() if tester.busy]
        return next((w for w in fleet.of("actuator") if w.log.stem in names), None)

    until(lambda: not busy_tester())
    with walk_in_a_browser(fleet) as (_, asked):
        victim = until(busy_tester)
        killed_at = time.monotonic()
        victim.kill()
        until(lambda: asked[-1] > killed_at, 120)
        seconds = asked[-1] - killed_at
    victim.start()
    victim.await_start()
    return seconds


def stopped_walk(fleet):
    with walk_in_a_browser(fleet) as (walk_id, _):
        began = time.monotonic()
        fleet.client.stop(walk_id)
        until(lambda: all(row.service != "actuator" for row in fleet.client.ledger.backlog(walk_id)))
        return time.monotonic() - began


def silent_store(fleet):
    with socket.create_server(("127.0.0.1", 0)) as mute:
        began = time.monotonic()
        ended = fleet.command("worker", "emitter", s3_endpoint=f"http://127.0.0.1:{mute.getsockname()[1]}")
        assert ended.returncode == 2, ended.stderr
        return time.monotonic() - began


def main():
    given, rows = results.options(__doc__, runs=2), []
    with ProcessFleet(chromium_args=walker.chromium_args()) as fleet:
        fleet.start("frontier", "actuator", "actuator", "diagnostics", "deduper", "emitter")
        for name, measure, target_s in (
            ("From `kill -9` of a tester until another asks for the same page", killed_tester, 15),
            ("From `stop` until no browser works on the walk", stopped_walk, 2),
            ("From a start on a store that never answers until its error", silent_store, 10),
        ):
            seconds = [measure(fleet) for _ in range(given.runs)]
            measured = " and ".join(f"{one:.1f} s" for one in seconds)
            rows.append(results.target(name, f"Within {target_s} s", measured, met=max(seconds) <= target_s))
    return results.conclude("recovery", given, rows)


if __name__ == "__main__":
    sys.exit(main())
