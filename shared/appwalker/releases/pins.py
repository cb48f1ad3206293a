"""The baseline that is set for each of an owner's apps."""

import re

from appwalker.archive import Archive
from appwalker.errors import AppWalkerError, NotFound
from appwalker.masking import digest
from appwalker.records.baseline import Baseline
from appwalker.records.walk import Walk
from appwalker.stores import Store
from appwalker.stores.documents import read_document, to_json


def folder_name(name: str) -> str:
    """One part of a key. The hash tells apart what a file system would not, such as letter case."""
    return f"{re.sub(r'[^a-z0-9]+', '-', name.lower())[:40].strip('-') or 'x'}-{digest(name, length=12)}"


def owned_walk(archive: Archive, owner: str | None, walk_id: str) -> Walk:
    """A finished walk. Another owner's is unknown; an owner of None may have any."""
    walk = archive.walk(walk_id)
    if owner not in (None, walk.owner):
        raise NotFound(f"There is no walk {walk_id[:80]!r}.")
    if walk.status == "running":
        raise AppWalkerError(f"Walk {walk.walk_id} is still running: wait for it, or stop it.")
    return walk


class Pins:
    def __init__(self, store: Store, owner: str) -> None:
        self._store = store
        self._folder = f"baselines/{folder_name(owner)}/"

    def put(self, baseline: Baseline) -> None:
        self._store.put(self._key(baseline.app_name), to_json(baseline))

    def get(self, app_name: str) -> Baseline:
        key = self._key(app_name)
        return read_document(Baseline, self._data(app_name), key)

    def all(self) -> list[Baseline]:
        stored = ((key, self._store.get(key)) for key in self._store.keys(self._folder))
        return [read_document(Baseline, data, key) for key, data in stored if data is not None]

    def clear(self, app_name: str) -> None:
        """A damaged baseline can be cleared too."""
        self._data(app_name)
        self._store.delete([self._key(app_name)])

    def _data(self, app_name: str) -> bytes:
        data = self._store.get(self._key(app_name))
        if data is None:
            raise NotFound(f"The app {app_name[:80]!r} has no baseline.")
        return data

    def _key(self, app_name: str) -> str:
        return f"{self._folder}{folder_name(app_name)}.json"
