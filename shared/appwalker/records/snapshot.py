"""What is known of a walk that is still running."""

from typing import Any

from appwalker.records.base import Record
from appwalker.records.mission import MissionResult
from appwalker.records.walk import ControlFate, State, Transition


class Snapshot(Record):
    """A state's id may still change, when the walk learns more of the app's routes."""

    states: list[State] = []
    transitions: list[Transition] = []
    untried: list[ControlFate] = []
    state_ids: dict[str, str] = {}
    """The present id for each id that the frontier has given out."""
    notes: list[str] = []
    missions: list[MissionResult] = []
    """Those that have ended."""
    ai_state: dict[str, Any] | None = None
