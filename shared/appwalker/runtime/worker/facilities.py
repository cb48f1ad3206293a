"""The `Files`, `Store` and `SharedState` that a handler is given. They wait while their server is away."""

import contextlib
import uuid
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from appwalker.records.scenario import Scenario
from appwalker.records.walk import EndReason, Walk
from appwalker.runtime.ledger import Ledger
from appwalker.runtime.service import Files
from appwalker.runtime.worker.leases import Lease
from appwalker.storage.connection import WorkLost, retrying
from appwalker.storage.stores import Store, T, WrappedStore
from appwalker.storage.vault import Vault

_LOCK_POLL_S = 0.02


class RetryingFiles:
    def __init__(self, files: Files, lease: Lease) -> None:
        self._files = files
        self._lost = lease.lost
        self.published: Walk | None = None

    def put(self, path: str, data: bytes) -> None:
        retrying(lambda: self._files.put(path, data), self._lost)

    def get(self, path: str) -> bytes | None:
        return retrying(lambda: self._files.get(path), self._lost)

    def publish(self, walk: Walk, scenarios: Sequence[Scenario]) -> None:
        retrying(lambda: self._files.publish(walk, scenarios), self._lost)
        self.published = walk


class RetryingStore(WrappedStore):
    def __init__(self, store: Store, lease: Lease) -> None:
        super().__init__(store)
        self._lost = lease.lost

    def _around(self, operation: str, call: Callable[[], T]) -> T:
        return retrying(call, self._lost)


class LedgerSharedState:
    def __init__(self, ledger: Ledger, vault: Vault, lease: Lease) -> None:
        self._ledger = ledger
        self._vault = vault
        self._claim = lease.claim
        self._lost = lease.lost

    def first(self, name: str) -> bool:
        return bool(self._as_holder("board_first", name, uuid.uuid4().hex))

    def get(self, name: str) -> str | None:
        value = retrying(lambda: self._ledger.board_value(self._claim.walk_id, name), self._lost)
        return None if value is None else self._vault.unseal(value).decode(errors="surrogatepass")

    def set(self, name: str, value: str) -> None:
        self._step("board_set", name, self._vault.seal(value.encode(errors="surrogatepass")))

    def add(self, name: str, amount: int) -> int:
        return int(self._step("board_add", name, amount))

    @contextlib.contextmanager
    def lock(self, name: str) -> Iterator[None]:
        while (taken := self._as_holder("board_lock", name)) != 1:
            if taken < 0 or self._lost.wait(_LOCK_POLL_S):
                raise WorkLost
        try:
            yield
        finally:
            self._as_holder("board_unlock", name)

    def limit_browsers(self, count: int) -> None:
        self._step("limit", count)

    def halt(self, reason: EndReason) -> None:
        self._step("halt", reason)

    def linger(self) -> bool:
        return not self._lost.is_set() and bool(self._step("linger"))

    def _as_holder(self, step: str, name: str, *more: str) -> Any:
        return self._step(step, self._claim.item_id, self._claim.token, name.encode(errors="replace"), *more)

    def _step(self, step: str, *arguments: str | bytes | int) -> Any:
        return retrying(lambda: self._ledger.step(step, self._claim.walk_id, *arguments), self._lost)
