"""What an expression in the source may stand for."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from tree_sitter import Node

from appwalker.walkthrough.source.files.syntax import SourcePosition, SourceText
from appwalker.walkthrough.source.operations import as_text
from appwalker.walkthrough.source.records import Term
from appwalker.walkthrough.source.terms import NOTHING, TRUE, applied, bounded, unknown

MAX_ALTERNATIVES = 64


@dataclass(eq=False)
class Object:
    props: dict[str, Value] = field(default_factory=dict)
    places: dict[str, SourcePosition] = field(default_factory=dict)
    is_open: bool = False
    """It may have more properties than are known."""


@dataclass(eq=False)
class Array:
    items: list[Value]
    is_open: bool = False


@dataclass(eq=False)
class Function:
    node: Node
    scope: VariableScope

    @property
    def place(self) -> SourcePosition:
        return self.scope.code.place(self.node)


@dataclass(eq=False)
class Native:
    """A function that a library would supply, or a component in a file of its own."""

    call: Callable[[list[Value]], Value]
    name: str = ""


@dataclass(eq=False)
class Foreign:
    """Something whose source is not at hand, known by how it was reached: `useForm().register`."""

    name: str
    package: str = ""
    inputs: tuple[Term, ...] = ()

    @property
    def last(self) -> str:
        return self.name.rpartition(".")[2]


@dataclass(eq=False)
class Namespace:
    export: Callable[[str], Value | None]


@dataclass(eq=False)
class Branches:
    test: Term
    yes: Value
    no: Value


class Link(NamedTuple):
    """One call in a schema's chain."""

    method: str
    arguments: list[Value]
    place: SourcePosition

    def argument(self, index: int) -> Value:
        return nth(self.arguments, index)


@dataclass(eq=False)
class Schema:
    library: str
    start: Link
    links: tuple[Link, ...] = ()
    shape: dict[str, Value] | None = None


@dataclass(eq=False)
class Element:
    tag: str
    component: Value | None
    attributes: Object
    children: list[Value]
    place: SourcePosition


Value: TypeAlias = (
    Term | Object | Array | Function | Native | Foreign | Namespace | Branches | Schema | Element
)


@dataclass(eq=False)
class VariableScope:
    code: SourceText
    parent: VariableScope | None = None
    names: dict[str, Value] = field(default_factory=dict)
    fallback: Callable[[str], Value | None] | None = None
    conditions: int = 0
    """How many conditions were in force when it began."""

    def find(self, name: str) -> Value | None:
        scope: VariableScope | None = self
        while scope:
            if found := scope.names.get(name) or (scope.fallback and scope.fallback(name)):
                return found
            scope = scope.parent
        return None

    def holder(self, name: str) -> VariableScope:
        scope = self
        while name not in scope.names and scope.parent:
            scope = scope.parent
        return scope if name in scope.names else self


def nth(values: list[Value], index: int) -> Value:
    return values[index] if 0 <= index < len(values) else NOTHING


def items_of(value: Value) -> list[Value]:
    """One thing reads like a list of one."""
    return value.items if isinstance(value, Array) else [value]


def prop(value: Value, *names: str) -> Value:
    """The first of these properties that an object has."""
    props = value.props if isinstance(value, Object) else {}
    return next((props[name] for name in names if name in props), NOTHING)


def choose(test: Term, yes: Value, no: Value) -> Value:
    if test.op == "value":
        return yes if applied("Boolean", test) == TRUE else no
    if isinstance(yes, Term) and isinstance(no, Term):
        return applied("?:", test, yes, no)
    return yes if yes is no else Branches(test, yes, no)


def alternatives(value: Value) -> Iterator[Value]:
    waiting = [value]
    for _ in range(MAX_ALTERNATIVES * 2):
        if not waiting:
            return
        if isinstance(value := waiting.pop(), Branches):
            waiting += [value.no, value.yes]
        else:
            yield value


def as_term(value: Value, depth: int = 4) -> Term:
    match value:
        case Term():
            return value
        case Foreign():
            return unknown(value.name, *value.inputs)
        case Branches() if depth:
            return applied("?:", value.test, as_term(value.yes, depth - 1), as_term(value.no, depth - 1))
        case Array(is_open=False) if depth > 2:
            return bounded(Term(op="list", terms=[as_term(item, depth - 1) for item in value.items]))
    return unknown("an object")


def truth_of(value: Value) -> Term:
    return as_term(value) if isinstance(value, Term | Foreign | Branches) else TRUE


def literal(value: Value) -> str | float | bool | None:
    return value.value if isinstance(value, Term) and value.op == "value" else None


def words_of(value: Value, gap: str = "…") -> str:
    """A text, with `gap` for each part that is not known. Empty if no part is."""

    def words(term: Term) -> str:
        if term.op == "+":
            return "".join(map(words, term.terms))
        return as_text(term.value) if term.op == "value" and not isinstance(term.value, bool) else gap

    text = words(value) if isinstance(value, Term) else ""
    return text[:300] if text.replace(gap, "").strip(". ") else ""
