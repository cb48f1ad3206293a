"""Checkpoints in the object store.

checkpoints/ID.json             the question, written once
checkpoints/ID.jpg              its screenshot
checkpoints/ID.resolved.json    the question with its verdict, written once
pending-checkpoints/OWNER/ID    empty; there while the checkpoint may be pending
"""

import re
import time
from datetime import UTC, datetime
from typing import Any, get_args

from redis import Redis

from appwalker.errors import AppWalkerError
from appwalker.records.checkpoint import MAX_NOTES_CHARACTERS, MAX_WAIT_S, Checkpoint, Verdict, id_prefix
from appwalker.storage.connection import NAMESPACE
from appwalker.storage.stores import Store
from appwalker.storage.stores.documents import find_document, read_document, to_json
from appwalker.storage.stores.folder import FolderStore
from appwalker.text.masking import digest

POLL_S = 0.2
_ID = re.compile(r"cp-[0-9a-f]{24}")
_CLAIM_KEPT_S = 86400


class NoCheckpoint(AppWalkerError):
    def __init__(self, checkpoint_id: str) -> None:
        super().__init__(f"There is no checkpoint {checkpoint_id[:80]!r}.")


def checkpoint_id(walk_id: str, *subject: object) -> str:
    """The same question gets the same id, so work that runs twice asks it once."""
    return id_prefix(walk_id) + digest(*subject, length=12)


class CheckpointStore:
    def __init__(self, store: Store, redis: Redis) -> None:
        self._store = store
        self._redis = redis

    def get(self, checkpoint_id: str) -> Checkpoint:
        """Whoever first reads a checkpoint after its time resolves it as `timeout`."""
        if found := self.find(checkpoint_id):
            return found
        raise NoCheckpoint(checkpoint_id)

    def find(self, checkpoint_id: str) -> Checkpoint | None:
        if not _ID.fullmatch(checkpoint_id):
            return None
        found = self._read(f"{checkpoint_id}.resolved") or self._read(checkpoint_id)
        if found and found.status == "pending" and datetime.now(UTC) >= found.expires_at:
            return self._resolve(found, "timeout", "No verdict came in time.", None)
        return found

    def screenshot(self, checkpoint_id: str) -> bytes | None:
        """A JPEG."""
        return self._store.get(f"checkpoints/{checkpoint_id}.jpg") if _ID.fullmatch(checkpoint_id) else None

    def pending(
        self, walk_id: str | None = None, *, owner: str | None = None, wait_s: float = 0
    ) -> list[Checkpoint]:
        """The oldest first. While there is none, wait for one for up to `wait_s`."""
        if not 0 <= wait_s <= MAX_WAIT_S:
            raise AppWalkerError(f"wait_seconds: it must be from 0 to {MAX_WAIT_S}.")
        deadline = time.monotonic() + wait_s
        while not (found := self._pending(walk_id, owner)) and time.monotonic() < deadline:
            time.sleep(POLL_S)
        return found

    def of_walk(self, walk_id: str) -> list[Checkpoint]:
        """Pending or resolved, the oldest first."""
        keys = self._store.keys(f"checkpoints/{id_prefix(walk_id)}")
        ids = {key.removeprefix("checkpoints/").partition(".")[0] for key in keys}
        return _oldest_first([found for one in ids if (found := self.find(one))])

    def submit(
        self, checkpoint_id: str, verdict: Verdict, notes: str = "", *, by: str | None = None
    ) -> tuple[Checkpoint, bool]:
        """The checkpoint as it stands, and whether that is with this verdict. The first verdict stands."""
        if verdict not in get_args(Verdict):
            raise AppWalkerError(f"verdict: it must be one of {', '.join(get_args(Verdict))}.")
        if len(notes) > MAX_NOTES_CHARACTERS:
            raise AppWalkerError(f"notes: the most is {MAX_NOTES_CHARACTERS} characters.")
        checkpoint = self.get(checkpoint_id)
        if checkpoint.status == "pending":
            checkpoint = self._resolve(checkpoint, verdict, notes, by)
        return checkpoint, checkpoint.verdict == verdict

    def ask(self, checkpoint: Checkpoint, screenshot: bytes | None) -> Checkpoint:
        """Open a checkpoint, unless its id is taken."""
        name = checkpoint.checkpoint_id
        if screenshot:
            self._store.put(f"checkpoints/{name}.jpg", screenshot)
        # The marker goes first: one without a question is passed over, and the reverse would be missed.
        self._store.put(_marker(checkpoint), b"")
        return self._write_once(name, checkpoint.model_copy(update={"has_screenshot": bool(screenshot)}))

    def _pending(self, walk_id: str | None, owner: str | None) -> list[Checkpoint]:
        folder = "pending-checkpoints/" if owner is None else f"pending-checkpoints/{digest(owner)}/"
        found = []
        for key in self._store.keys(folder):
            name = key.rpartition("/")[2]
            if (walk_id is None or name.startswith(id_prefix(walk_id))) and (checkpoint := self.find(name)):
                if checkpoint.status == "pending":
                    found.append(checkpoint)
                else:
                    self._store.delete([key])
        return _oldest_first(found)

    def _resolve(self, checkpoint: Checkpoint, verdict: Verdict, notes: str, by: str | None) -> Checkpoint:
        answer = {"verdict": verdict, "verdict_notes": notes, "resolved_by": by}
        resolved = self._write_once(
            f"{checkpoint.checkpoint_id}.resolved",
            checkpoint.model_copy(update={"status": "resolved", "resolved_at": datetime.now(UTC), **answer}),
        )
        self._store.delete([_marker(checkpoint)])
        return resolved

    def _write_once(self, name: str, checkpoint: Checkpoint) -> Checkpoint:
        """Returns what the first writer wrote."""
        key = f"checkpoints/{name}.json"
        if isinstance(self._store, FolderStore):  # shared by processes that each have their own Redis
            self._store.put(key, to_json(checkpoint), replace=False)
        elif self._store.get(key) is None:  # not every S3 server has conditional writes
            redis: Any = self._redis
            redis.set(NAMESPACE + key, to_json(checkpoint), nx=True, ex=_CLAIM_KEPT_S)
            self._store.put(key, redis.get(NAMESPACE + key))
        return read_document(Checkpoint, self._store.get(key) or b"", key)

    def _read(self, name: str) -> Checkpoint | None:
        return find_document(Checkpoint, self._store.get, f"checkpoints/{name}.json")


def _marker(checkpoint: Checkpoint) -> str:
    return f"pending-checkpoints/{digest(checkpoint.owner)}/{checkpoint.checkpoint_id}"


def _oldest_first(checkpoints: list[Checkpoint]) -> list[Checkpoint]:
    return sorted(checkpoints, key=lambda one: (one.created_at, one.checkpoint_id))
