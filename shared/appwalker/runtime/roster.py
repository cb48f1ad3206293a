"""The workers that are alive.

appwalker:workers     set of worker ids
appwalker:worker:ID   the worker's record, which expires unless its heartbeat writes it again
"""

from datetime import datetime
from typing import Any

from redis import Redis

from appwalker.records.base import Record
from appwalker.runtime.messages import ServiceName
from appwalker.storage.connection import NAMESPACE

ABSENT_AFTER_S = 10
_WORKERS = f"{NAMESPACE}workers"


class Member(Record):
    worker_id: str
    service: ServiceName
    vm_name: str
    browser_version: str | None = None
    capacity: int
    busy: int = 0
    seen_at: datetime
    listens_at: list[str] = []
    """`HOST:PORT` of its metrics and its browsers, which no walk from the gateway may reach."""
    model: str | None = None
    """The model that a frontier can ask."""
    drives: list[str] = ["chromium"]
    """A tester's browsers, and its devices as `SYSTEM:ID`."""


class Roster:
    def __init__(self, redis: Redis) -> None:
        self._redis: Any = redis

    def beat(self, member: Member) -> None:
        with self._redis.pipeline() as batch:
            batch.set(_key(member.worker_id), member.model_dump_json(), ex=ABSENT_AFTER_S)
            batch.sadd(_WORKERS, member.worker_id)
            batch.execute()

    def leave(self, worker_id: str) -> None:
        self._redis.delete(_key(worker_id))
        self._redis.srem(_WORKERS, worker_id)

    def members(self) -> list[Member]:
        ids = [worker_id.decode() for worker_id in self._redis.smembers(_WORKERS)]
        records = self._redis.mget(map(_key, ids)) if ids else []
        if gone := [worker_id for worker_id, record in zip(ids, records, strict=True) if not record]:
            self._redis.srem(_WORKERS, *gone)
        members = (Member.model_validate_json(record) for record in records if record)
        return sorted(members, key=lambda member: (member.service, member.vm_name, member.worker_id))

    def size(self) -> int:
        """Workers that were killed count until `members` is next read."""
        return int(self._redis.scard(_WORKERS))

    def testers(self) -> list[Member]:
        return [member for member in self.members() if member.service == "actuator"]


def _key(worker_id: str) -> str:
    return f"{NAMESPACE}worker:{worker_id}"
