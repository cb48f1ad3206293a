"""Walks that wait for verdicts.

waiting-walks/WALK.json holds such a walk, for when its embedded Redis is gone.
"""

import contextlib

from appwalker.records.base import Document
from appwalker.records.checkpoint import Checkpoint, Verdict
from appwalker.records.job import WalkJob
from appwalker.runtime.ledger import Ledger
from appwalker.runtime.messages import AwaitVerdicts
from appwalker.storage.archive import Archive, Summary
from appwalker.storage.checkpoints import CheckpointStore
from appwalker.storage.connection import REDIS_AWAY
from appwalker.storage.stores.documents import UnreadableDocument, read_document, to_json


class WaitingWalk(Document):
    job: WalkJob
    review: AwaitVerdicts


class Checkpoints(CheckpointStore):
    def __init__(self, archive: Archive, ledger: Ledger) -> None:
        super().__init__(archive.store, ledger.redis)
        self._archive = archive
        self._ledger = ledger

    def is_stopped(self, walk_id: str) -> bool:
        entry = self._ledger.entry(walk_id)
        return entry is not None and entry.halted == "stopped"

    def hold(self, job: WalkJob, review: AwaitVerdicts) -> None:
        self._store.put(f"waiting-walks/{job.walk_id}.json", to_json(WaitingWalk(job=job, review=review)))

    def release(self, walk_id: str) -> None:
        self._store.delete([f"waiting-walks/{walk_id}.json"])

    def adopt(self, redis_socket: str) -> list[str]:
        """Go on with the walks that waited for verdicts when their embedded process ended."""
        adopted = []
        for key in self._store.keys("waiting-walks/"):
            name = key.replace("waiting-walks/", "summaries/", 1)
            with contextlib.suppress(UnreadableDocument):
                summary = read_document(Summary, self._store.get(name) or b"", name)
                if summary.orphaned:
                    waiting = read_document(WaitingWalk, self._store.get(key) or b"", key)
                    with self._ledger.opening(waiting.job.walk_id):
                        self._archive.announce(Summary(walk=summary.walk, redis_socket=redis_socket))
                        self._ledger.open(waiting.job, [waiting.review], summary.walk.started_at)
                    adopted.append(waiting.job.walk_id)
                elif summary.walk.status != "running":
                    self.release(summary.walk.walk_id)
        return adopted

    def _resolve(self, checkpoint: Checkpoint, verdict: Verdict, notes: str, by: str | None) -> Checkpoint:
        resolved = super()._resolve(checkpoint, verdict, notes, by)
        with contextlib.suppress(*REDIS_AWAY):  # the walk also looks by itself, every few seconds
            self._ledger.step("wake", checkpoint.walk_id)
        return resolved
