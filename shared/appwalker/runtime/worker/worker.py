"""A service's actors, and the chores that run beside them."""

import contextlib
import threading
import time
import uuid
from collections.abc import Callable
from datetime import UTC, datetime

import dramatiq
import structlog

from appwalker.runtime import own_ports
from appwalker.runtime.broker import Broker
from appwalker.runtime.ledger import Ledger, QueueTicket, queue_of
from appwalker.runtime.ledger.entries import model_lane_of
from appwalker.runtime.observer import Observer
from appwalker.runtime.remote_calls import CallQueue
from appwalker.runtime.roster import Member, Roster
from appwalker.runtime.service import Service
from appwalker.runtime.worker.runner import Runner
from appwalker.runtime.worker.sweeper import SWEEP_EVERY_S, Sweeper
from appwalker.storage.archive import Archive
from appwalker.storage.connection import REDIS_AWAY
from appwalker.storage.stores import StoreAway
from appwalker.storage.vault import Vault

_RENEW_EVERY_S = 0.4
"""Far more often than a lease needs, because the reply is how a handler learns that it is called off."""
_ROSTER_EVERY_S = 2.0
_ALLOWANCE_EVERY_S = 0.2
_IDLE_THREAD_WAKES_MS = 1000
_STUCK_AFTER_S = 60.0

log = structlog.get_logger()


class Worker:
    def __init__(
        self,
        service: Service,
        ledger: Ledger,
        archive: Archive,
        vault: Vault,
        *,
        vm_name: str,
        threads: int = 1,
        observer: Observer | None = None,
    ) -> None:
        observer = observer or Observer()
        self.service = service
        self.threads = threads
        self._ledger = ledger
        self._vm_name = vm_name
        self._id = uuid.uuid4().hex
        self._browser_version: str | None = None
        self._roster = Roster(ledger.redis)
        self._calls = CallQueue(ledger.redis, vault, self._id)
        self._runner = Runner(service, ledger, archive, vault, observer)
        self._sweeper = Sweeper(ledger, archive, observer)
        self._stopped = threading.Event()
        self._renewed_at = time.monotonic()

        queues = [service.name, *([queue_of("actuator", vm_name)] if service.name == "actuator" else [])]
        queues = queues if service.takes_any_job else queues[1:]
        self._lanes = [self._lane(queues, threads)]
        if service.model_threads:
            self._lanes.append(self._lane([model_lane_of(queue) for queue in queues], service.model_threads))

    @property
    def busy(self) -> int:
        """How many of its `threads` are at work. Items that wait for a model have threads of their own."""
        return max(0, len(self._runner.leases) - self._runner.leases.thinking)

    @property
    def draining(self) -> bool:
        return self._runner.closing.is_set()

    @property
    def alive(self) -> bool:
        """Whether the heartbeat still runs, with or without Redis."""
        return time.monotonic() - self._renewed_at < _STUCK_AFTER_S

    def start(self) -> None:
        self._report_in()
        if self._keep_to_allowance():
            self.every(_ALLOWANCE_EVERY_S, self._keep_to_allowance)
        for _, actors in self._lanes:
            actors.start()
        self.every(min(_RENEW_EVERY_S, self._ledger.lease_s / 10), self._renew)
        self.every(SWEEP_EVERY_S, self._sweeper.sweep)
        self.every(_ROSTER_EVERY_S, self._report_in)
        self.every(_ROSTER_EVERY_S, self._evict)
        self.every(_ROSTER_EVERY_S, self._ask_version)
        if self.service.name == "actuator":
            self.every(0, self._attend)

    def stop(self, drain_s: float = 0) -> None:
        """Take no more work. What has not ended after `drain_s` goes back to the ledger."""
        for broker, _ in self._lanes:
            broker.closing.set()
        self._runner.closing.set()
        self._runner.leases.surrender(drain_s)
        self._stopped.set()
        for _, actors in self._lanes:
            actors.stop(timeout=0)
        with contextlib.suppress(*REDIS_AWAY):
            self._roster.leave(self._id)

    def every(self, pause_s: float, chore: Callable[[], object]) -> None:
        """Repeat a chore on a thread of its own until the worker stops."""
        name = f"{self.service.name}-{chore.__name__.strip('_')}"
        threading.Thread(target=self._repeat, args=(pause_s, chore), name=name, daemon=True).start()

    def _lane(self, queues: list[str], threads: int) -> tuple[Broker, dramatiq.Worker]:
        broker = Broker(self._ledger.redis, self._ledger.lease_s, slots=threads)
        dramatiq.actor(actor_name=self.service.name, queue_name=queues[0], broker=broker)(self._receive)
        for queue in queues[1:]:
            broker.declare_queue(queue)
        return broker, dramatiq.Worker(broker, worker_threads=threads, worker_timeout=_IDLE_THREAD_WAKES_MS)

    def _repeat(self, pause_s: float, chore: Callable[[], object]) -> None:
        failing = False
        while not self._stopped.is_set():
            try:
                chore()
                failing = False
            except Exception as error:
                if not failing and not self._stopped.is_set():
                    away = isinstance(error, (*REDIS_AWAY, StoreAway))
                    log.warning(
                        "chore failed", chore=chore.__name__, error=type(error).__name__, exc_info=not away
                    )
                failing = True
            self._stopped.wait(max(pause_s, SWEEP_EVERY_S) if failing else pause_s)

    def _receive(self, ticket: dict[str, object]) -> None:
        self._runner.run(QueueTicket.model_validate(ticket))

    def _attend(self) -> None:
        self.service.attend(self._calls, self._ledger)

    def _keep_to_allowance(self) -> bool:
        """What it leaves in the queue keeps its order there. Returns whether the service has one."""
        if allowed := self.service.allowance(self.busy):
            self._lanes[0][0].slots.resize(min(allowed, self.threads))
        return bool(allowed)

    def _renew(self) -> None:
        self._renewed_at = time.monotonic()
        self._runner.leases.renew()

    def _report_in(self) -> None:
        if not self._stopped.is_set():
            self._roster.beat(self._member())

    def _ask_version(self) -> None:
        """Apart from the heartbeat, since the answer may wait for a free browser."""
        version = self._browser_version
        with contextlib.suppress(Exception):  # a tester whose browser does not start is still present
            version = getattr(self.service, "browser_version", None)
        if version != self._browser_version:
            self._browser_version = version
            self._report_in()

    def _evict(self) -> None:
        if cached := self._runner.machines.walk_ids():
            self._runner.machines.evict(cached - self._ledger.running_walks())

    def _member(self) -> Member:
        return Member(
            worker_id=self._id,
            service=self.service.name,
            vm_name=self._vm_name,
            browser_version=self._browser_version,
            capacity=self.threads,
            busy=self.busy,
            seen_at=datetime.now(UTC),
            listens_at=own_ports.addresses(),
            model=getattr(self.service, "model_name", None),
            drives=list(self.service.drives),
        )
