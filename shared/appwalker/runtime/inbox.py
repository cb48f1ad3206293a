"""JSON jobs that any program may push, and those that were refused.

appwalker:jobs           list    jobs as they were pushed, the oldest on the left
appwalker:jobs:taken     hash    receipt -> a job that a frontier is turning into a walk
appwalker:jobs:leases    zset    receipts, by the time at which another frontier may take the job
appwalker:dead-letters   list    refused jobs with their reasons, the newest on the left
"""

import uuid
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from redis import Redis

from appwalker.records.base import Record
from appwalker.runtime.jobs import MAX_JOB_BYTES
from appwalker.storage.connection import NAMESPACE
from appwalker.storage.stores.documents import to_json

JOBS = f"{NAMESPACE}jobs"
DEAD_LETTERS = f"{NAMESPACE}dead-letters"
DEAD_LETTERS_KEPT = 1000
_KEYS = [JOBS, f"{JOBS}:taken", f"{JOBS}:leases", DEAD_LETTERS]

_TAKE = """
local receipt, lease_ms, max_bytes = unpack(ARGV)
local clock = redis.call("TIME")
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
local abandoned = redis.call("ZRANGEBYSCORE", KEYS[3], 0, now, "LIMIT", 0, 1)[1]
if abandoned then
  receipt = abandoned
else
  local job = redis.call("LPOP", KEYS[1])
  if not job then return false end
  redis.call("HSET", KEYS[2], receipt, string.sub(job, 1, max_bytes + 1))
end
redis.call("ZADD", KEYS[3], now + lease_ms, receipt)
return { receipt, redis.call("HGET", KEYS[2], receipt) }
"""
_CLOSE = """
local receipt, letter, kept = unpack(ARGV)
redis.call("ZREM", KEYS[3], receipt)
if redis.call("HDEL", KEYS[2], receipt) == 1 and letter ~= "" then
  redis.call("LPUSH", KEYS[4], letter)
  redis.call("LTRIM", KEYS[4], 0, kept - 1)
end
"""


@dataclass(frozen=True)
class Taken:
    receipt: str
    """The same however often the job is taken, and so the id of a job that brings none."""
    text: bytes = field(repr=False)


class DeadLetter(Record):
    refused_at: datetime
    reason: str
    job: str
    """The start of what was pushed, without anything that looks like a secret."""


class Inbox:
    def __init__(self, redis: Redis) -> None:
        self._redis: Any = redis

    def take(self, lease_s: float, wait_s: float) -> Taken | None:
        """A job that is not closed within `lease_s` is given out again."""
        arguments = [str(uuid.uuid4()), int(lease_s * 1000), MAX_JOB_BYTES]
        if reply := self._redis.register_script(_TAKE)(_KEYS, arguments):
            return Taken(reply[0].decode(), reply[1])
        self._redis.blmove(JOBS, JOBS, wait_s, "LEFT", "LEFT")
        return None

    def close(self, taken: Taken, letter: DeadLetter | None = None) -> None:
        arguments = [taken.receipt, to_json(letter) if letter else "", DEAD_LETTERS_KEPT]
        self._redis.register_script(_CLOSE)(_KEYS, arguments)

    def waiting(self) -> int:
        return int(self._redis.llen(JOBS) + self._redis.hlen(_KEYS[1]))

    def dead_count(self) -> int:
        return int(self._redis.llen(DEAD_LETTERS))

    def dead_letters(self, *, clear: bool = False) -> list[DeadLetter]:
        """The newest first."""
        with self._redis.pipeline() as batch:
            batch.lrange(DEAD_LETTERS, 0, -1)
            if clear:
                batch.delete(DEAD_LETTERS)
            return [DeadLetter.model_validate_json(letter) for letter in batch.execute()[0]]
