"""What a model is asked about a spec, and what it writes."""

from pydantic import Field

from appwalker.records.base import Record
from appwalker.records.expectation import MAX_EXPECTATIONS


class WrittenExpectation(Record):
    requirement: str = Field(max_length=300)
    that: str = Field(max_length=300)
    card: str = Field(max_length=8000)
    """YAML or JSON, with `steps` and `then`."""


class WrittenExpectations(Record):
    expectations: list[WrittenExpectation] = Field(max_length=MAX_EXPECTATIONS)


class FailedExpectation(WrittenExpectation):
    problem: str
    names_on_the_page: list[str] = []


class SpecQuestion(Record):
    map: str
    not_carried_out: list[FailedExpectation] = []
