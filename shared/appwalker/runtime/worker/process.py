"""The life of a fleet's worker process: check the settings, work, drain."""

import contextlib
import socket
import threading
from collections.abc import Callable

import structlog

from appwalker.runtime import own_ports
from appwalker.runtime.inbox import Taken
from appwalker.runtime.ledger import Ledger
from appwalker.runtime.logs import log_to
from appwalker.runtime.messages import ServiceName
from appwalker.runtime.metrics import Metrics
from appwalker.runtime.service import Service
from appwalker.runtime.worker.endpoints import serving
from appwalker.runtime.worker.intake import Intake
from appwalker.runtime.worker.worker import Worker
from appwalker.settings import Settings
from appwalker.storage.archive import Archive
from appwalker.storage.archive.index import WalkIndex
from appwalker.storage.connection import REDIS_AWAY, check_servers, fleet_redis
from appwalker.storage.stores import open_store
from appwalker.storage.vault import Vault

_THREADS = 4
"""For a service with no browser, so that one walk's report or slow store call holds up no other walk."""

log = structlog.get_logger()


def run_worker(
    name: ServiceName,
    make_service: Callable[[], Service],
    settings: Settings,
    until: threading.Event,
    job_starter: Callable[[Ledger, Archive, Vault], Callable[[Taken], str]] | None = None,
) -> None:
    """The service is made only once the settings have proved right.

    With a `job_starter` the worker also takes jobs from the inbox.
    """
    ledger = Ledger(fleet_redis(settings), settings.lease_s)
    metrics = Metrics(name, ledger)
    archive = Archive(metrics.watching(open_store(settings)), WalkIndex(ledger.redis))
    vault = Vault.of(settings)
    check_servers(ledger.redis, archive.store)
    log_to(None, settings.log_level)

    with contextlib.ExitStack() as stack:
        service = stack.enter_context(contextlib.closing(make_service()))
        # Asking raises where the browser does not start. Such a tester would end every walk that it took.
        browser = getattr(service, "browser_version", None)
        threads = settings.browsers if name == "actuator" else _THREADS
        worker = Worker(
            service, ledger, archive, vault, vm_name=settings.vm_name, threads=threads, observer=metrics
        )
        started = threading.Event()

        def health() -> str | None:
            return None if worker.alive else "the heartbeat is stuck"

        def readiness() -> str | None:
            if worker.draining or not started.is_set():
                return "draining" if worker.draining else "starting"
            try:
                ledger.redis.ping()
            except REDIS_AWAY:
                return "Redis does not answer"
            return health()

        port = settings.metrics_port
        if port is not None:
            probes = {"/healthz": health, "/readyz": readiness}
            port = stack.enter_context(serving(settings.metrics_host, port, metrics.registry, probes))
            own_ports.claim(port)
            if settings.metrics_port:  # as in a container, whose own name is in its hosts file
                with contextlib.suppress(OSError):
                    own_ports.claim(port, socket.gethostbyname(socket.gethostname()))
        stack.callback(worker.stop, settings.drain_s)
        worker.start()
        if job_starter:
            worker.every(0, Intake(ledger, job_starter(ledger, archive, vault), metrics).admit_next)
        started.set()
        log.info("worker started", service=name, vm_name=settings.vm_name, browser=browser, metrics_port=port)
        # A signal that lands on another thread is handled only when this one wakes.
        while not until.wait(0.2):
            pass
        log.info("worker draining", service=name, busy=worker.busy)
    log.info("worker stopped", service=name)
