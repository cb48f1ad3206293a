"""The CPU time and memory of a tree of processes."""

import contextlib
import re
from collections import Counter

import psutil

_KINDS = {"renderer": "renderer", "gpu-process": "GPU", "zygote": "zygote"}


def megabytes(root):
    """Proportional set size where the system has it, so that pages which processes share count once."""
    total = 0
    for process in _tree(root):
        with contextlib.suppress(psutil.Error):
            memory = process.memory_full_info()
            total += getattr(memory, "pss", memory.rss)
    return total / 1e6


def cpu_seconds(process):
    times = process.cpu_times()
    return times.user + times.system


class CpuByKind:
    """Renderers live too briefly to be sampled, so they are counted through the zygote that reaps them."""

    def __init__(self, root):
        self._root = root
        self._own = {}
        self._renderers = {}

    def sample(self):
        renderers = Counter()
        for process in _tree(self._root):
            with contextlib.suppress(psutil.Error), process.oneshot():
                if not (command := " ".join(process.cmdline())):
                    continue
                kind, times = _kind(process.name(), command), process.cpu_times()
                if kind == "renderer":
                    renderers[process.ppid()] += cpu_seconds(process)
                    continue
                if kind == "zygote":
                    renderers[process.pid] += times.children_user + times.children_system
                self._own[process.pid] = ("browser" if kind == "zygote" else kind), cpu_seconds(process)
        for parent, seconds in renderers.items():
            self._renderers[parent] = max(seconds, self._renderers.get(parent, 0))

    def seconds(self):
        totals = Counter(renderer=sum(self._renderers.values()))
        for kind, seconds in self._own.values():
            totals[kind] += seconds
        return {kind: round(seconds, 1) for kind, seconds in totals.most_common() if seconds >= 0.05}


def _kind(name, command):
    if "NetworkService" in command:
        return "network"
    if found := re.search(r"--type=([\w-]+)", command):
        return _KINDS.get(found[1], "browser")
    if "--remote-debugging-port" in command:
        return "browser"
    return "Redis" if re.match("redis|valkey", name) else "Python"


def _tree(root):
    with contextlib.suppress(psutil.Error):
        return [root, *root.children(recursive=True)]
    return []
