"""A worker's Prometheus metrics. No label holds a walk, an app, a URL or a tester, so each is bounded.

Counters are this process's own: sum them. Gauges describe the whole fleet, and every worker that
reports them reports the same values: take their `max`. No label is called `service`, since
Kubernetes service discovery takes that name.
"""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from typing import get_args

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector, disable_created_metrics
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from appwalker.records.base import SEVERITIES
from appwalker.records.walk import Walk
from appwalker.runtime.inbox import Inbox
from appwalker.runtime.ledger import Backlog, Ledger
from appwalker.runtime.messages import Expanded, Message, MissionEnded, Publish, ServiceName, Tallied
from appwalker.runtime.observer import ItemOutcome, Observer
from appwalker.runtime.roster import Roster
from appwalker.storage.connection import REDIS_AWAY
from appwalker.storage.stores import Store, StoreAway, StoreError, T, WrappedStore

SERVICES: tuple[ServiceName, ...] = get_args(ServiceName)
MAX_PHASES = 20
"""Phases past this many are counted as `other`."""
LARGE_FLEET = 50
"""Among more workers than this, actuators leave the gauges to the other services.

A reading goes through every worker and walk, so one for each tester would cost the square of their number.
"""

_QUEUE_GAUGES: dict[str, tuple[str, Callable[[list[Backlog]], float]]] = {
    "queue_depth": ("Items that a free worker could start now.", lambda rows: sum(row.ready for row in rows)),
    "queue_age_seconds": (
        "How long the oldest ticket has waited for a worker.",
        lambda rows: max((row.oldest_wait_s for row in rows), default=0),
    ),
    "items_running": ("Items that a worker holds.", lambda rows: sum(row.running for row in rows)),
    "items_thinking": ("Items that wait for a model.", lambda rows: sum(row.thinking for row in rows)),
}
_ITEM_BUCKETS_S = (0.01, 0.05, 0.25, 1, 2.5, 5, 10, 30, 60, 180)
_WALK_BUCKETS_S = (10, 30, 60, 120, 300, 600, 1200, 3600)


class Metrics(Observer):
    def __init__(self, service: ServiceName, ledger: Ledger) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self.registry = CollectorRegistry()
        self.registry.register(_FleetGauges(service, ledger))
        ProcessCollector(registry=self.registry)
        self._service = service
        self._phases: set[str] = set()

        self._items = self._counter("items", "Attempts at items.", "component", "outcome")
        self._retries = self._counter("retries", "Attempts after an item's first.", "component")
        self._states = self._counter("states", "States found.")
        self._actions = self._counter("actions", "Inputs made while exploring.")
        self._phase_seconds = self._counter("phase_seconds", "Browser time.", "phase")
        self._walks = self._counter("walks", "Walks that ended.", "status")
        self._findings = self._counter("findings", "Findings of walks that ended.", "severity")
        self._proofs = self._counter("proofs", "What became of those walks' candidates.", "outcome")
        self._jobs = self._counter("jobs", "JSON jobs taken from the inbox.", "outcome")
        self._store_errors = self._counter("store_errors", "Failed calls to the object store.", "operation")
        self._item_seconds = self._seconds(
            "item", "The time that one attempt took.", _ITEM_BUCKETS_S, "component", "kind"
        )
        self._walk_seconds = self._seconds("walk", "From a walk's submission to its report.", _WALK_BUCKETS_S)

        # A series that first appears at 1 shows no increase, so each known one starts at 0.
        self._retries.labels(service)
        for outcome in get_args(ItemOutcome):
            self._items.labels(service, outcome)
        for counter, values in (
            (self._walks, ("completed", "stopped", "error")),
            (self._findings, SEVERITIES),
            (self._proofs, ("reproduced", "flaky", "crash_log", "dropped", "blocked")),
            (self._jobs, ("accepted", "refused")),
            (self._store_errors, ("put", "get", "keys", "delete", "check")),
        ):
            for value in values:
                counter.labels(value)

    def attempted(self, kind: str, outcome: ItemOutcome, attempt: int, seconds: float) -> None:
        self._items.labels(self._service, outcome).inc()
        self._item_seconds.labels(self._service, kind).observe(seconds)
        if attempt > 1:
            self._retries.labels(self._service).inc()

    def completed(self, message: Message, gained: Mapping[str, int]) -> None:
        # States that merge once a route template is learned make a counter fall.
        self._states.inc(max(0, gained.get("states", 0)))
        self._actions.inc(max(0, gained.get("actions", 0)))
        if isinstance(message, Expanded | Tallied | MissionEnded):
            for phase, seconds in message.tally.seconds_by_phase.items():
                self._phase_seconds.labels(self._bounded(phase)).inc(max(0, seconds))
        elif isinstance(message, Publish):
            self._published(message.walk)

    def walk_broke(self) -> None:
        self._walks.labels("error").inc()

    def job_taken(self, *, accepted: bool) -> None:
        self._jobs.labels("accepted" if accepted else "refused").inc()

    def watching(self, store: Store) -> Store:
        """The same store, with its failures counted."""
        return _WatchedStore(store, self._store_errors)

    def _published(self, walk: Walk) -> None:
        self._walks.labels(walk.status).inc()
        if walk.finished_at:
            self._walk_seconds.observe((walk.finished_at - walk.started_at).total_seconds())
        for finding in walk.findings:
            self._findings.labels(finding.severity).inc()
            self._proofs.labels(finding.reproduction.status).inc()
        self._proofs.labels("dropped").inc(walk.coverage.dropped_candidates)
        self._proofs.labels("blocked").inc(len(walk.coverage.unproven))

    def _bounded(self, phase: str) -> str:
        if len(self._phases) < MAX_PHASES:
            self._phases.add(phase)
        return phase if phase in self._phases else "other"

    def _seconds(self, name: str, help: str, buckets: tuple[float, ...], *labels: str) -> Histogram:
        return Histogram(f"appwalker_{name}_seconds", help, labels, buckets=buckets, registry=self.registry)

    def _counter(self, name: str, help: str, *labels: str) -> Counter:
        return Counter(f"appwalker_{name}_total", help, labels, registry=self.registry)


