"""What is learnt from a form's source, and how that lines up with a live page."""

from typing import Literal

from appwalker.records.base import Record
from appwalker.records.surface import Control, Option

RuleKind = Literal[
    "required",
    "checked",
    "min_length",
    "max_length",
    "length",
    "number",
    "integer",
    "min",
    "max",
    "above",
    "below",
    "step",
    "format",
    "pattern",
    "one_of",
    "none_of",
    "equals",
    "differs",
    "min_items",
    "max_items",
    "condition",
    "unknown",
]

Answers = dict[str, str]
"""What fields get, by `JoinedField.name`: a text, a file's name, the label of an option or a radio, `check`
or `uncheck` for a lone checkbox, or a label on each line for a group of them. A field that is left out
keeps what it has."""


class Term(Record):
    """A part of a condition. It is worked out by `evaluation.py`, and never run as code."""

    op: str
    """`value` (a constant), `field`, `regex`, `list`, or the name of an operator or a method."""
    value: str | float | bool | None = None
    terms: list["Term"] = []


class Rule(Record):
    kind: RuleKind
    argument: str = ""
    """A limit, a format's name or a regular expression. For `unknown`, what was seen."""
    flags: str = ""
    choices: list[str] = []
    other: str = ""
    """The field that this one is held against, in place of an `argument`."""
    test: Term | None = None
    """What must be true, for a `condition`."""
    when: Term | None = None
    """The rule holds only while this is true."""
    subject: Term | None = None
    """What is checked, where that is not the value as typed: the trimmed text, say."""
    skips_empty: bool = False
    message: str = ""
    origin: str = ""
    """`zod`, `yup`, `react-hook-form`, `vee-validate`, `code`, `markup`, or `page` for the live DOM."""
    file: str = ""
    """From the folder. Empty for a rule of the live DOM."""
    line: int = 0

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.file else "the page"


class SourceField(Record):
    name: str = ""
    """With dots for nesting and `*` for any index: `guests.*.email`."""
    id: str = ""
    label: str = ""
    placeholder: str = ""
    type: str = ""
    options: list[Option] = []
    rules: list[Rule] = []
    file: str = ""
    line: int = 0

    @property
    def title(self) -> str:
        return self.name or self.id or self.label or self.placeholder


class SourceForm(Record):
    name: str
    """Its component, schema or id."""
    file: str
    line: int = 0
    distance: int | None = None
    """How many imports lie between the entry file and this form. None where none lead to it."""
    fields: list[SourceField] = []
    rules: list[Rule] = []
    """Those that belong to no one field. All are `unknown`."""


class PassedOver(Record):
    path: str
    reason: str


class SourceAnalysis(Record):
    """With the defaults it stands for no source at all."""

    entry: str = ""
    files: list[str] = []
    passed_over: list[PassedOver] = []
    notes: list[str] = []
    """Syntax errors, and limits that were reached."""
    forms: list[SourceForm] = []
    """The nearest to the entry file first."""


class JoinedField(Record):
    name: str
    """Unique in its form: the source's name with real indexes, or else the DOM's name, id or label."""
    label: str
    controls: list[Control]
    """Several for radios, and for a group of checkboxes."""
    source: SourceField | None = None
    matched_by: Literal["", "name", "id", "label", "placeholder"] = ""
    rules: list[Rule] = []
    """The source's, then those that only the DOM shows."""


class JoinedForm(Record):
    form_key: str
    source: SourceForm | None = None
    fields: list[JoinedField] = []
    """Every live field that can be filled, in page order."""
    elsewhere: list[SourceField] = []
    """The source's fields that are not on this page."""


class FieldRule(Record):
    field: str
    rule: Rule


class Breach(FieldRule):
    """Answers that a form must reject because of one rule."""

    answers: Answers | None = None
    """For the whole form. None where the rule cannot be broken from the page, and `reason` says why."""
    reason: str = ""
    also_breaks: list[FieldRule] = []
