"""The ledger's atomic steps, as methods. Any of them may be repeated after its reply was lost."""

import contextlib
import json
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, Literal

from redis import Redis
from redis.commands.core import Script

from appwalker.records.job import WalkJob
from appwalker.records.snapshot import Snapshot
from appwalker.records.walk import EndReason, Status
from appwalker.runtime.broker import Broker, Delivery
from appwalker.runtime.ledger.entries import Backlog, Claim, Entry, QueueTicket, pack, queue_of, unpack
from appwalker.runtime.messages import AwaitVerdicts, Expand, Message, Replay, ServiceName
from appwalker.storage.connection import NAMESPACE, REDIS_AWAY
from appwalker.storage.stores.documents import to_json

LEASE_S = 10.0
_LONGEST_WALK_S = 30 * 86400
_OPENS_WITHIN_S = 60
_WAITS_LEASES = 6
"""However short its time limit, a walk waits this long for its first browser."""
_RUNNING = f"{NAMESPACE}running"
_SWEEP_TURN = f"{NAMESPACE}sweep-turn"

Argument = str | bytes | int


def replay_grace_s(time_limit_s: float) -> float:
    """How long proofs go on after exploration is called off."""
    return min(20.0, max(5.0, time_limit_s / 3))


@cache
def _source(step: str) -> str:
    folder = files("appwalker.runtime.ledger") / "steps"
    return (folder / "common.lua").read_text("utf-8") + (folder / f"{step}.lua").read_text("utf-8")


@lru_cache(maxsize=32)
def _job(text: bytes) -> WalkJob:
    """The claims of one walk share it, since a sitemap or mission cards make it slow to read."""
    return WalkJob.model_validate_json(text)


def _key(walk_id: str, name: str = "") -> str:
    return f"{NAMESPACE}walk:{walk_id}:{name}"


def _flatten(messages: Iterable[Message]) -> list[Argument]:
    arguments: list[Argument] = []
    for message in messages:
        priority = message.priority if isinstance(message, Expand | Replay) else 0
        priority = message.sleep_ms if isinstance(message, AwaitVerdicts) else priority
        address = f"{message.recipient}/{message.ends_with or ''}/{'thinks' * bool(message.waits_for_model)}"
        arguments += [message.item_id, message.kind, address, priority, pack(message)]
    return arguments


