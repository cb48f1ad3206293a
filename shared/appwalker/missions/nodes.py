"""YAML as a tree that knows its lines. Every scalar is text: `no`, `1.10` and `007` stay as typed."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import TYPE_CHECKING

from appwalker.records.mission import MAX_TEXT_CHARS

if TYPE_CHECKING:
    import yaml

MAX_DEPTH = 12
MAX_NODES = 20_000
"""Aliases count for all that they stand for."""

_NULLS = ("null", "Null", "NULL", "~")
_QUOTING = "Put quotes around a value that starts with {, [, *, # or @, or has a colon and a space in it"


class CardError(Exception):
    """What is wrong with a card, without its file's name."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {problem}")
        self.line, self.problem = line, problem


@dataclass(frozen=True)
class YamlNode:
    line: int
    value: "str | list[YamlNode] | dict[str, YamlNode]"
    size: int = 1
    is_null: bool = False
    """It is `null` with no quotes. As a text to type or to look for, that is still the word."""

    def text(self, key: str, *, may_be_empty: bool = False) -> str:
        if not isinstance(self.value, str):
            raise CardError(self.line, f"`{key}` takes text. {_QUOTING}")
        if not may_be_empty and not self.value.strip():
            raise CardError(self.line, f"`{key}` has no value. {_QUOTING}")
        if len(self.value) > MAX_TEXT_CHARS:
            raise CardError(self.line, f"`{key}` is longer than the limit of {MAX_TEXT_CHARS} characters")
        return self.value if may_be_empty else self.value.strip()

    def members(self) -> list["YamlNode"]:
        """One thing reads like a list of one."""
        return self.value if isinstance(self.value, list) else [self] if self.value else []

    def entries(self, what: str, accepted: Mapping[str, str]) -> list[tuple[str, "YamlNode"]]:
        """`accepted` maps each spelling of a key to its meaning."""
        if not isinstance(self.value, dict):
            raise CardError(self.line, f"{what} takes keys with values: {_listed(accepted)}")
        return [(meaning_of(key, node.line, what, accepted), node) for key, node in self.value.items()]

    def fields(self, what: str, accepted: Mapping[str, str]) -> dict[str, "YamlNode"]:
        fields: dict[str, YamlNode] = {}
        given = self.value
        if isinstance(given, dict):
            given = {key: node for key, node in given.items() if not node.is_null}
        for key, node in YamlNode(self.line, given).entries(what, accepted):
            if fields.setdefault(key, node) is not node:
                raise CardError(node.line, f"{what} gives `{key}` twice, in two spellings")
        return fields


def spellings(**others: str) -> dict[str, str]:
    """From each meaning with its other spellings, to each spelling with its meaning."""
    return {word: meaning for meaning, words in others.items() for word in (meaning, *words.split())}


def spelt(key: str) -> str:
    return re.sub(r"[\s-]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", key.strip())).lower()


def meaning_of(key: str, line: int, what: str, accepted: Mapping[str, str]) -> str:
    if meaning := accepted.get(spelt(key)):
        return meaning
    near = "".join(f" Did you mean `{one}`?" for one in get_close_matches(spelt(key[:40]), accepted, n=1))
    raise CardError(line, f"{what} has no {key[:40]!r}.{near} It takes {_listed(accepted)}")


def _listed(accepted: Mapping[str, str]) -> str:
    return ", ".join(dict.fromkeys(accepted.values()))


def documents(text: str) -> list[YamlNode]:
    import yaml

    try:
        return _parsed(text)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        advice = "Indent with spaces" if "'\\t'" in str(error.problem) else _QUOTING
        raise CardError(line, f"this is not YAML ({error.problem}). {advice}") from None
    except yaml.reader.ReaderError as error:
        raise CardError(text.count("\n", 0, error.position) + 1, "it holds a control character") from None


