"""What a walk has learned of an app, in the names by which an expectation can speak of it."""

from typing import Any

from pydantic import field_serializer

from appwalker.records.base import Record
from appwalker.records.flow import FlowKind
from appwalker.records.step import Step


class MappedField(Record):
    name: str
    kind: str = "text"
    required: bool = False
    options: list[str] = []


class MappedForm(Record):
    fields: list[MappedField]
    button: str = ""


class MappedList(Record):
    name: str = ""
    kind: str
    row_count: int
    columns: list[str] = []
    sample: list[str] = []
    """The cells of its first row."""
    titles: list[str] = []
    """Of its next rows."""
    tools: list[str] = []
    """Which of search, sort, filter and pager it has."""


class MappedScreen(Record):
    state_id: str
    """The first of its states."""
    address: str
    name: str = ""
    is_dialog: bool = False
    way: list[str] = []
    """The steps that lead there from the start page, in short."""
    headings: list[str] = []
    text: str = ""
    forms: list[MappedForm] = []
    lists: list[MappedList] = []
    actions: list[str] = []
    row_actions: list[str] = []
    """What repeated rows and cards offer."""
    menu: list[str] = []
    """The controls in the frame around its content."""
    opens: dict[str, list[str]] = {}
    """By a control's name, the options or commands that it unfolds."""


class KnownFlow(Record):
    """A form that the app has taken."""

    name: str
    kind: FlowKind
    address: str
    steps: list[Step]
    """From a clean browser up to its last submit."""

    @field_serializer("steps")
    def _in_short(self, steps: list[Step]) -> list[dict[str, Any]]:
        return [step.model_dump(mode="json", exclude_defaults=True) for step in steps]


class AppMap(Record):
    screens: list[MappedScreen] = []
    flows: list[KnownFlow] = []
    screens_left_out: int = 0
