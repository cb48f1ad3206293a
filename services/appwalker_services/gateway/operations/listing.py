"""Pages of walks, in a time that does not grow with the number stored."""

import contextlib
import os
import threading
import time
from pathlib import Path

from appwalker.api.requests import WalkQuery
from appwalker.client import Client
from appwalker.records.walk import Walk
from appwalker.storage.archive import Archive, Summary
from appwalker.storage.archive.index import Shelf, WalkIndex
from appwalker.storage.stores.folder import FolderStore

_BATCH = 500
_SECOND_NS = 10**9


class Listing:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._archive = client.archive
        self._index = WalkIndex(client.ledger.redis)
        self._mirror = None
        if isinstance(store := client.archive.store, FolderStore):
            self._mirror = _Mirror(client.archive, self._index, store.folder("summaries"))
        self._lock = threading.Lock()

    def page(self, owner: str | None, query: WalkQuery) -> tuple[list[Walk], int]:
        """The newest first, and how many match in all."""
        if self._mirror:
            with self._lock:
                self._mirror.catch_up()
        elif not self._index.complete:
            with self._lock:
                if not self._index.complete:
                    self._archive.reindex()
        shelf = Shelf(query.app_name or None, owner, query.project or None)
        for running in self._index.page(shelf, "running", 0, _BATCH)[0]:
            if (ended := self._client.settled(running)) is not running:
                self._index.add([ended])
        summaries, total = self._index.page(shelf, query.status, query.offset, query.limit)
        return [summary.walk for summary in summaries], total


class _Mirror:
    """Keeps the index in step with a folder that other `appwalker` processes write to as well."""

    def __init__(self, archive: Archive, index: WalkIndex, folder: Path) -> None:
        self._archive = archive
        self._index = index
        self._folder = folder
        self._read_at: int | None = None
        self._stamps: dict[str, tuple[int, int]] = {}
        self._running: dict[str, Summary] = {}

    def catch_up(self) -> None:
        if not self._index.complete:  # Redis is new, or has been emptied
            self._read_at, self._stamps = None, {}
        changed_at = self._folder.stat().st_mtime_ns if self._folder.is_dir() else 0
        if changed_at != self._read_at:
            # A second change within one tick of the file system's clock would leave the same time.
            tick_ns = _SECOND_NS // 20 if changed_at % _SECOND_NS else 2 * _SECOND_NS
            is_settled = time.time_ns() - changed_at > tick_ns
            self._read()
            self._read_at = changed_at if is_settled else None
            self._index.mark_complete()
        for summary in [summary for summary in self._running.values() if summary.orphaned]:
            self._index.add([Summary(walk=summary.current())])
            del self._running[summary.walk.walk_id]

    def _read(self) -> None:
        stamps = self._scan()
        for walk_id in self._stamps.keys() - stamps.keys():
            self._index.remove(walk_id)
            self._running.pop(walk_id, None)
        changed = [walk_id for walk_id, stamp in stamps.items() if self._stamps.get(walk_id) != stamp]
        for start in range(0, len(changed), _BATCH):
            summaries = list(filter(None, map(self._archive.summary, changed[start : start + _BATCH])))
            self._index.add(summaries)
            for summary in summaries:
                self._running.pop(summary.walk.walk_id, None)
                if summary.redis_socket:
                    self._running[summary.walk.walk_id] = summary
        self._stamps = stamps

    def _scan(self) -> dict[str, tuple[int, int]]:
        stamps = {}
        with contextlib.suppress(FileNotFoundError), os.scandir(self._folder) as entries:
            for entry in entries:
                with contextlib.suppress(FileNotFoundError):
                    stamps[entry.name.removesuffix(".json")] = entry.inode(), entry.stat().st_mtime_ns
        return stamps
