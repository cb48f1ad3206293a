"""Steps that an experiment wants carried out, and what came of them."""

from typing import Literal

from pydantic import Field

from appwalker.records.base import Record
from appwalker.records.finding import Place
from appwalker.records.step import Step


class Proposal(Record):
    subject: str
    """Equal wherever the walk meets the same form or collection. The first proposal for each is run."""
    path: list[Step]
    """From a clean browser to where the experiment begins. It may be shortened.
    In a follow-up, an empty one stands for the path of the run that was judged."""
    steps: list[Step] = Field(min_length=1)
    """The experiment's actions, control included. None is ever cut, and `judge` gets the evidence of each."""
    place: Place = Place(url="")
    """The action of the walk that gave rise to it. Diagnostics fills it in."""

    @property
    def experiment(self) -> str:
        """The name that diagnostics has marked its steps with."""
        return self.steps[0].experiment or ""


class ExperimentRun(Record):
    """One experiment on one subject, its follow-ups included."""

    experiment: str
    route_template: str
    subject: str
    target_label: str | None = None
    """The control that gave rise to it."""
    outcome: Literal["passed", "found", "inconclusive", "over_budget"]
    reason: str = ""
