"""A folder as the object store."""

import contextlib
import os
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from appwalker.storage.stores import StoreError, checked

_PARTIAL = ".partial"
"""Files are written in this folder and then moved into place."""


class FolderStore:
    def __init__(self, root: Path) -> None:
        self._root = root

    def folder(self, name: str) -> Path:
        return self._root / checked(name)

    def put(self, key: str, data: bytes, *, replace: bool = True) -> None:
        """Without `replace`, the first of any number of writers wins."""
        target = self._root / checked(key)
        self.check()
        with self._explained():
            target.parent.mkdir(parents=True, exist_ok=True)
            handle, name = tempfile.mkstemp(dir=self._root / _PARTIAL)
            try:
                with os.fdopen(handle, "wb") as file:
                    file.write(data)
                if replace:
                    Path(name).replace(target)
                else:
                    with contextlib.suppress(FileExistsError):
                        target.hardlink_to(name)
                    Path(name).unlink()
            except OSError:
                Path(name).unlink(missing_ok=True)
                raise

    def get(self, key: str) -> bytes | None:
        with self._explained():
            try:
                return (self._root / checked(key)).read_bytes()
            except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
                return None

    def keys(self, prefix: str) -> list[str]:
        folder = prefix.rpartition("/")[0]
        start = self._root / checked(folder) if folder else self._root
        found: list[str] = []
        for parent, _, names in os.walk(start):
            below = Path(parent).relative_to(self._root).as_posix()
            if below != _PARTIAL:
                found += (name if below == "." else f"{below}/{name}" for name in names)
        return sorted(key for key in found if key.startswith(prefix))

    def delete(self, keys: Sequence[str]) -> None:
        for key in keys:
            with self._explained():
                (self._root / checked(key)).unlink(missing_ok=True)
            # Top-level folders stay, since another process may be about to write there.
            with contextlib.suppress(OSError):
                for emptied in Path(key).parents[:-2]:
                    (self._root / emptied).rmdir()

    def check(self) -> None:
        with self._explained():
            self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self._root / _PARTIAL).mkdir(exist_ok=True)

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StoreError(f"Cannot use {self._root} (APPWALKER_HOME): {error.strerror}.") from None
