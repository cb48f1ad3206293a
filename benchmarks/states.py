"""A walk of 2,000 states against one of 200, with real browsers: its time and its peak memory."""

import contextlib
import sys

from benchmarks.rig import results, tree_app, walker
from tests.support.sites import Site

TIMES_THE_STATES = 10
MOST_TIMES_THE_TIME = 12
MOST_TIMES_THE_MEMORY = 1.5


def measure(states):
    with contextlib.closing(Site(tree_app.html_routes(states))) as site:
        walked = walker.walk(f"{site.url}/", "--max-states", states + 1, "--time-limit", "30m")
    if walked.walk.totals.states != states:
        sys.exit(f"The walk found {walked.walk.totals.states} states of {states}.")
    figures = {
        "states": states,
        "seconds": round(walked.seconds, 1),
        "megabytes": round(walked.megabytes),
        "python_megabytes": round(walked.python_megabytes),
        "cpu_seconds": walked.cpu_seconds,
    }
    print(figures, flush=True)
    return figures


def main():
    given = results.options(__doc__, states=2000)
    few, many = measure(given.states // TIMES_THE_STATES), measure(given.states)
    rows = [
        results.target(
            f"{many['states']:,} states against {few['states']:,}: {what}",
            f"At most {most} times",
            results.ratio(many[name], few[name], "{:,.0f} " + unit),
            met=many[name] <= most * few[name],
        )
        for what, name, unit, most in (
            ("time", "seconds", "s", MOST_TIMES_THE_TIME),
            ("peak memory", "megabytes", "MB", MOST_TIMES_THE_MEMORY),
        )
    ]
    return results.conclude("states", given, rows, few=few, many=many)


if __name__ == "__main__":
    sys.exit(main())
