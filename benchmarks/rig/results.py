"""The figures of the last full run, from which `benchmarks.publish` writes the docs."""

import argparse
import json
from pathlib import Path

RESULTS = Path(__file__).parents[1] / "results.json"


def options(doc, **defaults):
    """A flag for each default. Only a run that keeps every default may be saved."""
    parser = argparse.ArgumentParser(description=doc)
    for name, default in defaults.items():
        parser.add_argument(
            "--" + name.replace("_", "-"), type=type(default), default=default, help="default: %(default)s"
        )
    parser.add_argument("--save", action="store_true", help=f"keep the figures in {RESULTS.name}")
    given = parser.parse_args()
    if given.save and any(getattr(given, name) != default for name, default in defaults.items()):
        parser.error("--save goes with no other flag")
    return given


def load():
    return json.loads(RESULTS.read_text()) if RESULTS.exists() else {}


def target(measure, goal, measured, *, met):
    """One row of the table of targets."""
    return {"measure": measure, "goal": goal, "measured": measured, "met": bool(met)}


def conclude(name, given, targets, **figures):
    """Prints the targets, and returns the exit status: 1 where one was missed."""
    for row in targets:
        print(f"{'met   ' if row['met'] else 'MISSED'} {row['measure']}: {row['measured']} [{row['goal']}]")
    if given.save:
        results = load() | {name: {"targets": targets, **figures}}
        RESULTS.write_text(json.dumps(results, indent=1, sort_keys=True) + "\n")
    return int(not all(row["met"] for row in targets))
