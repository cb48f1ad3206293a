"""Steps that an experiment wants carried out."""

from pydantic import Field

from appwalker.records.base import Record
from appwalker.records.finding import Place
from appwalker.records.step import Step


class Proposal(Record):
    subject: str
    """Equal wherever the walk meets the same form or collection. The first proposal for each is run."""
    path: list[Step] = Field(min_length=1)
    """From a clean browser to where the experiment begins. It may be shortened."""
    steps: list[Step] = Field(min_length=1)
    """The experiment's actions, control included. None is ever cut, and `judge` gets the evidence of each."""
    place: Place = Place(url="")
    """The action of the walk that gave rise to it. Diagnostics fills it in."""
