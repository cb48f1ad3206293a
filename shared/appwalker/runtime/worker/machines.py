"""One service's machines, kept in memory and caught up from the ledger's journals."""

import time
from collections.abc import Set
from dataclasses import dataclass

from appwalker.records.snapshot import Snapshot
from appwalker.runtime.ledger import Claim, Ledger
from appwalker.runtime.service import Machine, Service
from appwalker.storage.connection import WorkLost

_SNAPSHOT_SHARE = 0.02
"""The most of its time that a machine spends on snapshots."""


@dataclass
class Memory:
    machine: Machine
    taken: int = 0
    last_item_id: str = ""
    next_snapshot_at: float = 0

    def snapshot(self) -> Snapshot | None:
        """None where the machine has nothing for watchers, or gave them something too recently."""
        take = getattr(self.machine, "snapshot", None)
        if take is None or time.monotonic() < self.next_snapshot_at:
            return None
        began = time.thread_time()
        snapshot: Snapshot = take()
        self.next_snapshot_at = time.monotonic() + (time.thread_time() - began) / _SNAPSHOT_SHARE
        return snapshot

    def note(self, item_id: str) -> None:
        self.taken += 1
        self.last_item_id = item_id


class Machines:
    """A machine leaves the cache while in use, so one that failed or lost its claim is not used again."""

    def __init__(self, service: Service, ledger: Ledger) -> None:
        self._service = service
        self._ledger = ledger
        self._cache: dict[str, Memory] = {}

    def borrow(self, claim: Claim) -> Memory:
        """The walk's machine, as it is after every message of the journal."""
        memory = self._cache.pop(claim.walk_id, None)
        if memory is None or not self._agrees(memory, claim):
            memory = Memory(self._service.machine(claim.job))
        missed = self._ledger.journal(claim.walk_id, self._service.name, memory.taken, claim.journal_length)
        for item_id in missed:
            message = self._ledger.message(claim.walk_id, item_id)
            if message is None:
                raise WorkLost
            memory.machine.apply(message)
            memory.note(item_id)
        return memory

    def give_back(self, claim: Claim, memory: Memory) -> None:
        """Call this once the claim's message has joined the journal."""
        memory.note(claim.item_id)
        self._cache[claim.walk_id] = memory

    def walk_ids(self) -> set[str]:
        return set(self._cache.copy())

    def evict(self, walk_ids: Set[str]) -> None:
        for walk_id in walk_ids:
            self._cache.pop(walk_id, None)

    def _agrees(self, memory: Memory, claim: Claim) -> bool:
        """A Redis that restarts may forget the end of a journal."""
        if memory.taken == claim.journal_length:
            return memory.last_item_id == claim.journal_end
        last = self._ledger.journal(claim.walk_id, self._service.name, memory.taken - 1, memory.taken)
        return last == [memory.last_item_id]
