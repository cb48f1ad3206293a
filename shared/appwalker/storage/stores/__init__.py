"""The object store: a folder, or an S3 bucket."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

from appwalker.errors import AppWalkerError
from appwalker.settings import Settings

MAX_KEY_BYTES = 900

T = TypeVar("T")


class StoreError(AppWalkerError):
    """The store refused, and waiting will not help."""


class StoreAway(AppWalkerError):
    """The store cannot be reached now."""


class Store(Protocol):
    """Bytes under keys such as `walks/ID/walk.json`. A reader never sees half of a write."""

    def put(self, key: str, data: bytes) -> None: ...

    def get(self, key: str) -> bytes | None: ...

    def keys(self, prefix: str) -> list[str]:
        """Every key that starts with the prefix, sorted."""

    def delete(self, keys: Sequence[str]) -> None:
        """Keys that do not exist are passed over."""

    def check(self) -> None:
        """Create the store if it is missing, and raise unless it can be used."""


class WrappedStore:
    """The base of a store that does something around each call to another."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def put(self, key: str, data: bytes) -> None:
        self._around("put", lambda: self._store.put(key, data))

    def get(self, key: str) -> bytes | None:
        return self._around("get", lambda: self._store.get(key))

    def keys(self, prefix: str) -> list[str]:
        return self._around("keys", lambda: self._store.keys(prefix))

    def delete(self, keys: Sequence[str]) -> None:
        self._around("delete", lambda: self._store.delete(keys))

    def check(self) -> None:
        self._around("check", self._store.check)

    def _around(self, operation: str, call: Callable[[], T]) -> T:
        raise NotImplementedError


def is_key(key: str) -> bool:
    """Whether a key stays below the store's root, and means the same in every store."""
    stays_below = "\\" not in key and all(part not in ("", ".", "..") for part in key.split("/"))
    return stays_below and key.isprintable() and len(key.encode()) <= MAX_KEY_BYTES


def checked(key: str) -> str:
    if not is_key(key):
        raise StoreError(f"{key[:80]!r} cannot name a stored file.")
    return key


def open_store(settings: Settings) -> Store:
    if settings.s3_endpoint:
        from appwalker.storage.stores.s3 import S3Store

        return S3Store(settings)
    if settings.redis_url:
        raise AppWalkerError(
            "APPWALKER_S3_ENDPOINT is not set: a fleet needs an object store as well as Redis."
        )
    from appwalker.storage.stores.folder import FolderStore

    return FolderStore(settings.home / "store")
