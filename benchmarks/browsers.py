"""Eight browsers against one, on an app whose every page takes 300 ms to answer."""

import contextlib
import sys

from benchmarks.rig import results, tree_app, walker
from tests.support.sites import Site

MANY = 8
LEAST_SPEED_UP = 5
ANSWER_S = 0.3


def measure(browsers, pages):
    with contextlib.closing(Site(tree_app.html_routes(pages, ANSWER_S))) as site:
        walked = walker.walk(f"{site.url}/", "--workers", browsers, "--max-states", pages + 1)
    if walked.walk.totals.states != pages:
        sys.exit(f"{browsers} browsers found {walked.walk.totals.states} states of {pages}.")
    figures = {
        "seconds": round(walked.seconds, 1),
        "pages_served": sum(hit.path != "/favicon.ico" for hit in site.hits),
        "cpu_seconds": walked.cpu_seconds,
        "seconds_by_phase": walked.walk.seconds_by_phase,
    }
    figures["cores_busy"] = round(sum(walked.cpu_seconds.values()) / walked.seconds, 1)
    print(f"--workers {browsers}: {figures}", flush=True)
    return figures


def main():
    given = results.options(__doc__, pages=157)
    one, many = measure(1, given.pages), measure(MANY, given.pages)
    speed_up = one["seconds"] / many["seconds"]
    row = results.target(
        f"{MANY} browsers against 1, on an app that answers in {ANSWER_S * 1000:.0f} ms",
        f"{LEAST_SPEED_UP} times as fast",
        f"{speed_up:.1f} times: {many['seconds']:.0f} s against {one['seconds']:.0f} s, "
        f"on {many['cores_busy']} busy cores",
        met=speed_up >= LEAST_SPEED_UP,
    )
    return results.conclude("browsers", given, [row], pages=given.pages, one=one, many=many)


if __name__ == "__main__":
    sys.exit(main())
