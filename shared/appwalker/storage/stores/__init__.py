"""The object store: a folder, or an S3 bucket."""

from collections.abc import Sequence
from typing import Protocol

from appwalker.errors import AppWalkerError
from appwalker.settings import Settings

MAX_KEY_BYTES = 900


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


def is_key(key: str) -> bool:
    """Whether a key stays below the store's root, and means the same in every store."""
    return (
        key.isprintable()
        and "\\" not in key
        and len(key.encode()) <= MAX_KEY_BYTES
        and all(part not in ("", ".", "..") for part in key.split("/"))
    )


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
