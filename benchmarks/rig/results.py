"""The figures of each benchmark's last full run, from which `benchmarks.rig.manual` writes the docs."""

import argparse
import json
import time
from pathlib import Path

from benchmarks.rig import machine

RESULTS = Path(__file__).parents[1] / "results.json"
QUIET_CORES = 0.25
"""A run that starts with more than this in use by other programs is marked in the docs."""


def options(doc, parts=(), **defaults):
    """A flag for each default. Only a run that keeps every default may be saved."""
    parser = argparse.ArgumentParser(description=doc)
    for name, default in defaults.items():
        parser.add_argument(
            "--" + name.replace("_", "-"), type=type(default), default=default, help="default: %(default)s"
        )
    if parts:
        parser.add_argument("--parts", default=",".join(parts), help="default: %(default)s")
    parser.add_argument("--save", action="store_true", help=f"keep the figures in {RESULTS.name}")
    given = parser.parse_args()
    if given.save and any(getattr(given, name) != default for name, default in defaults.items()):
        parser.error("only a run of the full size can be saved")
    if parts and (unknown := set(given.parts.split(",")) - set(parts)):
        parser.error(f"--parts takes {', '.join(parts)}, and not {', '.join(sorted(unknown))}")
    given.other_cores = machine.other_cores()
    return given


def load():
    return json.loads(RESULTS.read_text()) if RESULTS.exists() else {}


def target(measure, goal, measured, *, met):
    """One row of the table of targets."""
    return {"measure": measure, "goal": goal, "measured": measured, "met": bool(met)}


def ratio(one, other, form):
    return f"{one / other:.2f} times: {form.format(one)} against {form.format(other)}"


def line(row):
    return f"{'met   ' if row['met'] else 'MISSED'} {row['measure']}: {row['measured']} [{row['goal']}]"


def conclude(name, given, targets, **figures):
    """Prints the targets, and returns the exit status: 1 where one was missed."""
    print(*map(line, targets), sep="\n", flush=True)
    quiet = given.other_cores <= QUIET_CORES
    if not quiet:
        print(f"Other programs were using {given.other_cores:.1f} cores, so these figures are rough.")
    if given.save:
        setting = {"machine": machine.described(), "quiet": quiet, "taken_at": time.time()}
        results = load() | {name: {"targets": targets, **setting, **figures}}
        RESULTS.write_text(json.dumps(results, indent=1) + "\n")
    return int(not all(row["met"] for row in targets))
