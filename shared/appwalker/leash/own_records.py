"""Knows the records that a walk has made, by the values that it typed and the ids that came back."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from appwalker.records.surface import Observation
from appwalker.text.masking import UNIQUE_TOKEN, mask, tokens_in
from appwalker.text.words import says
from appwalker.web.outgoing import OutgoingRequest
from appwalker.web.urls import is_id

MAX_VALUES = 40
MAX_VALUE_CHARS = 200
MAX_ANSWER_DEPTH = 4
OPAQUE_ID_CHARS = 16
"""An id as long as this names one record, in whatever collection."""

_ID_KEYS = ("id", "_id", "uuid", "pk")


class WalkMemory(Protocol):
    """Shared by all of a walk's browsers."""

    def get(self, name: str) -> str | None: ...

    def set(self, name: str, value: str) -> None: ...


class _Local(dict[str, str]):
    def set(self, name: str, value: str) -> None:
        self[name] = value


class OwnRecords:
    """Each run types a token of its own. A record is the walk's where its name is a value with one."""

    def __init__(self) -> None:
        self.memory: WalkMemory = _Local()
        self.doubted: set[str] = set()
        """Tokens that the present run has also typed into somebody else's record."""

    def claim(self, typed: Sequence[str]) -> None:
        """These values have gone into an addition."""
        for token in tokens_in(*typed):
            if (known := self.memory.get(f"own {token}")) != "[]":
                values = [*json.loads(known or "[]"), *(value[:MAX_VALUE_CHARS] for value in typed)]
                self.memory.set(f"own {token}", json.dumps(list(dict.fromkeys(values))[:MAX_VALUES]))

    def disown(self, tokens: Iterable[str]) -> None:
        """They have been saved in somebody else's record, and no longer tell one from the other."""
        for token in tokens:
            self.memory.set(f"own {token}", "[]")

    def is_named_by(self, text: str) -> bool:
        """Whether the text starts with what was typed. Further on, it may be a comment on any record."""
        for found in UNIQUE_TOKEN.finditer(text):
            if values := self._values(found[0].lower()):
                before = text[: found.start()].casefold()
                leads = (UNIQUE_TOKEN.split(value.casefold())[0] for value in values)
                for lead in sorted(filter(None, map(str.strip, leads)), key=len, reverse=True):
                    before = before.replace(lead, " ")
                return not any(map(str.isalpha, mask(before)))
        return False

    def note_page(self, page: Observation) -> None:
        """A page that is named after one of them, at an address with an id, is that record's."""
        request = OutgoingRequest("GET", page.url)
        if any(UNIQUE_TOKEN.search(value) for _, value in request.params):
            return  # the results of a search
        path = (
            request.segments[:-1] if says("edit_page", "".join(request.segments[-1:])) else request.segments
        )
        names = (page.title, *(one.text for one in page.headings if one.level == 1))
        if path and is_id(path[-1]) and any(map(self.is_named_by, names)):
            self._claim_address(path)

    def note_addition(self, url: str, answer: str) -> None:
        """Learn the new record's id from the answer, and that the records above it were there before."""
        path = OutgoingRequest("POST", url).segments
        for end in (index + 1 for index, segment in enumerate(path) if is_id(segment)):
            if not self._holds(path[:end]):
                self.memory.set(f"at {_key(path[:end])}", "other")
        collection = path[:-1] if path and says("create", path[-1]) else path
        for id in self._ids_in(answer):
            self._claim_address([*collection, id])
            if len(id) >= OPAQUE_ID_CHARS:
                self.memory.set(f"id {id}", "own")

    def are_all_named_in(self, request: OutgoingRequest) -> bool:
        """Whether its address, or else its one `id`, is that of a record of the walk's."""
        ids = [value for key, value in request.params if key in _ID_KEYS]
        if self._holds(request.segments):
            return True
        if len(ids) != 1 or any(map(is_id, request.segments)):
            return False
        return self.memory.get(f"id {ids[0]}") == "own" or self._holds([*request.segments, ids[0]])

    def is_known_as_other(self, request: OutgoingRequest) -> bool:
        """Whether the last id of its address is that of a record that the walk only added to."""
        ends = [index + 1 for index, segment in enumerate(request.segments) if is_id(segment)]
        return bool(ends) and self.memory.get(f"at {_key(request.segments[: ends[-1]])}") == "other"

    def _values(self, token: str) -> list[str]:
        return [] if token in self.doubted else list(json.loads(self.memory.get(f"own {token}") or "[]"))

    def _holds(self, path: Sequence[str]) -> bool:
        ends = (index + 1 for index, segment in enumerate(path) if is_id(segment))
        return any(self.memory.get(f"at {_key(path[:end])}") == "own" for end in ends)

    def _claim_address(self, path: Sequence[str]) -> None:
        if self.memory.get(f"at {_key(path)}") is None:
            self.memory.set(f"at {_key(path)}", "own")

    def _ids_in(self, answer: str) -> list[str]:
        try:
            objects = list(_objects(json.loads(answer), MAX_ANSWER_DEPTH))
        except (ValueError, RecursionError):
            return []
        # An answer may be the whole list, or the parent with its latest child's name.
        named = [one for one in objects if self.is_named_by(_first_words(one))]
        is_bare = len(objects) == 1 and not _first_words(objects[0])
        ids = (one.get(key) for one in (objects if is_bare else named) for key in _ID_KEYS)
        return [str(id) for id in ids if isinstance(id, str | int) and is_id(str(id))]


def _key(path: Sequence[str]) -> str:
    """The same for a page and for the API behind it."""
    return re.sub(r"^(api/)?(v\d+/)?", "", "/".join(path))


def _objects(value: object, depth: int) -> Iterator[dict[str, object]]:
    if isinstance(value, dict):
        yield value
    children = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    for child in children if depth else ():
        yield from _objects(child, depth - 1)


def _first_words(record: dict[str, object]) -> str:
    """Its name or title, or else its first text that is more than a state or an id."""
    texts = [(key, value) for key, value in record.items() if isinstance(value, str) and key not in _ID_KEYS]
    names = (value for key, value in texts if says("record_name", key))
    worded = (value for _, value in texts if " " in mask(value) or UNIQUE_TOKEN.search(value))
    return next(names, "") or next(worded, "")
