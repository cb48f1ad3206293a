"""A condition on what a page shows, and what a page answers to it."""

from typing import Literal

from pydantic import ConfigDict

from appwalker.records.base import Record
from appwalker.records.step import Step

Subject = Literal[
    "present", "absent", "control", "no_control", "enabled", "disabled", "selected", "not_selected",
    "value", "count", "every_row", "order", "accepted", "refused", "download", "look", "in_view",
]  # fmt: skip
OF_A_CONTROL: tuple[Subject, ...] = ("control", "enabled", "disabled", "selected", "not_selected", "value")
OF_A_FORM: tuple[Subject, ...] = ("accepted", "refused")
OF_A_LIST: tuple[Subject, ...] = ("count", "every_row", "order")
MEASURES: tuple[Subject, ...] = ("value", "count", "look")
MAY_BE_STOPPED = "what the card expects to be refused"
"""What a step `breaks` whose failure is the refusal that the next assertion expects."""


class PageCondition(Record):
    """The value of an `assert_that` step. In its texts `|` parts alternatives, and `{{NAME}}` stands for a
    value that was remembered."""

    model_config = ConfigDict(extra="forbid")

    subject: Subject
    name: str = ""
    """The text, control, label or column that it is about."""
    sequence: list[str] = []
    """For `order`, in place of a column: texts that stand in this order."""
    descending: bool = False
    row: str = ""
    """Only the row that shows this is looked at. For `count`, all such rows."""
    within: str = ""
    """The name of a list."""
    compare: str = ""
    """For a measure: such as `3`, `>= 3`, `{{before}} + 1` or `!= {{before}}`."""
    remember: str = ""
    """In place of `compare`: the name under which the value is kept."""

    # What the first run found under those names.
    rows: str = ""
    """A selector for each row of the list."""
    selector: str = ""

    @classmethod
    def of(cls, step: Step) -> "PageCondition | None":
        return cls.model_validate_json(step.value or "") if step.action_type == "assert_that" else None

    @property
    def written(self) -> str:
        return self.model_dump_json(exclude_defaults=True)

    @property
    def step(self) -> Step:
        return Step(action_type="assert_that", value=self.written)


class Reading(Record):
    holds: bool | None
    """None where the page cannot tell, as when the condition names a row that it does not have."""
    seen: str
    """A sentence."""
    value: str = ""


def subjects_of(steps: list[Step]) -> list[Subject]:
    """Of the assertions with which the steps begin."""
    subjects = []
    for step in steps:
        if not step.is_assertion:
            break
        subjects += [one.subject for one in [PageCondition.of(step)] if one]
    return subjects
