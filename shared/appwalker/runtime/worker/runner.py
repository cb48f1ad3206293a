"""One ticket, from its claim to its result."""

import contextlib
import threading
import time
import traceback
import uuid
from collections.abc import Sequence

import structlog

from appwalker.errors import AppWalkerError
from appwalker.records.login import Login
from appwalker.runtime.checkpoints import Checkpoints
from appwalker.runtime.ledger import Claim, Ledger, QueueTicket
from appwalker.runtime.ledger.entries import unpack
from appwalker.runtime.messages import Expanded, Message, Publish, Tallied
from appwalker.runtime.observer import ItemOutcome, Observer
from appwalker.runtime.service import Service, Work
from appwalker.runtime.worker.facilities import LedgerSharedState, RetryingFiles, RetryingStore
from appwalker.runtime.worker.leases import Lease, Leases
from appwalker.runtime.worker.machines import Machines
from appwalker.runtime.worker.turns import Turns
from appwalker.storage.archive import Archive
from appwalker.storage.connection import REDIS_AWAY, WorkLost, retrying
from appwalker.storage.stores import StoreError
from appwalker.storage.vault import Vault, WrongKey

MAX_ATTEMPTS = 4
_ALONE_AFTER_FAILURES = 2
_MAX_ERROR_CHARACTERS = 300

log = structlog.get_logger()


class Runner:
    def __init__(
        self, service: Service, ledger: Ledger, archive: Archive, vault: Vault, observer: Observer
    ) -> None:
        self._service = service
        self._ledger = ledger
        self._archive = archive
        self._vault = vault
        self._observer = observer
        self._remembered_kinds = [kind.model_fields["kind"].default for kind in service.remembers]
        self._turns = Turns()
        self._checkpoints = Checkpoints(archive, ledger)
        self.leases = Leases(ledger)
        self.machines = Machines(service, ledger)
        self.closing = threading.Event()

    def run(self, ticket: QueueTicket) -> None:
        token = uuid.uuid4().hex
        context = structlog.contextvars.bound_contextvars(
            service=self._service.name, walk_id=ticket.walk_id, item_id=ticket.item_id
        )
        turn = self._turns.take(alone=ticket.failures >= _ALONE_AFTER_FAILURES)
        with context, turn, contextlib.suppress(WorkLost):
            claim = retrying(lambda: self._ledger.claim(ticket, token, self._remembered_kinds), self.closing)
            if claim is None:
                return
            if ticket.failures < _ALONE_AFTER_FAILURES <= claim.failures:
                # An old ticket, back from a dead worker, made no room for the item. The next one will.
                retrying(lambda: self._ledger.release(claim), self.closing)
                return
            began = time.monotonic()
            with self.leases.holding(claim) as lease:
                outcome = self._attempt(lease)
            seconds = time.monotonic() - began
            log.info("item", outcome=outcome, attempt=claim.attempt, seconds=round(seconds, 3))
            self._observer.attempted(claim.item_id.partition(":")[0], outcome, claim.attempt, seconds)

    def _attempt(self, lease: Lease) -> ItemOutcome:
        claim, login = lease.claim, None
        try:
            if self.closing.is_set():
                raise WorkLost
            if claim.failures >= MAX_ATTEMPTS:
                self._give_up(lease)
                return "given_up"
            message = unpack(claim.body)
            if isinstance(message, self._service.remembers):
                self._remember(message, lease)
            else:
                login = self._login(lease)
                self._handle(message, lease, login)
        except Exception as error:
            if isinstance(error, WorkLost) or lease.lost.is_set():
                retrying(lambda: self._ledger.release(claim), self.closing)
                return "lost"
            reason = _report(error, login)
            # A walk that went on without its login would mislead, and a full store stays full.
            if isinstance(error, WrongKey) or (isinstance(error, StoreError) and claim.item_id == "publish"):
                retrying(lambda: self._ledger.abort(claim, reason), lease.lost)
            elif claim.failures >= MAX_ATTEMPTS:
                retrying(lambda: self._ledger.abort(claim, self._why_given_up(claim)), lease.lost)
            else:
                retrying(lambda: self._ledger.release(claim, reason), lease.lost)
            return "failed"
        return "done"

    def _remember(self, message: Message, lease: Lease) -> None:
        claim = lease.claim
        memory = retrying(lambda: self.machines.borrow(claim), lease.lost)
        before = dict(memory.machine.progress())
        follow_ups = memory.machine.apply(message)
        after = dict(memory.machine.progress())
        snapshot = memory.snapshot()
        if not retrying(lambda: self._ledger.complete(claim, follow_ups, counters=after), lease.lost):
            raise WorkLost
        self.machines.give_back(claim, memory)
        if snapshot:
            with contextlib.suppress(*REDIS_AWAY):
                self._ledger.show(claim, snapshot)
        gained = {name: count - before.get(name, 0) for name, count in after.items()}
        self._observer.completed(message, gained)

    def _handle(self, message: Message, lease: Lease, login: Login | None) -> None:
        claim = lease.claim
        files = RetryingFiles(self._archive.files(claim.walk_id), lease)
        store = RetryingStore(self._archive.store, lease)
        shared = LedgerSharedState(self._ledger, self._vault, lease)
        alone = claim.failures >= _ALONE_AFTER_FAILURES
        work = Work(
            claim.job, claim.attempt, files, shared, login, lease.cancelled, alone, self._checkpoints, store
        )
        follow_ups = self._service.handle(message, work)
        _note_wait(claim, follow_ups)
        status = files.published.status if files.published and isinstance(message, Publish) else None
        if lease.lost.is_set():  # the result may be cut short, and the item will run again
            raise WorkLost
        if not retrying(lambda: self._ledger.complete(claim, follow_ups, final_status=status), lease.lost):
            raise WorkLost
        self._observer.completed(message, {})

    def _give_up(self, lease: Lease) -> None:
        claim = lease.claim
        # Where even giving up loses its worker again and again, the message is not opened any more.
        hopeless = claim.failures >= 2 * MAX_ATTEMPTS
        follow_ups = None if hopeless else self._service.give_up(unpack(claim.body), claim.last_error)
        if follow_ups is None:
            retrying(lambda: self._ledger.abort(claim, self._why_given_up(claim)), lease.lost)
        else:
            retrying(lambda: self._ledger.complete(claim, follow_ups), lease.lost)

    def _login(self, lease: Lease) -> Login | None:
        if self._service.name != "actuator":
            return None
        sealed = retrying(lambda: self._ledger.sealed_login(lease.claim.walk_id), lease.lost)
        return self._vault.unseal_login(sealed) if sealed else None

    def _why_given_up(self, claim: Claim) -> str:
        return f"The {self._service.name} failed {MAX_ATTEMPTS} times on {claim.item_id}: {claim.last_error}"


def _note_wait(claim: Claim, follow_ups: Sequence[Message]) -> None:
    """A ticket goes out only while its walk may have one more browser, so its wait is browser time lost."""
    for follow_up in follow_ups:
        if isinstance(follow_up, Expanded | Tallied):
            follow_up.tally.seconds_by_phase["queue"] = claim.waited_s


def _report(error: Exception, login: Login | None) -> str:
    """Log the failure, and return it as one line. Neither holds the login's secrets."""
    from appwalker.secrets.redaction import Redactor

    redactor = Redactor(login)
    log.error("item failed", exception=redactor.text("".join(traceback.format_exception(error))))
    line = str(error) if isinstance(error, AppWalkerError) else f"{type(error).__name__}: {error}"
    return " ".join(redactor.text(line).split())[:_MAX_ERROR_CHARACTERS] or type(error).__name__
