"""Turns positions in bundles into positions in the app's sources (source map format, version 3)."""

import json
import posixpath
import re
import string
import threading
from array import array
from bisect import bisect_right
from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import Any

from appwalker.records.evidence import SourceMap, StackFrame

MAX_MAP_BYTES = 32 * 1024 * 1024
_KEPT_MAPS = 8
_DIGITS = {char: n for n, char in enumerate(string.ascii_uppercase + string.ascii_lowercase + "0123456789+/")}
_COLUMN_BITS = 32
_BUNDLER_PREFIX = re.compile(r"^(?:[\w-]+://[^/]*)?(?:\.{0,2}/)*")


class DecodedMap:
    """Segments in the order of their generated positions, kept in arrays because there may be millions."""

    def __init__(self, document: Any) -> None:
        self._sources: list[str] = []
        self._positions = array("q")
        self._origins = array("q")
        whole = [{"offset": {"line": 0, "column": 0}, "map": document}]
        for section in document.get("sections", whole):
            self._add(section["map"], section["offset"]["line"], section["offset"]["column"])

    def original(self, frame: StackFrame) -> StackFrame | None:
        index = bisect_right(self._positions, ((frame.line - 1) << _COLUMN_BITS) + frame.column - 1) - 1
        if index < 0 or self._positions[index] >> _COLUMN_BITS != frame.line - 1:
            return None
        source, line, column = self._origins[3 * index : 3 * index + 3]
        if not 0 <= source < len(self._sources):
            return None
        name = self._sources[source]
        return StackFrame(
            url=_BUNDLER_PREFIX.sub("", name),
            function=frame.function,
            line=line + 1,
            column=column + 1,
            is_absolute=name.startswith(("/", "file:///")),
        )

    def _add(self, document: Any, first_line: int, first_column: int) -> None:
        source, line, column = len(self._sources), 0, 0
        root = document.get("sourceRoot") or ""
        for name in document["sources"]:
            self._sources.append(posixpath.join(root, name or ""))
        known: dict[str, list[int]] = {}
        for number, segments in enumerate(document["mappings"].split(";")):
            position = ((first_line + number) << _COLUMN_BITS) + (0 if number else first_column)
            for segment in filter(None, segments.split(",")):
                fields = known.get(segment) or known.setdefault(segment, _numbers(segment))
                position += fields[0]
                self._positions.append(position)
                if len(fields) < 4:
                    self._origins.extend((-1, 0, 0))
                    continue
                source, line, column = source + fields[1], line + fields[2], column + fields[3]
                self._origins.extend((source, line, column))


def _numbers(segment: str) -> list[int]:
    """Base64 VLQ: five bits a digit, the sixth says that more follow, and the lowest is the sign."""
    numbers, value, shift = [], 0, 0
    for char in segment[:40]:
        digit = _DIGITS[char]
        value |= (digit & 31) << shift
        shift += 5
        if not digit & 32:
            numbers.append(-(value >> 1) if value & 1 else value >> 1)
            value = shift = 0
    return numbers


def decode(data: bytes | None) -> DecodedMap | None:
    """None for a map that is missing, too large or damaged: the stack then stays as it is."""
    if not data or len(data) > MAX_MAP_BYTES:
        return None
    try:
        text = data.decode("utf-8-sig")
        return DecodedMap(json.loads(text.partition("\n")[2] if text.startswith(")]}") else text))
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        return None


class SourceMaps:
    """Keeps the maps that were last used."""

    def __init__(self) -> None:
        self._kept: OrderedDict[tuple[str, str], DecodedMap | None] = OrderedDict()
        self._lock = threading.Lock()

    def resolver(
        self, walk_id: str, maps: Sequence[SourceMap], read: Callable[[str], bytes | None]
    ) -> Callable[[StackFrame], StackFrame | None]:
        keys = {entry.script_url: entry.key for entry in maps}

        def original(frame: StackFrame) -> StackFrame | None:
            decoded = self._load(walk_id, keys[frame.url], read) if frame.url in keys else None
            return decoded.original(frame) if decoded else None

        return original

    def _load(self, walk_id: str, key: str, read: Callable[[str], bytes | None]) -> DecodedMap | None:
        with self._lock:
            if (walk_id, key) not in self._kept:
                self._kept[walk_id, key] = decode(read(key))
                if len(self._kept) > _KEPT_MAPS:
                    self._kept.popitem(last=False)
            self._kept.move_to_end((walk_id, key))
            return self._kept[walk_id, key]
