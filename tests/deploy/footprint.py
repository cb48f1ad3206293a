"""What each of the chart's containers uses in a walk of the garden.

python -m tests.deploy.footprint [OPTIONS OF THE WALK]
"""

import contextlib
import shlex
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil

from appwalker.records.walk import Walk
from appwalker.runtime.metrics import SERVICES
from appwalker_services.garden.server import serve
from tests.deploy.containers import containers_of
from tests.deploy.node import Node
from tests.deploy.tools import render
from tests.support.requires import NO_OTHER_HOSTS

SERVERS = ["appwalker-redis", "appwalker-s3"]
WORKERS = [f"appwalker-{service}" for service in SERVICES]
WALK = "appwalker-walk-garden"
MIB = 2**20


class Usage:
    """Of a process and all beneath it. Memory that processes share is split between them."""

    def __init__(self, pid):
        self._root = psutil.Process(pid)
        self._cpu_s = {}
        self.peak_bytes = 0
        self.sample()
        self._cpu_at_start_s = sum(self._cpu_s.values())

    def sample(self):
        in_use = 0
        for process in self._root.children(recursive=True):
            with contextlib.suppress(psutil.Error):
                in_use += process.memory_full_info().pss
                self._cpu_s[process.pid] = sum(process.cpu_times()[:2])
        self.peak_bytes = max(self.peak_bytes, in_use)

    @property
    def cpu_s(self):
        return sum(self._cpu_s.values()) - self._cpu_at_start_s


def main():
    with serve() as garden:
        values = {
            "services": {"actuator": {"browser": {"args": shlex.quote(NO_OTHER_HOSTS)}}},
            "schedules": {"garden": {"schedule": "@daily", "url": garden.url, "args": sys.argv[1:]}},
        }
        with Node(containers_of(render(values))) as node:
            node.start(*SERVERS)
            node.start(*WORKERS)
            usage = {name: Usage(node.pid(name)) for name in [*WORKERS, *SERVERS]}
            job = ThreadPoolExecutor().submit(node.run, WALK, within_s=900)
            while not job.done():
                time.sleep(1)
                for each in usage.values():
                    each.sample()
            out = node.path(WALK, "/tmp/out")
            walk = Walk.model_validate_json((out / "walk.json").read_text())
            stored = sum(path.stat().st_size for path in out.rglob("*") if path.is_file())

    assert not walk.error, walk.error
    seconds = (walk.finished_at - walk.started_at).total_seconds()
    print(f"{walk.totals.states} states in {seconds:.0f} s, {stored / MIB:.1f} MiB stored")
    for name, each in usage.items():
        print(f"{name:22} {each.peak_bytes / MIB:5.0f} MiB at most {each.cpu_s:6.1f} s of CPU")


if __name__ == "__main__":
    main()
