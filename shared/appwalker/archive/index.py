"""A fleet's list of walks, in Redis. It can always be built again from the store.

appwalker:index:summaries       hash: walk id -> summary
appwalker:index:by:STATUS:APP   sorted set of walk ids by start time; an empty STATUS or APP means any
appwalker:index:complete        set once every stored walk has been added
"""

from collections.abc import Sequence
from typing import get_args

from redis import Redis
from redis.client import Pipeline

from appwalker.archive.summary import Summary
from appwalker.connection import NAMESPACE
from appwalker.records.walk import Status, Walk
from appwalker.stores.documents import read_document, to_json

_SUMMARIES = f"{NAMESPACE}index:summaries"
_COMPLETE = f"{NAMESPACE}index:complete"


def _by(status: str | None, app_name: str | None) -> str:
    return f"{NAMESPACE}index:by:{status or ''}:{app_name or ''}"


class WalkIndex:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    @property
    def complete(self) -> bool:
        return bool(self._redis.exists(_COMPLETE))

    def mark_complete(self) -> None:
        self._redis.set(_COMPLETE, 1)

    def add(self, summaries: Sequence[Summary]) -> None:
        with self._redis.pipeline() as batch:
            for summary in summaries:
                walk = summary.walk
                _unlist(batch, walk)
                batch.hset(_SUMMARIES, walk.walk_id, to_json(summary))
                for status in (None, walk.status):
                    for app_name in (None, walk.app_name):
                        batch.zadd(_by(status, app_name), {walk.walk_id: walk.started_at.timestamp()})
            batch.execute()

    def remove(self, walk_id: str) -> None:
        for summary in self._summaries([walk_id]):
            with self._redis.pipeline() as batch:
                _unlist(batch, summary.walk)
                batch.hdel(_SUMMARIES, walk_id)
                batch.execute()

    def walk_ids(self) -> set[str]:
        return {_text(walk_id) for walk_id in self._redis.hkeys(_SUMMARIES)}

    def newest(self, app_name: str | None, status: Status | None, limit: int) -> list[Summary]:
        return self._summaries(
            [_text(found) for found in self._redis.zrevrange(_by(status, app_name), 0, limit - 1)]
        )

    def _summaries(self, walk_ids: list[str]) -> list[Summary]:
        found = self._redis.hmget(_SUMMARIES, walk_ids) if walk_ids else []
        return [read_document(Summary, _text(data).encode(), "The index of walks") for data in found if data]


def _unlist(batch: Pipeline, walk: Walk) -> None:
    for status in (None, *get_args(Status)):
        for app_name in (None, walk.app_name):
            batch.zrem(_by(status, app_name), walk.walk_id)


def _text(reply: object) -> str:
    return reply.decode() if isinstance(reply, bytes) else str(reply)
