"""Writes results into a folder that may also hold the user's files.

A manifest lists the hash and path of each file written. Only a file that still has its listed hash
is ever replaced or removed, so one that the user has edited counts as the user's.
"""

import contextlib
import fcntl
import hashlib
import itertools
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from appwalker.errors import AppWalkerError
from appwalker.storage.disk import check_room
from appwalker.storage.results import CI_FILES, WALK_FILES, WALK_FOLDERS, is_result
from appwalker_services.cli.terminal import note

if TYPE_CHECKING:
    from appwalker.records.walk import Walk
    from appwalker.storage.archive import Archive

DEFAULT_PARENT = Path("appwalker-out")
MANIFEST = ".appwalker-files"


class OutFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._root = path.resolve()
        manifest = path / MANIFEST
        lines = manifest.read_text("utf-8", "replace").splitlines() if manifest.is_file() else []
        self._listed = {(name, digest) for digest, _, name in (line.partition("  ") for line in lines)}

    def refuse_foreign(self, files: Iterable[str], folders: Iterable[str] = ()) -> None:
        """Raise where one of these names is taken by something that is not App Walker's."""
        taken = [name for name in files if not self._may_write(name)]
        taken += [name for name in folders if not self._may_write(f"{name}/{MANIFEST}")]
        if taken:
            raise AppWalkerError(
                f"{self.path / taken[0]} is in the way, and is not as App Walker wrote it; "
                "move it or choose another --out"
            )

    def check_free_for_walk(self) -> None:
        self.refuse_foreign(WALK_FILES, WALK_FOLDERS)

    def check_free_for_walkthrough(self) -> None:
        """Writing removes what App Walker put there before."""
        from appwalker.walkthrough import engine

        if (self.path / "walk.json").exists():
            raise AppWalkerError(f"{self.path} holds a walk's results; choose another --out")
        self.refuse_foreign((engine.REPORT, engine.TRACE, engine.RECORD), (engine.SCREENSHOTS,))

    def write_walk(self, archive: "Archive", walk_id: str, walk: "Walk | None" = None) -> list[str]:
        """A `walk` that broke off before its reports were stored gets them here."""
        files = archive.files(walk_id)
        names = list(filter(is_result, files.list()))
        made = _reports_of(walk, files.get) if walk and walk.status == "error" and not walk.diff else {}
        stored = (
            (name, data) for name in names if name not in made and (data := files.get(name)) is not None
        )
        try:
            return self.write(itertools.chain(made.items(), stored), remove_stale=True)
        except OSError:
            self._withdraw(CI_FILES)
            raise

    def _withdraw(self, names: Iterable[str]) -> None:
        """A pass, of this walk or of one before, must not stand beside a status of 2."""
        with contextlib.suppress(OSError):
            ours = OutFolder(self.path)
            for name in filter(ours._may_write, names):
                (self.path / name).unlink(missing_ok=True)

    def tell_of(self, taken: Iterable[str]) -> None:
        for name in taken:
            note(f"Left {self.path / name} alone: it is not as App Walker wrote it.")

    def write(self, files: Iterable[tuple[str, bytes]], *, remove_stale: bool) -> list[str]:
        """Write the files, and return the names of those whose place was taken."""
        written: dict[str, str] = {}
        taken = []
        with (self.path / MANIFEST).open("a", encoding="utf-8") as manifest:
            for name, data in files:
                digest = hashlib.sha256(data).hexdigest()
                if self._may_write(name):
                    # Listed first, so that a run that is cut short leaves nothing unaccounted for.
                    print(f"{digest}  {name}", file=manifest, flush=True)
                    replace_file(self.path / name, data)
                    written[name] = digest
                elif self._digest(name) != digest:
                    taken.append(name)
        older = {name: digest for name, digest in self._listed if name not in written}
        older = {name: digest for name in older if (name, digest := self._digest(name)) in self._listed}
        if remove_stale:
            for name in older:
                (self.path / name).unlink()
        self._listed = set((written if remove_stale else older | written).items())
        lines = (f"{digest}  {name}\n" for name, digest in sorted(self._listed))
        replace_file(self.path / MANIFEST, "".join(lines).encode())
        return taken

    def _may_write(self, name: str) -> bool:
        if not self._is_inside(name):
            return False
        return not (self.path / name).exists() or (name, self._digest(name)) in self._listed

    def _is_inside(self, name: str) -> bool:
        """Whether the path stays in the folder, and passes only real folders on its way."""
        path = self._root / name
        if not name.isprintable() or self._root not in path.parents or path.resolve() != path:
            return False
        return not any(parent.is_file() for parent in path.parents)

    def _digest(self, name: str) -> str:
        if not self._is_inside(name) or not (self.path / name).is_file():
            return "none"
        with (self.path / name).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()


@contextlib.contextmanager
def claim(path: Path) -> Iterator[OutFolder]:
    """Make the folder and keep other commands out of it. Folders made in vain are removed again."""
    with contextlib.ExitStack() as stack:
        try:
            for folder in reversed([each for each in (path, *path.parents) if not each.exists()]):
                stack.callback(_remove_if_empty, folder)
            path.mkdir(parents=True, exist_ok=True)
            check_room(path)
            handle = os.open(path, os.O_RDONLY)
            stack.callback(os.close, handle)
            out = OutFolder(path)
        except OSError as error:
            cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
            raise AppWalkerError(f"cannot write to --out {path}: {cause}") from None
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise AppWalkerError(f"another walk is writing to {path}; choose another --out") from None
        except OSError:
            pass  # some network file systems have no locks
        if (path / MANIFEST).is_symlink() or (path / MANIFEST).is_dir():
            raise AppWalkerError(f"{path / MANIFEST} is in the way; move it or choose another --out")
        yield out


def _reports_of(walk: "Walk", read: Callable[[str], bytes | None]) -> dict[str, bytes]:
    from appwalker.releases.formats.outputs import ci_files
    from appwalker.storage.stores.documents import to_json
    from appwalker_services.emitter.report import report_files

    for_ci = ci_files(walk, None)
    if read("walk.json") and read("junit.xml") == for_ci["junit.xml"]:
        return {}  # what is stored tells of this very ending
    return for_ci | {"walk.json": to_json(walk, indent=2)} | report_files(walk, [], read)


def replace_file(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".appwalker-{os.getpid()}.partial")
    try:
        partial.write_bytes(data)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _remove_if_empty(folder: Path) -> None:
    with contextlib.suppress(OSError):
        folder.rmdir()
