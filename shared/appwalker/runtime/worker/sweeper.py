"""Every worker takes turns at recovering lost work, keeping time and finishing broken walks."""

import contextlib
import time

import structlog

from appwalker.runtime.ledger import Ledger
from appwalker.runtime.lost_walks import what_is_left
from appwalker.runtime.observer import Observer
from appwalker.storage.archive import Archive
from appwalker.storage.stores import StoreAway, StoreError

SWEEP_EVERY_S = 0.25
_STAND_BY_S = 1.0
"""How long a worker that lost the turn waits before it asks again."""

log = structlog.get_logger()


class Sweeper:
    def __init__(self, ledger: Ledger, archive: Archive, observer: Observer) -> None:
        self._ledger = ledger
        self._archive = archive
        self._observer = observer
        self._in_touch_at = 0.0
        self._in_touch_since = 0.0
        self._asks_at = 0.0

    def sweep(self) -> None:
        if time.monotonic() < self._asks_at:
            return
        my_turn = self._ledger.take_sweep_turn(SWEEP_EVERY_S * 0.9)
        if not my_turn:
            self._asks_at = time.monotonic() + min(_STAND_BY_S, self._ledger.lease_s / 10)
        # After Redis was away or the machine slept, every lease looks lost. Their holders get time to renew.
        now = time.time()
        if now - self._in_touch_at > self._ledger.lease_s / 2 + SWEEP_EVERY_S:
            self._in_touch_since = now
        self._in_touch_at = now
        settled = now - self._in_touch_since > self._ledger.lease_s / 4
        if my_turn:
            running = self._ledger.running_walks()
            for walk_id in [w for w in running if self._ledger.sweep(w, expire_leases=settled)]:
                with contextlib.suppress(StoreAway):
                    self._finish_broken(walk_id)

    def _finish_broken(self, walk_id: str) -> None:
        entry = self._ledger.entry(walk_id)
        if entry and entry.mode == "walk":
            try:
                self._archive.publish(*what_is_left(entry, self._ledger, self._archive))
            except StoreError as error:
                log.error("walk not stored", walk_id=walk_id, error=str(error))
        if entry and self._ledger.finish_broken(walk_id):
            log.error("walk broke", walk_id=walk_id, error=entry.error)
            self._observer.walk_broke()
