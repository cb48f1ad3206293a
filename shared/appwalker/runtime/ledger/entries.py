"""What goes into the ledger and what comes out."""

import hashlib
import zlib
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from typing import Literal

from pydantic import TypeAdapter

from appwalker.records.base import Record
from appwalker.records.job import WalkJob
from appwalker.records.walk import EndReason, Status
from appwalker.runtime.messages import AnyMessage, Message, ServiceName
from appwalker.storage.stores.documents import to_json


class QueueTicket(Record):
    """All that a dramatiq message carries."""

    walk_id: str
    item_id: str
    failures: int = 0
    """So that a worker can make room for a suspect item before it claims it."""


@dataclass(frozen=True)
class Claim:
    """The right to do an item, for as long as its lease is renewed."""

    walk_id: str
    item_id: str
    token: str
    job: WalkJob
    body: bytes = field(repr=False)
    attempt: int
    failures: int
    """Earlier attempts that raised, or whose worker was lost."""
    last_error: str
    journal_length: int
    journal_end: str = ""
    """The id of the journal's last item."""
    waited_s: float = 0
    """How long its ticket was under way."""
    thinks: bool = False
    """It may wait for a model, and has a thread of that lane."""


class Entry(Record):
    """A walk as the ledger has it."""

    job: WalkJob
    mode: Literal["walk", "replay"]
    status: Status
    started_at: datetime
    error: str | None = None
    end_reason: EndReason = "internal_error"
    """Goes with `error`."""
    halted: EndReason | None = None
    """Why browser work was called off, if it was."""
    counters: dict[str, int]


class Backlog(Record):
    """One walk's open items for one service."""

    service: ServiceName
    ready: int
    """Those that a free worker could start now, within the walk's cap on browsers."""
    running: int
    oldest_wait_s: float
    """How long its oldest ticket has been under way."""
    thinking: int = 0
    """Those that wait for a model. No other figure counts them."""


def queue_of(service: ServiceName, tester: str | None = None) -> str:
    """A tester's name may hold characters that a queue's may not."""
    return f"{service}-{hashlib.sha256(tester.encode()).hexdigest()[:16]}" if tester else service


def model_lane_of(queue: str) -> str:
    """The queue for that part of a queue's work which waits for a model."""
    return f"{queue}-model"


def pack(message: Message) -> bytes:
    return zlib.compress(to_json(message), 1)


def unpack(body: bytes) -> Message:
    # Lua cannot compress, so the message that the ledger writes itself is plain JSON.
    return _any_message().validate_json(body if body.startswith(b"{") else zlib.decompress(body))


@cache
def _any_message() -> TypeAdapter[Message]:
    return TypeAdapter(AnyMessage)
