"""How many cores this process may use, by its affinity and its container's quota, how many are idle,
and how much memory it takes.
"""

import contextlib
import os
import time
from pathlib import Path
from typing import NamedTuple

_CGROUP = Path("/sys/fs/cgroup")
_WEIGHS_EVERY_S = 2.0


class Quota(NamedTuple):
    cores: float
    used_s: float
    """By the whole container, so far."""


def quota(cgroup: Path = _CGROUP) -> Quota | None:
    """Of cgroup v2 or v1. None where there is no limit."""
    with contextlib.suppress(OSError, ValueError, KeyError):
        allowed, period = map(int, (cgroup / "cpu.max").read_text().split())
        usage = dict(line.split() for line in (cgroup / "cpu.stat").read_text().splitlines())
        return Quota(allowed / period, int(usage["usage_usec"]) / 1e6)
    with contextlib.suppress(OSError, ValueError):
        names = ("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us", "cpuacct/cpuacct.usage")
        allowed, period, used_ns = (int((cgroup / name).read_text()) for name in names)
        return Quota(allowed / period, used_ns / 1e9) if allowed > 0 else None
    return None


def usable_cores() -> float:
    limit, count = quota(), len(_own_cores())
    return min(count, limit.cores) if limit else count


class Load(NamedTuple):
    idle: float
    """Usable cores that nothing ran on."""
    own: float
    """Cores that this process used."""
    megabytes: float = 0
    """Of this process and all below it."""


class LoadMeter:
    def __init__(self) -> None:
        self._last: _Reading | None = None
        self._weighed_at, self._megabytes = time.monotonic(), 0.0

    def read(self) -> Load:
        """Since it was last read. The first time, nothing counts as idle."""
        before, now = self._last, _reading()
        self._last = now
        if before is None or (seconds := now.at - before.at) <= 0:
            return Load(0, 0)
        idle = (now.idle_s - before.idle_s) / seconds
        if now.quota and before.quota:
            idle = min(idle, now.quota.cores - (now.quota.used_s - before.quota.used_s) / seconds)
        if now.at - self._weighed_at >= _WEIGHS_EVERY_S:
            self._weighed_at, self._megabytes = now.at, _megabytes()
        return Load(max(idle, 0), (now.own_s - before.own_s) / seconds, self._megabytes)


class _Reading(NamedTuple):
    at: float
    idle_s: float
    own_s: float
    quota: Quota | None


def _reading() -> _Reading:
    import psutil

    own = _own_cores()
    idle_s = sum(times.idle for core, times in enumerate(psutil.cpu_times(percpu=True)) if core in own)
    return _Reading(time.monotonic(), idle_s, time.process_time(), quota())


def _megabytes() -> float:
    import psutil

    total, own = 0, psutil.Process()
    for process in (own, *own.children(recursive=True)):
        with contextlib.suppress(psutil.Error):
            memory = process.memory_full_info()
            total += getattr(memory, "pss", memory.uss)
    return total / 1e6


def _own_cores() -> set[int]:
    return os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else set(range(os.cpu_count() or 1))
