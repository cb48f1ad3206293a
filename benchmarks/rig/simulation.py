"""A fleet whose actuators sleep where real ones would browse. All the rest is real."""

import contextlib
import gc
import json
import multiprocessing
import tempfile
import time
from pathlib import Path

import psutil

from appwalker.runtime.logs import log_to
from appwalker.runtime.messages import CheckEvidence
from appwalker.runtime.service import Service
from appwalker.storage.connection import local_redis
from appwalker_services.actuator.service import ActuatorService
from appwalker_services.cli.embedded import make_service
from appwalker_services.cli.main import GC_THRESHOLDS
from benchmarks.rig import tree_app
from benchmarks.rig.forecast import BROWSERS_PER_TESTER
from benchmarks.rig.usage import cpu_seconds
from tests.support import paper_app
from tests.support.servers import RedisServer
from tests.support.toy_services import Fleet

_GROUPS = {"frontier": ["frontier"], "others": ["diagnostics", "deduper", "emitter"]}


class SimulatedActuator(Service):
    """Each job's start and length go to `jobs`. Its evidence is empty, so diagnostics has little to do."""

    name = "actuator"
    model_threads = ActuatorService.model_threads

    def __init__(self, pages, buttons, action_s, jobs):
        self._pages, self._buttons, self._action_s, self._jobs = pages, buttons, action_s, jobs

    def handle(self, message, work):
        began, seconds = time.monotonic(), len(message.actions) * self._action_s
        answer = paper_app.answer(
            message, lambda path: tree_app.observation(path, self._pages, self._buttons)
        )
        answer.tally.seconds_by_phase = {"act": seconds}
        work.cancelled.wait(began + seconds - time.monotonic())
        self._jobs.append((began, seconds))
        return [answer, CheckEvidence(seq=message.seq)]


class Simulation(contextlib.ExitStack):
    """One process for the frontier, one for the actuators and one for the other services."""

    def __init__(self, actuators, **app):
        super().__init__()
        self._testers, self._app = actuators // BROWSERS_PER_TESTER, app
        self._pipes, self._processes = {}, {}

    def __enter__(self):
        redis = self.enter_context(RedisServer())
        self._folder = folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self.client = Fleet(redis, folder / "store").client
        self._processes["Redis"] = psutil.Process(self.client.ledger.redis.info("server")["process_id"])
        for group in (*_GROUPS, "actuators"):
            self._pipes[group], theirs = multiprocessing.Pipe()
            arguments = group, redis.socket, folder, self._testers, self._app, theirs
            process = multiprocessing.get_context("spawn").Process(target=_serve, args=arguments, daemon=True)
            process.start()
            theirs.close()
            self.callback(process.kill)
            self._processes[group] = psutil.Process(process.pid)
        for pipe in self._pipes.values():
            pipe.recv()
        return self

    def cpu_seconds(self):
        return {name: cpu_seconds(process) for name, process in self._processes.items()}

    def jobs(self):
        self._pipes["actuators"].send(None)
        return self._pipes["actuators"].recv()

    def items(self):
        """How many of the ledger's items were done, by all services."""
        lines = (line for log in self._folder.glob("*.log") for line in log.read_text().splitlines())
        return sum(json.loads(line)["event"] == "item" for line in lines)


def _serve(group, socket, folder, testers, app, pipe):
    gc.set_threshold(*GC_THRESHOLDS)  # as `appwalker worker` does
    log_to(folder / f"{group}.log", "info")
    fleet, jobs = Fleet(local_redis(socket), folder / "store"), []
    for name in _GROUPS.get(group, ()):
        fleet.start(make_service(name, None), threads=1)
    for number in range(testers if group == "actuators" else 0):
        actuator = SimulatedActuator(**app, jobs=jobs)
        fleet.start(actuator, vm_name=f"tester-{number}", threads=BROWSERS_PER_TESTER)
    with contextlib.suppress(EOFError):
        while True:
            pipe.send(jobs)
            pipe.recv()
