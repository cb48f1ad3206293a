"""Walks the garden, and prints what that found and what it cost. With no --workers, the walk chooses."""

import hashlib
import sys
from pathlib import Path

from appwalker_services import garden
from appwalker_services.garden.score import score
from appwalker_services.garden.server import serve
from benchmarks.rig import results, targets, walker

FROZEN_AT = "d8d3bd1c32e3f615"
"""The digest of the garden that was measured. Figures from another garden cannot be held against these."""
_MOST_LINES = 12


def digest():
    folder, summed = Path(garden.__file__).parent, hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith("."):
            summed.update(path.relative_to(folder).as_posix().encode() + b"\0" + path.read_bytes() + b"\0")
    return summed.hexdigest()[:16]


def check_frozen():
    if digest() != FROZEN_AT:
        sys.exit(
            f"The garden has changed: its digest is {digest()}, not {FROZEN_AT}. "
            "If that is meant, set FROZEN_AT in benchmarks/garden.py and measure everything again."
        )


def walk_garden(name, time_limit_s, *flags, tree=walker.ROOT):
    with serve() as served:
        walked = walker.walk(served.url, *flags, "--time-limit", f"{time_limit_s}s", tree=tree)
        harm = served.harm()
    scored = score(walked.walk, harm)
    proven_at = walked.done("proven")
    found_at = [
        min(proven_at.get(one.finding_id, walked.seconds) for one in walked.walk.findings if bug.matches(one))
        for bug in scored.found
    ]
    figures = {
        "seconds": round(walked.seconds, 1),
        "actions": walked.walk.totals.actions,
        "expansions": len(walked.done("expand")),
        "replays": len(walked.done("replay")),
        "items": len(walked.items),
        "score": scored.lines(),
        "perfect": scored.perfect,
        "found_at": sorted(round(at, 1) for at in found_at),
        "seconds_by_phase": walked.walk.seconds_by_phase,
        "seconds_by_service": walked.seconds_by_service(),
        "stored_megabytes": round(walked.stored_megabytes, 1),
        "harm": sum(harm.values()),
        "cpu_seconds": walked.cpu_seconds,
        "megabytes": round(walked.megabytes),
    }
    _show(name, figures)
    return figures


def _show(name, run):
    print(
        f"garden, {name}: {run['seconds']} s, {run['actions']} actions "
        f"({run['actions'] / run['seconds']:.1f} a second), {run['expansions']} expansions, "
        f"{run['replays']} replays, {run['megabytes']} MB at the peak"
    )
    for title, key in (
        ("CPU seconds", "cpu_seconds"),
        ("seconds by phase", "seconds_by_phase"),
        ("seconds by service", "seconds_by_service"),
    ):
        parts = ", ".join(f"{part} {seconds:.1f}" for part, seconds in run[key].items())
        print(f"  {title}: {parts} (in all {sum(run[key].values()):.1f})")
    print(*(f"  {line}" for line in run["score"][:_MOST_LINES]), sep="\n", flush=True)


def soundness(run):
    """No gain may cost a finding or add a false one."""
    return [
        results.target("The garden's score", "Every bug, and no other", run["score"][0], met=run["perfect"]),
        targets.memory("Peak memory of the garden's walk", run),
    ]


def main():
    given = results.options(__doc__, workers=0, time_limit=600)
    if given.save:
        sys.exit("The garden's figures are saved beside the peer's, by benchmarks.peer.")
    check_frozen()
    run = walk_garden(
        "App Walker", given.time_limit, *(["--workers", given.workers] if given.workers else [])
    )
    return results.conclude("garden", given, soundness(run))


if __name__ == "__main__":
    sys.exit(main())
