"""What a trace is made from. Times are seconds since the epoch, and all text is redacted already."""

from typing import Literal

from pydantic import ConfigDict

from appwalker.records.base import Record
from appwalker.records.evidence import ConsoleLine, PageError
from appwalker.records.step import Step

MAX_TRACE_BYTES = 40_000_000
"""Before compression. Later steps are listed without snapshots and pictures."""


class _WithBytes(Record):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")


class FrameSnapshot(Record):
    frame: str = ""
    """Empty for the top one."""
    url: str
    doctype: str = ""
    html: str
    """JSON: nested `[tag, attributes, ...children]`."""
    nodes: int
    width: int
    height: int


class Picture(_WithBytes):
    data: bytes
    format: Literal["jpeg", "png"] = "jpeg"
    at: float


class Fetched(_WithBytes):
    """A request. Headers and what was sent are never kept."""

    method: str = "GET"
    url: str
    status: int | None = None
    failure: str = ""
    mime_type: str = ""
    size: int = 0
    at: float
    seconds: float = 0
    body: bytes | None = None
    """Of what a snapshot is drawn with, and of an error."""


class TracedStep(Record):
    step: Step
    title: str
    started_at: float
    ended_at: float
    error: str = ""
    before: list[FrameSnapshot] = []
    after: list[FrameSnapshot] = []
    pictures: list[Picture] = []
    console: list[ConsoleLine] = []
    errors: list[PageError] = []
    requests: list[Fetched] = []

    @property
    def weight(self) -> int:
        snapshots = sum(len(one.html) for one in self.after)
        return snapshots + sum(len(one.data) for one in self.pictures)


class Recording(Record):
    steps: list[TracedStep] = []

    def extend(self, more: "Recording") -> None:
        """Keeps to `MAX_TRACE_BYTES`."""
        room = MAX_TRACE_BYTES - sum(step.weight for step in self.steps)
        for step in more.steps:
            room -= step.weight
            bare: dict[str, object] = {"before": [], "after": [], "pictures": []}
            self.steps.append(step if room >= 0 else step.model_copy(update=bare))
