"""A mission card, and how the mission went."""

from typing import Literal

from appwalker.records.base import Record
from appwalker.records.step import Step


class MissionCard(Record):
    name: str
    goal: str = ""

    @property
    def needs_model(self) -> bool:
        return True


class MissionResult(Record):
    name: str
    goal: str = ""
    outcome: Literal["finished", "failed", "not_run"]
    reason: str = ""
    steps: list[str] = []
    """The path in words."""
    path: list[Step] = []
    screenshot: str | None = None
    scenario_id: str | None = None
