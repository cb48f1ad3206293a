"""dramatiq on Redis, with a consumer that blocks on the queue where the stock one polls it."""

import contextlib
import threading
import time
from collections.abc import Iterable
from typing import Any

import dramatiq
import structlog
from dramatiq.brokers.redis import RedisBroker
from pydantic import BaseModel
from redis import Redis

from appwalker.connection import REDIS_AWAY, RETRY_PAUSE_S

_MAINTENANCES_PER_LEASE = 10
_BLOCK_S = 0.25

log = structlog.get_logger()


class Broker(RedisBroker):
    """It has no retries, delays or time limits: the ledger does that work."""

    def __init__(self, redis: Redis, lease_s: float, slots: int = 0) -> None:
        super().__init__(client=redis, middleware=[], heartbeat_timeout=int(lease_s * 1000))  # type: ignore[no-untyped-call]
        self.maintenance_every_s = lease_s / _MAINTENANCES_PER_LEASE
        self.slots = threading.Semaphore(slots)
        """One for each idle thread, shared by all queues, so that no worker takes more than it can start."""
        self.closing = threading.Event()

    def deliver(self, queue: str, actor: str, ticket: BaseModel, delivery_id: str) -> None:
        """Like `enqueue`, under an id by which a sweeper can tell whether the message is still there."""
        message: dramatiq.Message[None] = dramatiq.Message(
            queue, actor, (ticket.model_dump(),), {}, {"redis_message_id": delivery_id}
        )
        self.do_enqueue(queue, delivery_id, message.encode())

    def declare_queue(self, queue_name: str) -> None:
        super().declare_queue(queue_name)
        self.delay_queues.clear()

    def consume(self, queue_name: str, prefetch: int = 1, timeout: int = 5000) -> dramatiq.Consumer:
        return _Consumer(self, queue_name)

    def _should_do_maintenance(self, command: str) -> int:
        return int(command == "qsize")


class _Consumer(dramatiq.Consumer):
    def __init__(self, broker: Broker, queue: str) -> None:
        self._broker = broker
        self._queue = queue
        self._maintained_at = 0.0

    def __next__(self) -> dramatiq.MessageProxy | None:
        if self._broker.closing.is_set():
            time.sleep(0.05)
            return None
        try:
            self._maintain()
            return self._fetch() if self._await_message() else None
        except Exception as error:
            if not isinstance(error, REDIS_AWAY) and not self._broker.closing.is_set():
                raise
            self._broker.closing.wait(RETRY_PAUSE_S)
            return None

    def ack(self, message: dramatiq.MessageProxy) -> None:
        # A ticket means nothing once it was handled, so an ack that Redis never got can wait for its return.
        try:
            while True:
                with contextlib.suppress(*REDIS_AWAY):
                    self._broker.do_ack(self._queue, message.options["redis_message_id"])
                    return
                if self._broker.closing.wait(RETRY_PAUSE_S):
                    return
        finally:
            self._broker.slots.release()

    def nack(self, message: dramatiq.MessageProxy) -> None:
        self.ack(message)

    def requeue(self, messages: Iterable[dramatiq.MessageProxy]) -> None:
        if ids := [message.options["redis_message_id"] for message in messages]:
            with contextlib.suppress(*REDIS_AWAY):
                self._broker.do_requeue(self._queue, *ids)

    def _maintain(self) -> None:
        """Show that this worker lives, and put back the messages that dead ones had fetched."""
        if time.monotonic() - self._maintained_at >= self._broker.maintenance_every_s:
            self._broker.do_qsize(self._queue)
            self._maintained_at = time.monotonic()

    def _await_message(self) -> bool:
        waiting = f"{self._broker.namespace}:{self._queue}"
        client: Any = self._broker.client
        return client.blmove(waiting, waiting, _BLOCK_S, "LEFT", "LEFT") is not None

    def _fetch(self) -> dramatiq.MessageProxy | None:
        if not self._broker.slots.acquire(timeout=_BLOCK_S):
            return None
        message = None
        try:
            fetched = [] if self._broker.closing.is_set() else self._broker.do_fetch(self._queue, 1)
            if fetched and fetched[0]:
                message = self._decode(fetched[0])
        except REDIS_AWAY:
            # The fetch may have happened. Under a new name, this worker's old one counts as dead,
            # and maintenance puts back whatever it held.
            self._broker.broker_id = dramatiq.message.generate_unique_id()
            raise
        finally:
            if message is None:
                self._broker.slots.release()
        return message

    def _decode(self, data: bytes) -> dramatiq.MessageProxy | None:
        """What is no message is dropped, or it would come back after every restart."""
        with contextlib.suppress(dramatiq.DramatiqError, ValueError, TypeError, KeyError):
            message = dramatiq.Message.decode(data)
            if message.options["redis_message_id"]:
                return dramatiq.MessageProxy(message)
        log.warning("unreadable message dropped", queue=self._queue)
        client: Any = self._broker.client
        for message_id, body in client.hscan_iter(f"{self._broker.namespace}:{self._queue}.msgs"):
            if body == data:
                self._broker.do_ack(self._queue, message_id)
        return None
