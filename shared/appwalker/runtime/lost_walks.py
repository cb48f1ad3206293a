"""Ends the walks that the store lists as running, and that nothing runs any more."""

import contextlib
from datetime import UTC, datetime

from appwalker.records.scenario import Scenario
from appwalker.records.walk import Walk
from appwalker.runtime.ledger import Entry, Ledger
from appwalker.runtime.messages import Assemble, AwaitVerdicts, Conclude, Publish, RecordHistory
from appwalker.storage.archive import Archive, Summary, blank_walk
from appwalker.storage.archive.summary import failed
from appwalker.storage.connection import REDIS_AWAY, local_redis
from appwalker.storage.stores import StoreAway, StoreError

LOST = "Redis lost the running walk, as it does when it is emptied or restarts without its data."


def settled(summary: Summary, archive: Archive, fleet: Ledger | None) -> Summary:
    """The summary, or where its Redis answers and does not run the walk, how the walk ended.

    `fleet` is None in an embedded process, which cannot tell what became of a fleet's walk.
    """
    if summary.walk.status != "running" or summary.outside:
        return summary
    with contextlib.suppress(*REDIS_AWAY):
        if summary.redis_socket:
            with local_redis(summary.redis_socket) as redis:
                return _by_ledger(summary, archive, Ledger(redis))
        if fleet:
            return _by_ledger(summary, archive, fleet)
    return summary


def end_with(summary: Summary, archive: Archive, error: str) -> Summary:
    """Only its listing is written, so that its id may be submitted again."""
    # Read after the ledger, which forgets a walk only once it is stored.
    walk = archive.finished(summary.walk.walk_id)
    walk = walk or failed(summary.walk, error).model_copy(update={"finished_at": datetime.now(UTC)})
    with contextlib.suppress(StoreError, StoreAway):  # the store's being full may be the very cause
        archive.announce(Summary.of(walk))
    return Summary.of(walk)


def what_is_left(entry: Entry, ledger: Ledger, archive: Archive) -> tuple[Walk, list[Scenario]]:
    """A walk that broke late keeps its states and findings."""
    last = None
    with contextlib.suppress(ValueError):
        last = ledger.salvage(entry.job.walk_id)
    if isinstance(last, Conclude | RecordHistory | Assemble | AwaitVerdicts | Publish):
        walk = last.walk
    else:  # a sweeper may just have stored it
        walk = archive.finished(entry.job.walk_id) or blank_walk(entry.job, entry.started_at)
    walk = failed(walk, entry.error or "", entry.end_reason)
    walk.finished_at = datetime.now(UTC)
    return walk, last.scenarios if isinstance(last, Publish) else []


def _by_ledger(summary: Summary, archive: Archive, ledger: Ledger) -> Summary:
    walk_id = summary.walk.walk_id
    if ledger.is_opening(walk_id):
        return summary
    entry = ledger.entry(walk_id)
    if entry and entry.status == "running":
        return summary
    return end_with(summary, archive, (entry and entry.error) or LOST)
