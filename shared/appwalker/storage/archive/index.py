"""A fleet's list of walks, in Redis. It can always be built again from the store.

appwalker:index:summaries       hash: walk id -> summary
appwalker:index:by:STATUS:SHELF sorted set of walk ids by start time; an empty STATUS means any
appwalker:index:complete        set once every stored walk has been added
"""

import json
from collections import defaultdict
from collections.abc import Sequence
from itertools import product, starmap
from typing import NamedTuple, get_args

from redis import Redis

from appwalker.records.walk import Status, Walk
from appwalker.storage.archive.summary import Summary
from appwalker.storage.connection import NAMESPACE
from appwalker.storage.stores.documents import read_document, to_json

_SUMMARIES = f"{NAMESPACE}index:summaries"
_COMPLETE = f"{NAMESPACE}index:complete"


class Shelf(NamedTuple):
    """The walks of one app, owner and project. None means any."""

    app_name: str | None = None
    owner: str | None = None
    project: str | None = None


def _shelves(walk: Walk) -> set[Shelf]:
    return set(starmap(Shelf, product((None, walk.app_name), (None, walk.owner), (None, walk.project))))


def _by(status: str | None, shelf: Shelf) -> str:
    return f"{NAMESPACE}index:by:{status or ''}:{json.dumps(shelf)}"


class WalkIndex:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    @property
    def complete(self) -> bool:
        return bool(self._redis.exists(_COMPLETE))

    def mark_complete(self) -> None:
        self._redis.set(_COMPLETE, 1)

    def add(self, summaries: Sequence[Summary]) -> None:
        """One command for each shelf and status, however many walks there are."""
        shelved: dict[Shelf, list[Walk]] = defaultdict(list)
        for summary in summaries:
            for shelf in _shelves(summary.walk):
                shelved[shelf].append(summary.walk)
        with self._redis.pipeline() as batch:
            if summaries:
                batch.hset(_SUMMARIES, mapping={one.walk.walk_id: to_json(one) for one in summaries})
            for (shelf, walks), status in product(shelved.items(), (None, *get_args(Status))):
                times = {w.walk_id: w.started_at.timestamp() for w in walks if status in (None, w.status)}
                if others := [walk.walk_id for walk in walks if walk.walk_id not in times]:
                    batch.zrem(_by(status, shelf), *others)
                if times:
                    batch.zadd(_by(status, shelf), times)
            batch.execute()

    def remove(self, walk_id: str) -> None:
        for summary in self._summaries([walk_id]):
            with self._redis.pipeline() as batch:
                for status, shelf in product((None, *get_args(Status)), _shelves(summary.walk)):
                    batch.zrem(_by(status, shelf), walk_id)
                batch.hdel(_SUMMARIES, walk_id)
                batch.execute()

    def walk_ids(self) -> set[str]:
        return {_text(walk_id) for walk_id in self._redis.hkeys(_SUMMARIES)}

    def newest(self, app_name: str | None, status: Status | None, limit: int) -> list[Summary]:
        return self.page(Shelf(app_name), status, 0, limit)[0]

    def page(self, shelf: Shelf, status: Status | None, offset: int, limit: int) -> tuple[list[Summary], int]:
        """The newest first, and how many there are in all."""
        with self._redis.pipeline() as batch:
            batch.zrevrange(_by(status, shelf), offset, offset + limit - 1)
            batch.zcard(_by(status, shelf))
            walk_ids, total = batch.execute()
        return self._summaries([_text(walk_id) for walk_id in walk_ids]), total

    def _summaries(self, walk_ids: list[str]) -> list[Summary]:
        found = self._redis.hmget(_SUMMARIES, walk_ids) if walk_ids else []
        return [read_document(Summary, _text(data).encode(), "The index of walks") for data in found if data]


def _text(reply: object) -> str:
    return reply.decode() if isinstance(reply, bytes) else str(reply)