class Ledger:
    def __init__(self, redis: Redis, lease_s: float = LEASE_S) -> None:
        self.redis = redis
        self.lease_s = lease_s
        self._replies: Any = redis  # its replies are typed as text or bytes, and here are always bytes
        self._broker = Broker(redis, lease_s)
        self._scripts: dict[str, Script] = {}

    def step(self, name: str, walk_id: str, *arguments: Argument) -> Any:
        """Run `steps/NAME.lua`, and send the tickets that it gives out."""
        if name not in self._scripts:
            self._scripts[name] = self.redis.register_script(_source(name))
        result, tickets = self._scripts[name](keys=[_key(walk_id)], args=[walk_id, *arguments])
        deliveries = []
        for row in tickets:
            queue, service, item_id, delivery_id, failures = (part.decode() for part in row)
            ticket = QueueTicket(walk_id=walk_id, item_id=item_id, failures=failures)
            deliveries.append(Delivery(queue, service, ticket, delivery_id))
        with contextlib.suppress(*REDIS_AWAY):  # a sweeper sends them then
            self._broker.deliver_all(deliveries)
        return result

    @contextlib.contextmanager
    def opening(self, walk_id: str) -> Iterator[None]:
        """Around listing a walk and opening it, so that nobody takes it for lost in between."""
        self.redis.set(_key(walk_id, "opening"), 1, ex=_OPENS_WITHIN_S)
        try:
            yield
        finally:
            self.redis.delete(_key(walk_id, "opening"))

    def is_opening(self, walk_id: str) -> bool:
        return bool(self.redis.exists(_key(walk_id, "opening")))

    def open(
        self,
        job: WalkJob,
        messages: Sequence[Message],
        started_at: datetime,
        *,
        mode: Literal["walk", "replay"] = "walk",
        sealed_login: bytes | None = None,
    ) -> bool:
        """False where the id is taken."""
        limit_s = min(job.config.time_limit_s, _LONGEST_WALK_S)
        spans_s = max(limit_s, _WAITS_LEASES * self.lease_s), limit_s, limit_s + replay_grace_s(limit_s)
        clean_up_s = min(job.config.clean_up_limit_s, _LONGEST_WALK_S)
        checks_s = min(job.config.expectations_limit_s, _LONGEST_WALK_S)
        deadlines_ms = [int(seconds * 1000) for seconds in (*spans_s, clean_up_s, checks_s)]
        browsers = job.config.workers, queue_of("actuator", job.vm_name)
        arguments = to_json(job), mode, started_at.isoformat(), *deadlines_ms, *browsers, sealed_login or b""
        return bool(self.step("open", job.walk_id, *arguments, *_flatten(messages)))

    def claim(self, ticket: QueueTicket, token: str, remembered_kinds: Sequence[str] = ()) -> Claim | None:
        reply = self.step("claim", ticket.walk_id, ticket.item_id, token, self._lease_ms, *remembered_kinds)
        if reply is None:
            return None
        job, body, attempt, failures, last_error, journal_length, journal_end, waited_ms, thinks = reply
        return Claim(
            walk_id=ticket.walk_id,
            item_id=ticket.item_id,
            token=token,
            job=_job(job),
            body=body,
            attempt=attempt,
            failures=failures,
            last_error=last_error.decode(),
            journal_length=journal_length,
            journal_end=journal_end.decode(),
            waited_s=waited_ms / 1000,
            thinks=bool(thinks),
        )

    def renew(self, claim: Claim) -> Literal["held", "cancelled", "lost"]:
        reply = self.step("renew", claim.walk_id, claim.item_id, claim.token, self._lease_ms)
        return "held" if reply == b"held" else "cancelled" if reply == b"cancelled" else "lost"

    def complete(
        self,
        claim: Claim,
        follow_ups: Sequence[Message],
        *,
        counters: Mapping[str, int] | None = None,
        final_status: Status | None = None,
    ) -> bool:
        """False where the result came too late. With a machine's `counters`, the item joins the journal."""
        journal = "" if counters is None else claim.journal_length, json.dumps(dict(counters or {}))
        arguments = claim.item_id, claim.token, *journal, final_status or "", *_flatten(follow_ups)
        return bool(self.step("complete", claim.walk_id, *arguments))

    def release(self, claim: Claim, error: str = "") -> None:
        """Give the item back. Without an error the attempt does not count against it."""
        self.step("release", claim.walk_id, claim.item_id, claim.token, error.encode(errors="replace"))

    def abort(self, claim: Claim, error: str) -> None:
        self.step("abort", claim.walk_id, claim.item_id, claim.token, error.encode(errors="replace"))

    def finish_broken(self, walk_id: str) -> bool:
        return bool(self.step("finish_broken", walk_id))

    def forget(self, walk_id: str) -> None:
        """Drop what is left of a finished replay, once its results have been read."""
        self.step("forget", walk_id)

    def halt(self, walk_id: str, reason: EndReason) -> None:
        self.step("halt", walk_id, reason)

    def take_sweep_turn(self, seconds: float) -> bool:
        """True for one caller in each period, however many workers there are."""
        return bool(self.redis.set(_SWEEP_TURN, 1, nx=True, px=int(seconds * 1000)))

    def sweep(self, walk_id: str, *, expire_leases: bool = True) -> bool:
        """True for a broken walk, which the caller then stores and finishes."""
        return bool(self.step("sweep", walk_id, int(expire_leases), f"{self._broker.namespace}:"))

    def running_walks(self) -> set[str]:
        return {walk_id.decode() for walk_id in self._replies.smembers(_RUNNING)}

    def entry(self, walk_id: str) -> Entry | None:
        meta = {name.decode(): value.decode() for name, value in self._hash(walk_id, "meta").items()}
        if "job" not in meta:
            return None
        counters = {name.decode(): int(count) for name, count in self._hash(walk_id, "progress").items()}
        return Entry.model_validate({**meta, "job": json.loads(meta["job"]), "counters": counters})

    def backlog(self, walk_id: str) -> list[Backlog]:
        return [
            Backlog(
                service=service.decode(),
                ready=ready,
                running=running,
                oldest_wait_s=wait_ms / 1000,
                thinking=thinking,
            )
            for service, ready, running, wait_ms, thinking in self.step("backlog", walk_id)
        ]

    def journal(self, walk_id: str, service: ServiceName, start: int, end: int) -> list[str]:
        """Item ids, from `start` up to but not including `end`."""
        ids = self._replies.lrange(_key(walk_id, f"journal:{service}"), start, end - 1) if end > start else []
        return [item_id.decode() for item_id in ids]

    def message(self, walk_id: str, item_id: str) -> Message | None:
        body = self._replies.hget(_key(walk_id, "bodies"), item_id)
        return unpack(body) if body else None

    def salvage(self, walk_id: str) -> Message | None:
        body = self._replies.get(_key(walk_id, "salvage"))
        return unpack(body) if body else None

    def results(self, walk_id: str) -> list[Message]:
        return [unpack(body) for body in self._hash(walk_id, "results").values()]

    def sealed_login(self, walk_id: str) -> bytes | None:
        sealed: bytes | None = self._replies.get(_key(walk_id, "login"))
        return sealed

    def board_value(self, walk_id: str, name: str) -> bytes | None:
        value: bytes | None = self._replies.hget(_key(walk_id, "board"), f"value:{name}")
        return value

    def show(self, claim: Claim, snapshot: Snapshot) -> None:
        self.step("show", claim.walk_id, claim.journal_length, zlib.compress(to_json(snapshot), 1))

    def snapshot(self, walk_id: str) -> Snapshot:
        packed = self._replies.hget(_key(walk_id, "board"), "snapshot")
        return Snapshot.model_validate_json(zlib.decompress(packed)) if packed else Snapshot()

    def await_end(self, walk_id: str, seconds: float) -> bool:
        """Moving the element onto its own list leaves it there for every other waiter."""
        done = _key(walk_id, "done")
        return self._replies.blmove(done, done, max(round(seconds, 3), 0.01)) is not None

    def _hash(self, walk_id: str, name: str) -> dict[bytes, bytes]:
        return dict(self._replies.hgetall(_key(walk_id, name)))

    @property
    def _lease_ms(self) -> int:
        return int(self.lease_s * 1000)
