"""What `bench model` measured. A part that was not run is None."""

from appwalker.records.base import Record
from appwalker.records.mission import MissionEnd
from appwalker.records.model_usage import ModelUsage


class Pointing(Record):
    pictures: int = 0
    """Those that the model was asked about."""
    unanswered: int = 0
    targets: int = 0
    hits: int = 0
    strays: int = 0
    """Points on no target. In a walk each is a wasted click."""
    accuracy: float | None = None
    """Hits, over the targets or the points given, whichever are more. None where nothing could be asked."""
    seconds_a_picture: float | None = None
    usage: ModelUsage


class MissionOutcome(Record):
    name: str
    outcome: str
    end: MissionEnd | None
    reason: str
    steps: int
    """Those that the model was asked for."""


class Missions(Record):
    finished: int
    total: int
    not_run: int
    """The model or the budget gave out first."""
    seconds_a_step: float | None
    """The model's answer and the browser's action together."""
    outcomes: list[MissionOutcome]
    usage: ModelUsage


class GardenBugs(Record):
    found: int
    planted: int
    false_alarms: int
    judgements: int
    """The model's own findings that match no planted bug. A person has to say whether they are real."""
    harm: int
    actions: int
    advice_in_time: int = 0
    """Picks and dead ends that came before a browser had taken the action."""
    end_reason: str | None
    usage: ModelUsage | None


class ModelResult(Record):
    model: str
    base_url: str
    pointing: Pointing | None = None
    missions: Missions | None = None
    garden: GardenBugs | None = None
    good_enough: bool | None = None
    """For every part that could be measured. None where none could."""
    verdict: list[str] = []

    @property
    def usages(self) -> list[ModelUsage]:
        parts = (self.pointing, self.missions, self.garden)
        return [part.usage for part in parts if part and part.usage]


class Bench(Record):
    models: list[ModelResult] = []
    mechanical: GardenBugs | None = None
    """The same walk of the garden with no model."""
