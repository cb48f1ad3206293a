"""What the gateway takes and answers about checkpoints."""

from typing import Literal

from pydantic import Field

from appwalker.api.replies import Page
from appwalker.api.requests import Name, Paging, Submitted
from appwalker.records.base import Record
from appwalker.records.checkpoint import MAX_NOTES_CHARACTERS, MAX_WAIT_S, Checkpoint, Verdict

CHECKPOINTS = "/api/tests/app-checkpoints"


class CheckpointQuery(Paging):
    walk_id: Name | None = None
    status: Literal["pending", "resolved"] | None = None
    """By default all of a walk's, and with no `walk_id` the pending ones."""


class PendingQuery(Record):
    walk_id: Name | None = None
    wait_seconds: float = Field(default=0, ge=0, le=MAX_WAIT_S, allow_inf_nan=False)


class NewVerdict(Submitted):
    verdict: Verdict
    notes: str = Field(default="", max_length=MAX_NOTES_CHARACTERS)


class ShownCheckpoint(Checkpoint):
    screenshot_url: str | None = None


class CheckpointPage(Page):
    checkpoints: list[ShownCheckpoint]


class PendingCheckpoint(Record):
    checkpoint: ShownCheckpoint | None
    """The oldest."""
    pending_count: int
