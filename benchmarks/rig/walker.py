"""Runs `appwalker walk` as a user would, and reads what it did from its record and its log."""

import compileall
import contextlib
import functools
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import psutil

from appwalker.records.walk import Walk
from benchmarks.rig.usage import CpuByKind, megabytes
from tests.support.requires import NO_OTHER_HOSTS

ROOT = Path(__file__).parents[2]
_SAMPLE_S = 0.5
_SAMPLES_PER_WEIGHING = 6
"""Weighing the whole tree is slow, so it is done only this often, and when Python reaches a new peak."""
_NEW_PEAK = 1.05


@dataclass(frozen=True)
class Walked:
    walk: Walk
    began: float
    """When the command was given, as `time.time()` has it."""
    seconds: float
    cpu_seconds: dict
    megabytes: float
    """At the peak, with its browsers and its Redis."""
    python_megabytes: float
    stored_megabytes: float
    """What it left in the object store."""
    items: list
    """The log's line for each item of the ledger."""

    def seconds_by_service(self):
        seconds = Counter()
        for item in self.items:
            seconds[item["service"]] += item["seconds"]
        return {service: round(total, 2) for service, total in seconds.items()}

    def done(self, kind):
        """The items of a kind by their names, each with the second of the run at which it was done."""
        return {
            item["item_id"].partition(":")[2]: datetime.fromisoformat(item["timestamp"]).timestamp()
            - self.began
            for item in self.items
            if item["item_id"].startswith(f"{kind}:") and item["outcome"] == "done"
        }


def chromium_args():
    return os.environ.get("APPWALKER_CHROMIUM_ARGS") or shlex.quote(NO_OTHER_HOSTS)


@functools.cache
def installed(tree):
    """The PYTHONPATH of a source tree, compiled as by an installer, in case Python writes no bytecode."""
    folders = [tree / "shared", tree / "services"]
    for folder in folders:
        compileall.compile_dir(folder, quiet=1)
    return os.pathsep.join(map(str, folders))


@contextlib.contextmanager
def walking(url, *flags, tree=ROOT):
    """Gives the running command, its home, and the time at which it was given."""
    with tempfile.TemporaryDirectory() as home, Path(home, "said").open("wb") as said:
        # No setting of the user's may send the walk to a fleet or a model.
        env = {name: value for name, value in os.environ.items() if not name.startswith("APPWALKER_")}
        env |= {name: value for name, value in os.environ.items() if name.startswith("APPWALKER_CHROMIUM")}
        env |= {"APPWALKER_CHROMIUM_ARGS": chromium_args(), "APPWALKER_HOME": home}
        env |= {"PYTHONPATH": installed(tree)}
        command = [sys.executable, "-m", "appwalker_services.cli", "walk", url, *map(str, flags)]
        command += ["--out", "out", "--fail-on", "never", *["--experiments", "none"] * (tree == ROOT)]
        began = time.time()
        with psutil.Popen(command, env=env, cwd=home, stdout=said, stderr=subprocess.STDOUT) as process:
            try:
                yield process, Path(home), began
            finally:
                if process.poll() is None:
                    process.kill()


def walk(url, *flags, tree=ROOT):
    with walking(url, *flags, tree=tree) as (process, home, began):
        cpu, peak, own_peak, samples = CpuByKind(process), 0.0, 0.0, 0
        while (status := _status(process)) is None:
            cpu.sample()
            samples += 1
            own = process.memory_info().rss / 1e6
            if samples % _SAMPLES_PER_WEIGHING == 0 or own > _NEW_PEAK * own_peak:
                peak, own_peak = max(peak, megabytes(process)), max(own_peak, own)
        seconds = time.time() - began
        if status:
            sys.exit(f"The walk failed:\n{(home / 'said').read_text()}")
        lines = (line for log in home.glob("logs/*.log") for line in log.read_text().splitlines())
        items = [event for event in map(json.loads, lines) if event["event"] == "item"]
        record = Walk.model_validate_json((home / "out" / "walk.json").read_text())
        stored = sum(path.stat().st_size for path in home.glob("store/**/*") if path.is_file()) / 1e6
    return Walked(record, began, seconds, cpu.seconds(), peak, own_peak, stored, items)


def _status(process):
    with contextlib.suppress(psutil.TimeoutExpired):
        return process.wait(_SAMPLE_S)
    return None
