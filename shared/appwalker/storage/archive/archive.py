"""Reading and writing walks and scenarios."""

from __future__ import annotations

import builtins
import contextlib
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from appwalker.errors import AppWalkerError
from appwalker.records.checkpoint import id_prefix
from appwalker.records.scenario import Scenario
from appwalker.records.walk import Status, Walk
from appwalker.settings import Settings
from appwalker.storage.archive.summary import Summary
from appwalker.storage.stores import Store, is_key, open_store
from appwalker.storage.stores.documents import UnreadableDocument, find_document, read_document, to_json

if TYPE_CHECKING:
    from appwalker.storage.archive.index import WalkIndex

_READERS = 8
_MAX_ID_BYTES = 200


class Archive:
    def __init__(self, store: Store, index: WalkIndex | None = None) -> None:
        self.store = store
        self._index = index

    @classmethod
    def of(cls, settings: Settings) -> Archive:
        """It needs no Redis, and lists faster where a fleet's Redis answers."""
        if not settings.redis_url:
            return cls(open_store(settings))
        from appwalker.storage.archive.index import WalkIndex
        from appwalker.storage.connection import fleet_redis

        return cls(open_store(settings), WalkIndex(fleet_redis(settings)))

    def walk(self, id_or_prefix: str) -> Walk:
        """A walk that is still running has no states or findings yet."""
        if walk := self.finished(id_or_prefix):
            return walk
        walk_id = self._resolve("summaries", "walk", id_or_prefix)
        key = f"summaries/{walk_id}.json"
        return self.finished(walk_id) or read_document(Summary, self.store.get(key) or b"", key).current()

    def finished(self, walk_id: str) -> Walk | None:
        return find_document(Walk, self.store.get, f"walks/{walk_id}/walk.json") if _is_id(walk_id) else None

    def walks(self, app_name: str | None = None, status: Status | None = None, limit: int = 20) -> list[Walk]:
        """The newest first, with their totals and without their lists."""
        if limit < 1:
            return []
        summaries = self._indexed(app_name, status, limit)
        walks = [summary.current() for summary in (self.summaries() if summaries is None else summaries)]
        wanted = [w for w in walks if app_name in (None, w.app_name) and status in (None, w.status)]
        return sorted(wanted, key=lambda walk: walk.started_at, reverse=True)[:limit]

    def scenario(self, id_or_prefix: str) -> Scenario:
        key = f"scenarios/{self._resolve('scenarios', 'scenario', id_or_prefix)}.json"
        return read_document(Scenario, self.store.get(key) or b"", key)

    def scenarios(self, keys: Iterable[str] | None = None) -> list[Scenario]:
        """All, by default. One that cannot be read is left out, since it may be anybody's."""
        with ThreadPoolExecutor(_READERS) as pool:
            wanted = self.store.keys("scenarios/") if keys is None else keys
            return list(filter(None, pool.map(self._scenario, wanted)))

    def files(self, walk_id: str) -> WalkFiles:
        return WalkFiles(self, walk_id)

    def summary(self, walk_id: str) -> Summary | None:
        return self._summary(f"summaries/{walk_id}.json") if _is_id(walk_id) else None

    def summaries(self) -> list[Summary]:
        """Read from the store. One that cannot be read is left out, so that it hides no other."""
        with ThreadPoolExecutor(_READERS) as pool:
            return [summary for summary in pool.map(self._summary, self.store.keys("summaries/")) if summary]

    def announce(self, summary: Summary) -> None:
        """Make a walk appear in listings."""
        self.store.put(f"summaries/{summary.walk.walk_id}.json", to_json(summary))
        if self._index:
            self._index.add([summary])

    def publish(self, walk: Walk, scenarios: Sequence[Scenario]) -> None:
        for scenario in scenarios:
            known = self.stored_scenario(scenario.scenario_id)
            kept = known if known and known.edited else scenario
            flag = known.needs_look if known and scenario.needs_look is None else scenario.needs_look
            if kept is scenario or flag != kept.needs_look:
                self.save_scenario(kept.model_copy(update={"needs_look": flag}))
        self.store.put(f"walks/{walk.walk_id}/walk.json", to_json(walk, indent=2))
        self.announce(Summary.of(walk))

    def stored_scenario(self, scenario_id: str) -> Scenario | None:
        return self._scenario(f"scenarios/{scenario_id}.json")

    def save_scenario(self, scenario: Scenario) -> None:
        self.store.put(f"scenarios/{scenario.scenario_id}.json", to_json(scenario, indent=2))

    def withdraw(self, scenario_id: str) -> None:
        """One that a person has saved or changed stays."""
        if (known := self.stored_scenario(scenario_id)) and not known.edited:
            self.store.delete([f"scenarios/{scenario_id}.json"])

    def delete(self, walk_id: str) -> None:
        """Remove a walk's folder and its listing. Its scenarios stay findable by id."""
        checkpoints = self.store.keys(f"checkpoints/{id_prefix(walk_id)}")
        self.store.delete([*checkpoints, f"waiting-walks/{walk_id}.json"])
        self.store.delete([*self.store.keys(f"walks/{walk_id}/"), f"summaries/{walk_id}.json"])
        if self._index:
            self._index.remove(walk_id)

    def reindex(self) -> int:
        """Make the index agree with the store, and return the number of walks."""
        before = self._index.walk_ids() if self._index else set()
        summaries = self.summaries()
        if self._index:
            for start in range(0, len(summaries), 500):
                self._index.add(summaries[start : start + 500])
            # A walk that was read as running may have been published since.
            running = [f"summaries/{s.walk.walk_id}.json" for s in summaries if s.walk.status == "running"]
            self._index.add([summary for summary in map(self._summary, running) if summary])
            for walk_id in before - {summary.walk.walk_id for summary in summaries}:
                self._index.remove(walk_id)
            self._index.mark_complete()
        return len(summaries)

    def _indexed(self, app_name: str | None, status: Status | None, limit: int) -> list[Summary] | None:
        if self._index:
            from appwalker.storage.connection import REDIS_AWAY

            with contextlib.suppress(*REDIS_AWAY, UnreadableDocument):
                if not self._index.complete:
                    self.reindex()
                return self._index.newest(app_name, status, limit)
        return None

    def _scenario(self, key: str) -> Scenario | None:
        with contextlib.suppress(UnreadableDocument):
            return find_document(Scenario, self.store.get, key)
        return None

    def _summary(self, key: str) -> Summary | None:
        with contextlib.suppress(UnreadableDocument):
            return read_document(Summary, self.store.get(key) or b"", key)
        with contextlib.suppress(UnreadableDocument):
            if walk := self.finished(key.removeprefix("summaries/").removesuffix(".json")):
                return Summary.of(walk)
        return None

    def _resolve(self, folder: str, noun: str, prefix: str) -> str:
        keys = self.store.keys(f"{folder}/{prefix}") if _is_id(prefix) else []
        ids = [key.removeprefix(f"{folder}/").removesuffix(".json") for key in keys]
        if prefix in ids:
            return prefix
        if not ids:
            raise AppWalkerError(f"There is no {noun} {prefix[:80]!r}.")
        if len(ids) > 1:
            raise AppWalkerError(
                f"{len(ids)} {noun}s have an id that starts with {prefix!r}: give more of it."
            )
        return ids[0]


class WalkFiles:
    """One walk's folder."""

    def __init__(self, archive: Archive, walk_id: str) -> None:
        self._archive = archive
        self._folder = f"walks/{walk_id}/"

    def put(self, path: str, data: bytes) -> None:
        self._archive.store.put(self._folder + path, data)

    def get(self, path: str) -> bytes | None:
        return self._archive.store.get(self._folder + path) if is_key(path) else None

    def list(self) -> builtins.list[str]:
        return [key.removeprefix(self._folder) for key in self._archive.store.keys(self._folder)]

    def publish(self, walk: Walk, scenarios: Sequence[Scenario]) -> None:
        self._archive.publish(walk, scenarios)


def _is_id(text: str) -> bool:
    return is_key(text) and "/" not in text and len(text.encode()) <= _MAX_ID_BYTES
