"""Runs containers' commands as processes on this machine.

Programs on this machine stand in for the images. Mounted folders move into a scratch folder, and ports
and Service names to loopback; all else is as the manifest has it, and no other variable is passed on.
"""

import contextlib
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx

from appwalker.runtime.children import Child
from tests.deploy.tools import PATH, ROOT, free_ports, tool
from tests.support.requires import program
from tests.support.servers import until


def _entry_point_of(image):
    if image.startswith("redis:"):
        return []
    if image.startswith("pgsty/silo:"):
        return [tool("minio")]
    line = re.search(r"^ENTRYPOINT (.*)", (ROOT / "Dockerfile").read_text(), re.MULTILINE)
    init, separator, *command = json.loads(line[1])
    assert (init, separator) == ("tini", "--")
    return command


class Node:
    def __init__(self, containers):
        self.containers = containers
        listeners = [name for name, each in containers.items() if each.port]
        self.ports = dict(zip(listeners, free_ports(len(listeners)), strict=True))
        # Not pytest's folder: Chromium keeps a socket beneath this one, and a socket's path must be short.
        self._folder = Path(tempfile.mkdtemp(prefix="aw-"))
        self._children = {}
        self._http = httpx.Client(trust_env=False)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for child in self._children.values():
            child.stop()
        self._http.close()
        shutil.rmtree(self._folder, ignore_errors=True)

    def start(self, *names):
        """Returns once their readiness probes pass."""
        for name in names:
            self._children[name] = Child(self._command(name), log=self._folder / f"{name}.log")
        for name in names:
            until(lambda name=name: self._is_ready(name), within_s=120)

    def kill(self, name):
        self._children[name].stop()
        until(lambda: not self._listens(name))

    def run(self, name, within_s=240):
        """A Job's container, to its end."""
        try:
            return subprocess.run(self._command(name), capture_output=True, text=True, timeout=within_s)
        except subprocess.TimeoutExpired as late:
            logs = [f"{log.name}:\n{log.read_text()[-2000:]}" for log in self._folder.glob("*.log")]
            raise AssertionError("\n".join([f"{name} did not end: {late.stderr}", *logs])) from None

    def passes(self, name, probe):
        probe = self.containers[name].probes[probe]
        if "exec" in probe:
            words = [self._moved(name, word) for word in probe["exec"]["command"]]
            command = self._with_environment(name, words)
            return self._listens(name) and subprocess.run(command, capture_output=True).returncode == 0
        if "tcpSocket" in probe:
            return self._listens(name)
        with contextlib.suppress(httpx.TransportError):
            url = f"http://127.0.0.1:{self.ports[name]}{probe['httpGet']['path']}"
            return self._http.get(url, timeout=probe["timeoutSeconds"]).is_success
        return False

    def pid(self, name):
        return self._children[name].pid

    def path(self, name, inside):
        return self._folder / name / inside.lstrip("/")

    def _is_ready(self, name):
        assert self._children[name].running, (self._folder / f"{name}.log").read_text()
        return self._listens(name) and self.passes(name, "readiness")

    def _listens(self, name):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.ports[name])) == 0

    def _command(self, name):
        container = self.containers[name]
        for folder in {"/tmp", *container.folders}:
            self.path(name, folder).mkdir(parents=True, exist_ok=True)
        for path, text in container.files.items():
            self.path(name, path).write_text(text)
        arguments = [self._moved(name, word) for word in container.arguments]
        command = [*(container.entry_point or _entry_point_of(container.image)), *arguments]
        if command[0] == "redis-server":
            command = [program("redis-server", "valkey-server"), *command[1:], "--bind", "127.0.0.1"]
        return self._with_environment(name, command)

    def _with_environment(self, name, command):
        scratch = self.path(name, "/tmp")
        environment = {
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), PATH]),
            "HOME": scratch,
            "TMPDIR": scratch,
            "APPWALKER_METRICS_HOST": "127.0.0.1",
            "APPWALKER_CHROMIUM": os.environ.get("APPWALKER_CHROMIUM", ""),
            "MINIO_CI_CD": "on",
            **{key: self._moved(name, value) for key, value in self.containers[name].environment.items()},
        }
        variables = [f"{key}={value}" for key, value in environment.items()]
        return ["env", "-i", *variables, *command]

    def _moved(self, name, text):
        own = self.containers[name]
        if any(text == folder or text.startswith(f"{folder}/") for folder in own.folders):
            return str(self.path(name, text))
        if text == "0.0.0.0":
            return "127.0.0.1"
        if text == f":{own.port}":
            return f"127.0.0.1:{self.ports[name]}"
        for other, port in self.ports.items():
            text = text.replace(f"//{self.containers[other].address}", f"//127.0.0.1:{port}")
        return re.sub(rf"(?<![\w/]){own.port}(?![\w/])", str(self.ports[name]), text) if own.port else text