def tree_of(value: object, places: list[str], place: str = "", depth: int = 0) -> YamlNode:
    """Of parsed JSON, which has no lines. A node's `line` is the index of its path among the `places`."""
    line = len(places)
    places.append(place)
    if depth > MAX_DEPTH or line > MAX_NODES:
        raise CardError(line, f"it has more than the limit of {MAX_DEPTH} levels or {MAX_NODES} values")
    if isinstance(value, list):
        members = [tree_of(one, places, f"{place}[{at}]", depth + 1) for at, one in enumerate(value)]
        return YamlNode(line, members)
    if isinstance(value, dict):
        given = ((str(key), one) for key, one in value.items() if one is not None)
        return YamlNode(
            line, {key: tree_of(one, places, f"{place}.{key[:40]}", depth + 1) for key, one in given}
        )
    return YamlNode(line, value if isinstance(value, str) else "" if value is None else json.dumps(value))


def _parsed(text: str) -> list[YamlNode]:
    """Only libyaml takes a question mark in `{Why?: x}`, and only PyYAML takes JSON's surrogate pairs."""
    import yaml

    try:
        return _Reader(yaml.parse(text, yaml.SafeLoader)).documents()
    except yaml.parser.ParserError as error:
        if not (yaml.__with_libyaml__ and "'?'" in str(error.problem)):
            raise
    return _Reader(yaml.parse(text, yaml.CSafeLoader)).documents()


class _Reader:
    def __init__(self, events: Iterator["yaml.Event"]) -> None:
        self._events = events
        self._anchored: dict[str, YamlNode] = {}
        self._count = 0

    def documents(self) -> list[YamlNode]:
        import yaml

        return [self.node(event, 0) for event in self._events if isinstance(event, yaml.NodeEvent)]

    def node(self, event: "yaml.NodeEvent", depth: int) -> YamlNode:
        import yaml

        line, before = event.start_mark.line + 1 if event.start_mark else 1, self._count
        if isinstance(event, yaml.AliasEvent):
            if not (known := self._anchored.get(event.anchor or "")):
                raise CardError(line, f"no anchor is called {str(event.anchor)[:40]!r}. {_QUOTING}")
            self._add(known.size, line)
            return known
        if depth > MAX_DEPTH:
            raise CardError(line, f"it is nested deeper than the limit of {MAX_DEPTH} levels")
        self._add(1, line)
        value: str | list[YamlNode] | dict[str, YamlNode]
        if isinstance(event, yaml.ScalarEvent):
            # JSON writes a character outside the basic plane as two escapes.
            value = event.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        else:
            value = []
            while isinstance(inner := next(self._events), yaml.NodeEvent):
                value.append(self.node(inner, depth + 1))
            if isinstance(event, yaml.MappingStartEvent):
                value = _mapping(value[::2], value[1::2])
        is_null = isinstance(event, yaml.ScalarEvent) and not event.style and value in _NULLS
        node = YamlNode(line, value, self._count - before, is_null)
        if event.anchor:
            self._anchored[event.anchor] = node
        return node

    def _add(self, count: int, line: int) -> None:
        self._count += count
        if self._count > MAX_NODES:
            raise CardError(line, f"with its aliases it has more than the limit of {MAX_NODES} values")


def _mapping(keys: list[YamlNode], values: list[YamlNode]) -> dict[str, YamlNode] | str:
    if len(keys) == 1 and isinstance(inner := keys[0].value, dict) and len(inner) == 1:
        return "{{" + next(iter(inner)) + "}}"  # A placeholder with no quotes around it.
    own: dict[str, YamlNode] = {}
    for key, node in zip(keys, values, strict=True):
        if not isinstance(key.value, str):
            raise CardError(key.line, f"a key must be text. {_QUOTING}")
        if key.value in own:
            first = own[key.value].line
            raise CardError(key.line, f"{key.value[:40]!r} is given twice, first on line {first}")
        own[key.value] = replace(node, line=key.line)
    for merged in own.pop("<<").members() if "<<" in own else []:
        own = (merged.value if isinstance(merged.value, dict) else {}) | own
    return own