class _FleetGauges(Collector):
    """Read from Redis at each scrape. While Redis is away they are absent, not zero."""

    def __init__(self, service: ServiceName, ledger: Ledger) -> None:
        self._service = service
        self._ledger = ledger

    def collect(self) -> list[GaugeMetricFamily]:
        gauges, is_up = [], False
        with contextlib.suppress(*REDIS_AWAY):
            if self._service != "actuator" or Roster(self._ledger.redis).size() <= LARGE_FLEET:
                gauges = list(self._read())
            is_up = True
        return [*gauges, _gauge("redis_up", "Whether this worker reaches Redis.", is_up)]

    def _read(self) -> Iterator[GaugeMetricFamily]:
        walks = self._ledger.running_walks()
        rows = [row for walk_id in walks for row in self._ledger.backlog(walk_id)]
        queues = {service: [row for row in rows if row.service == service] for service in SERVICES}
        members = Roster(self._ledger.redis).members()
        testers = [member for member in members if member.service == "actuator"]
        inbox = Inbox(self._ledger.redis)

        for name, (help, figure) in _QUEUE_GAUGES.items():
            yield _gauges(name, help, "queue", {service: figure(own) for service, own in queues.items()})
        workers = {service: sum(member.service == service for member in members) for service in SERVICES}
        yield _gauges("workers", "Workers with a heartbeat.", "component", workers)
        yield _gauge("testers_busy", "Browsers at work.", sum(row.running for row in queues["actuator"]))
        yield _gauge("testers_capacity", "Browsers in all.", sum(tester.capacity for tester in testers))
        yield _gauge("walks_running", "Walks and replays that have not ended.", len(walks))
        yield _gauge("jobs_waiting", "JSON jobs that are not yet walks.", inbox.waiting())
        yield _gauge("dead_letters", "Refused JSON jobs that nobody has cleared.", inbox.dead_count())


def _gauge(name: str, help: str, value: float) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"appwalker_{name}", help, value=value)


def _gauges(name: str, help: str, label: str, values: Mapping[ServiceName, float]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"appwalker_{name}", help, labels=[label])
    for service, value in values.items():
        family.add_metric([service], value)
    return family


class _WatchedStore(WrappedStore):
    def __init__(self, store: Store, errors: Counter) -> None:
        super().__init__(store)
        self._errors = errors

    def _around(self, operation: str, call: Callable[[], T]) -> T:
        try:
            return call()
        except (StoreAway, StoreError):
            self._errors.labels(operation).inc()
            raise
