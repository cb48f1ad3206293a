"""A fleet of real worker processes, on a real Redis that keeps an AOF and a real MinIO."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import httpx
import psutil

from appwalker.client import Client
from appwalker.runtime.metrics import SERVICES
from appwalker.settings import Settings, variable
from tests.support.servers import MinioServer, RedisServer, free_port, until

APPWALKER = [sys.executable, "-m", "appwalker_services.cli"]
VAULT_KEY = "test-vault-key-0123456789-0123456789"


def environment(**settings):
    """This process's variables, with `Settings` fields over them. None leaves one unset."""
    return os.environ | {variable(name): str(value) for name, value in settings.items() if value is not None}


class Result(NamedTuple):
    """What of a walk may depend neither on its workers nor on their faults."""

    ending: tuple
    states: list
    transitions: list
    findings: list


def result_of(walk):
    return Result(
        (walk.status, walk.end_reason, walk.error, walk.totals.scenarios_emitted),
        [(s.route_template, s.depth, s.state_id, s.screen_id, s.parent_state_id) for s in walk.states],
        [(t.target_label, t.outcome, t.from_state_id, t.to_state_id) for t in walk.transitions],
        sorted((f.category, f.cause_key, f.severity, f.reproduction.status) for f in walk.findings),
    )


class WorkerProcess:
    def __init__(self, service, settings, log, launcher=()):
        self.service, self.log = service, log
        self._argv, self._env = [*launcher, *APPWALKER, "worker", service], environment(**settings)
        self.start()

    def start(self):
        with self.log.open("ab") as output:
            self._log_start = output.tell()
            self.process = subprocess.Popen(self._argv, env=self._env, stdout=output, stderr=output, cwd="/")

    @property
    def running(self):
        return self.process.poll() is None

    def events(self, name):
        """Those of its log lines since its last start."""
        lines = self.log.read_bytes()[self._log_start :].split(b"\n")[:-1]
        return [
            e for e in (json.loads(line) for line in lines if line.startswith(b"{")) if e["event"] == name
        ]

    def await_start(self):
        until(lambda: self.events("worker started") or not self.running, 120)
        assert self.running, self.log.read_text()

    def get(self, path):
        port = self.events("worker started")[0]["metrics_port"]
        return httpx.get(f"http://127.0.0.1:{port}{path}", trust_env=False, timeout=30)

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def kill(self):
        self.process.kill()
        self.process.wait()


class ProcessFleet(contextlib.ExitStack):
    def __init__(self, **settings):
        super().__init__()
        self._own_settings = settings
        self.workers = []

    def __enter__(self):
        with contextlib.ExitStack() as on_failure:
            on_failure.push(self)
            self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="aw-fleet-")))
            self.redis_port = free_port()
            self.redis = self.enter_context(RedisServer("--port", self.redis_port, "--appendonly", "yes"))
            self.minio = self.enter_context(MinioServer())
            self.settings = {
                "redis_url": f"redis://127.0.0.1:{self.redis_port}/0",
                **self.minio.settings(),
                "vault_key": VAULT_KEY,
                "metrics_host": "127.0.0.1",
                "metrics_port": 0,
                **self._own_settings,
            }
            self.client = self.enter_context(Client.of(Settings(**self.settings)))
            on_failure.pop_all()
        return self

    def add(self, service, launcher=(), **settings):
        name = f"{service}-{len(self.workers) + 1}"
        settings = {"vm_name": name} | self.settings | settings
        worker = WorkerProcess(service, settings, self.folder / f"{name}.log", launcher)
        self.callback(worker.kill)
        self.workers.append(worker)
        return worker

    def start(self, *services, **options):
        """All five, unless some are named."""
        started = [self.add(service, **options) for service in services or SERVICES]
        for worker in started:
            worker.await_start()
        return started

    def of(self, service):
        return [worker for worker in self.workers if worker.service == service]

    def revive(self):
        """Start again each worker that has ended, as an orchestrator would."""
        for worker in self.workers:
            if not worker.running:
                worker.start()

    def command(self, *arguments, **settings):
        return subprocess.run(
            [*APPWALKER, *map(str, arguments)],
            env=environment(**self.settings | settings),
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
