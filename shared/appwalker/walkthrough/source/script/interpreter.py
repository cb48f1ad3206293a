"""The state of a reading: the conditions in force, what has been noticed, and how much work is left."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from tree_sitter import Node

from appwalker.walkthrough.source.files.syntax import SourcePosition
from appwalker.walkthrough.source.records import Term
from appwalker.walkthrough.source.script.symbols import Foreign, Link, Schema, Value

MAX_NESTING = 150


class Exhausted(Exception):
    """The code is too long or too deeply nested to follow."""


class ErrorReport(NamedTuple):
    """The code reports an error when all of `conditions` are true."""

    conditions: tuple[Term, ...]
    message: str
    place: SourcePosition
    about: str = ""


class Declared(NamedTuple):
    """A schema or a function that checks a whole form, or with a `name` the checks of one field."""

    value: Value
    place: SourcePosition
    name: str = ""
    is_resolver: bool = False
    conditions: tuple[Term, ...] = ()
    """What had to be true for the code to come to it."""


@dataclass
class Notes:
    declared: list[Declared] = field(default_factory=list)
    handlers: list[Value] = field(default_factory=list)
    clicks: list[Value] = field(default_factory=list)
    """Handlers of controls that may not send the form, such as "Forgot password"."""
    complaints: list[ErrorReport] = field(default_factory=list)


@dataclass
class CallFrame:
    node: Node | None
    conditions: int
    returns: list[tuple[Term, Value]] = field(default_factory=list)
    guards: list[Term] = field(default_factory=list)
    """What is true because the function has not left early."""


class Interpreter:
    def __init__(
        self,
        call_foreign: Callable[["Interpreter", Foreign, Link], Value],
        call_schema: Callable[["Interpreter", Schema, Link], Value],
    ) -> None:
        """These two know the libraries, and give the result of a call into one."""
        self.call_foreign, self.call_schema = call_foreign, call_schema
        self.conditions: tuple[Term, ...] = ()
        self.frames = [CallFrame(None, 0)]
        self.noticed = Notes()
        self.steps_left = 0
        self.nesting = 0

    def spend(self, steps: int = 1) -> None:
        self.steps_left -= steps
        if self.steps_left < 0 or self.nesting > MAX_NESTING:
            raise Exhausted

    @contextmanager
    def deeper(self) -> Iterator[None]:
        self.spend()
        self.nesting += 1
        try:
            yield
        finally:
            self.nesting -= 1

    @contextmanager
    def assuming(self, condition: Term) -> Iterator[None]:
        before, self.conditions = self.conditions, (*self.conditions, condition)
        try:
            yield
        finally:
            self.conditions = before

    @contextmanager
    def watching(self) -> Iterator[Notes]:
        """What happens inside is kept apart from what happens around it."""
        before = self.noticed, self.conditions, self.frames
        self.noticed, self.conditions, self.frames = Notes(), (), [CallFrame(None, 0)]
        try:
            yield self.noticed
        finally:
            self.noticed, self.conditions, self.frames = before

    @property
    def in_force(self) -> tuple[Term, ...]:
        return (*(guard for frame in self.frames for guard in frame.guards), *self.conditions)

    def declare(self, entry: Declared) -> None:
        self.noticed.declared.append(entry)

    def complain(
        self, message: str, place: SourcePosition, about: str = "", when: tuple[Term, ...] = ()
    ) -> None:
        self.noticed.complaints.append(ErrorReport((*self.in_force, *when), message, place, about))
