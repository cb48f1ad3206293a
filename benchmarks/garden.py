"""Walks the garden with two browsers, and prints the actions a second and the peak memory."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from appwalker_services.garden.server import serve

LEAST_ACTIONS_PER_S = 5
MOST_MEGABYTES = 1500
_SAMPLE_S = 1.0


def megabytes(root: psutil.Process) -> float:
    """Proportional set size where the system has it, so that pages which processes share count once."""
    total = 0
    for process in [root, *root.children(recursive=True)]:
        try:
            memory = process.memory_full_info()
        except psutil.Error:
            continue
        total += getattr(memory, "pss", memory.rss)
    return total / 1e6


def main() -> int:
    with tempfile.TemporaryDirectory() as folder, serve() as garden:
        command = ["walk", garden.url, "--workers", "2", "--out", f"{folder}/out", "--fail-on", "never"]
        began, peak = time.monotonic(), 0.0
        with psutil.Popen(
            ["env", f"APPWALKER_HOME={folder}", sys.executable, "-m", "appwalker_services.cli", *command],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as walker:
            while walker.poll() is None:
                peak = max(peak, megabytes(walker))
                time.sleep(_SAMPLE_S)
        seconds = time.monotonic() - began
        walk = json.loads(Path(folder, "out", "walk.json").read_text())
    actions = walk["totals"]["actions"]
    print(f"{actions} actions and {len(walk['findings'])} findings in {seconds:.0f} s, proofs included")
    print(f"{actions / seconds:.1f} actions a second (at least {LEAST_ACTIONS_PER_S})")
    print(f"{peak:.0f} MB at the peak (under {MOST_MEGABYTES})")
    print("browser seconds by phase:", walk["seconds_by_phase"])
    return int(actions / seconds < LEAST_ACTIONS_PER_S or peak >= MOST_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
