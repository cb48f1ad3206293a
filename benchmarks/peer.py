"""App Walker beside Bombadil, one after the other: on the garden, on AdminLTE, and from a cold start."""

import contextlib
import math
import statistics
import sys
import time

from appwalker_services.garden.bugs import BUGS
from appwalker_services.garden.server import serve
from benchmarks import garden
from benchmarks.rig import adminlte, bombadil, credit, results, walker
from benchmarks.rig.chromium import chromium
from benchmarks.rig.results import target
from tests.support.servers import until
from tests.support.sites import Site

PEER_ACTIONS = 300
LEAST_PEER_S = 60
"""It runs for as long as our walk took, or else this long."""
STARTS = 5
_BEACON = "<h1>Home</h1><script>onload = () => { new Image().src = '/loaded' }</script>"


def on_the_garden(given):
    two, one = garden.walk_garden(2, given.garden_limit), garden.walk_garden(1, given.garden_limit)
    with serve() as served:
        trace = bombadil.explore(served.url, min(given.garden_limit, max(LEAST_PEER_S, two["seconds"])))
        harm = sum(served.harm().values())
    earned = credit.credited(trace.entries)
    peer = _pace(trace) | {"found": sorted(earned), "found_at": _rounded(earned.values()), "harm": harm}
    print(f"garden, Bombadil: {_described(peer)}, {len(earned)} bugs credited, harm {harm}", flush=True)

    # A few long texts, typed key by key, would otherwise decide its pace.
    pace = peer["actions"] / (peer["seconds"] - peer["typing_s"])
    targets = []
    for browsers, run, goal in (("two browsers", two, 3), ("one browser", one, 1.5)):
        ours = run["actions"] / run["seconds"]
        measured = results.ratio(ours, pace, "{:.1f}")
        name = f"Actions a second, with {browsers}"
        targets.append(target(name, f"{goal} times the peer's", measured, met=ours >= goal * pace))
    allowed_s = PEER_ACTIONS / pace
    whole = target(
        "The whole garden, proofs included",
        f"Within the peer's time for {PEER_ACTIONS} actions",
        results.ratio(two["seconds"], allowed_s, "{:.0f} s")
        + ", but its score falls short" * (not two["perfect"]),
        met=two["seconds"] <= allowed_s and two["perfect"],
    )
    figures = {"digest": garden.digest(), "bugs": len(BUGS), "two": two, "one": one, "peer": peer}
    return [*targets, whole, *garden.soundness(two)], figures


def on_adminlte(given):
    with adminlte.served() as (url, opened):
        trace = bombadil.explore(url, given.adminlte_s)
    peer = _pace(trace) | {"reached_at": _rounded(map(trace.clock, opened.values()))}
    count, total = len(peer["reached_at"]), len(adminlte.routes())
    print(f"AdminLTE, Bombadil: {_described(peer)}, {count} of {total} routes", flush=True)

    with adminlte.served() as (url, opened), walker.walking(url) as (process, _, began):
        while len(opened) < total and process.poll() is None:
            if time.time() - began > given.adminlte_s / (2 if len(opened) >= count else 1):
                break
            time.sleep(0.25)
        ours = {"seconds": round(time.time() - began, 1)}
        ours["reached_at"] = _rounded(at - began for at in opened.copy().values())
    print(f"AdminLTE, App Walker: {len(ours['reached_at'])} routes in {ours['seconds']} s", flush=True)

    seconds = [*ours["reached_at"], *[math.inf] * count][count - 1]
    measured = f"{seconds / given.adminlte_s:.2f} of it: {count} routes in {seconds:.0f} s"
    row = target(
        f"The AdminLTE routes that the peer reaches in {given.adminlte_s} s",
        "In a quarter of that time",
        measured if math.isfinite(seconds) else f"Only {len(ours['reached_at'])} of its {count} in all of it",
        met=seconds <= given.adminlte_s / 4,
    )
    return [row], {"routes": total, "ours": ours, "peer": peer}


def from_a_cold_start(_):
    rounds = [(_seconds_to_load(chromium), _seconds_to_load(walker.walking)) for _ in range(STARTS)]
    bare, ours = map(statistics.median, zip(*rounds, strict=True))
    row = target(
        "From the command to the first page loaded",
        "Under 3 times Chromium's own start",
        results.ratio(ours, bare, "{:.2f} s"),
        met=ours < 3 * bare,
    )
    return [row], {"chromium_s": round(bare, 3), "ours_s": round(ours, 3)}


def _seconds_to_load(start):
    loaded = []

    def beacon(_):
        loaded.append(time.monotonic())
        return ""

    with contextlib.closing(Site({"/": _BEACON, "/loaded": beacon})) as site:
        began = time.monotonic()
        with start(f"{site.url}/"):
            until(lambda: loaded)
    time.sleep(0.5)  # for its processes to end
    return loaded[0] - began


def _pace(trace):
    return {
        "version": bombadil.VERSION,
        "seconds": round(trace.seconds, 1),
        "typing_s": round(trace.typing_s, 1),
        "actions": trace.actions,
        "restarts": len(trace.spans) - 1,
    }


def _described(peer):
    said = "{actions} actions in {seconds} s ({typing_s} s between keys), {restarts} restarts".format(**peer)
    return f"{said}, {peer['actions'] / peer['seconds']:.1f} a second with those pauses"


def _rounded(times):
    return sorted(round(at, 1) for at in times)


PARTS = {"garden": on_the_garden, "adminlte": on_adminlte, "start": from_a_cold_start}


def main():
    given, missed = results.options(__doc__, PARTS, garden_limit=600, adminlte_s=120), 0
    garden.check_frozen()
    for name in given.parts.split(","):
        rows, figures = PARTS[name](given)
        missed |= results.conclude(name, given, rows, **figures)
    return missed


if __name__ == "__main__":
    sys.exit(main())
