"""Small services that take a walk through the real ledger and workers, with no browser."""

import contextlib
from datetime import UTC, datetime

from appwalker.client import Client
from appwalker.records.config import WalkConfig
from appwalker.records.exploration import Run, Tally
from appwalker.records.job import WalkJob
from appwalker.records.scenario import ScenarioResult
from appwalker.runtime import messages as m
from appwalker.runtime.broker import Broker
from appwalker.runtime.ledger import Ledger
from appwalker.runtime.service import Service
from appwalker.runtime.worker import Worker
from appwalker.storage.archive import Archive, blank_walk
from appwalker.storage.connection import local_redis
from appwalker.storage.stores.folder import FolderStore
from appwalker.storage.vault import Vault
from tests.support.servers import RedisServer


def job(**config):
    """`max_states` is the number of expansions."""
    return WalkJob(
        app_url="http://127.0.0.1/", app_name="toy", config=WalkConfig(**{"max_states": 3} | config)
    )


class Counting:
    """Sends every expansion at once, and counts each result as a state."""

    def __init__(self, job):
        self.job, self.states = job, 0

    def apply(self, message):
        if isinstance(message, m.StartWalk):
            return [m.Expand(seq=seq, actions=[]) for seq in range(self.job.config.max_states)]
        if isinstance(message, m.Expanded):
            self.states += 1
            return []
        walk = blank_walk(self.job, message.started_at)
        walk.status = "stopped" if message.halted == "stopped" else "completed"
        walk.end_reason = message.halted or "exhausted"
        walk.finished_at = datetime.now(UTC)
        walk.totals.states = self.states
        return [m.Publish(walk=walk)]

    def progress(self):
        return {"states": self.states}


class Frontier(Service):
    name = "frontier"
    remembers = (m.StartWalk, m.Expanded, m.Drained)

    def machine(self, job):
        return Counting(job)


class Actuator(Service):
    """Calls `act(message, work)` for each item."""

    name = "actuator"
    browser_version = "Toy/1"

    def __init__(self, act=lambda message, work: None):
        self.act = act

    def handle(self, message, work):
        self.act(message, work)
        if isinstance(message, m.Expand):
            return [m.Expanded(seq=message.seq, tally=Tally(seconds_by_phase={"settle": 0.5}))]
        return [
            m.Tallied(replay_id=message.replay_id, tally=Tally()),
            m.CheckReplay(replay=message, run=Run()),
        ]


class Diagnostics(Service):
    """A replay's outcome is the value of its first step."""

    name = "diagnostics"

    def handle(self, message, work):
        result = ScenarioResult(outcome=message.replay.steps[0].value)
        return [m.Replayed(replay_id=message.replay.replay_id, asker=message.replay.asker, result=result)]


class Emitter(Service):
    name = "emitter"

    def handle(self, message, work):
        work.files.publish(message.walk, message.scenarios)
        return []


class Fleet(contextlib.ExitStack):
    """A client, and workers that are started one by one. `redis` is a RedisServer or a client."""

    def __init__(self, redis, folder, *, archive=None, lease_s=10):
        super().__init__()
        redis = local_redis(redis.socket) if isinstance(redis, RedisServer) else redis
        self.ledger = Ledger(redis, lease_s)
        self.broker = Broker(redis, lease_s)
        self.archive = archive or Archive(FolderStore(folder))
        self.vault = Vault.temporary()
        self.client = Client(self.ledger, self.archive, self.vault)

    def start(self, *services, vm_name="toy", threads=2, **options):
        """Returns the last worker."""
        for service in services:
            worker = Worker(
                service, self.ledger, self.archive, self.vault, vm_name=vm_name, threads=threads, **options
            )
            self.callback(worker.stop)
            worker.start()
        return worker
