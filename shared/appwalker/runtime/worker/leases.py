"""The claims that one worker holds."""

import contextlib
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field

from appwalker.runtime.ledger import Claim, Ledger
from appwalker.storage.connection import REDIS_AWAY


@dataclass(frozen=True)
class Lease:
    claim: Claim
    cancelled: threading.Event = field(default_factory=threading.Event)
    lost: threading.Event = field(default_factory=threading.Event)
    """The result is no longer wanted."""

    def lose(self) -> None:
        self.lost.set()
        self.cancelled.set()


class Leases:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._held: dict[str, Lease] = {}
        self._changed = threading.Condition()

    def __len__(self) -> int:
        return len(self._held)

    @property
    def thinking(self) -> int:
        return sum(lease.claim.thinks for lease in self._all())

    @contextlib.contextmanager
    def holding(self, claim: Claim) -> Iterator[Lease]:
        lease = Lease(claim)
        with self._changed:
            self._held[claim.token] = lease
        try:
            yield lease
        finally:
            with self._changed:
                del self._held[claim.token]
                self._changed.notify_all()

    def renew(self) -> None:
        for lease in self._all():
            standing = self._ledger.renew(lease.claim)
            if standing == "lost":
                lease.lose()
            elif standing == "cancelled":
                lease.cancelled.set()

    def surrender(self, after_s: float) -> None:
        """Give running items some time to end, and hand the rest back at no cost to them."""
        with self._changed:
            self._changed.wait_for(lambda: not self._held, after_s)
        leases = self._all()
        for lease in leases:
            lease.lose()
        with contextlib.suppress(*REDIS_AWAY):
            for lease in leases:
                self._ledger.release(lease.claim)

    def _all(self) -> list[Lease]:
        with self._changed:
            return list(self._held.values())
