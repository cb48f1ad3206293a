"""Knows the records that a walk has made, by the values that it typed and the ids that came back."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from pydantic import TypeAdapter

from appwalker.records.base import Record
from appwalker.records.surface import Observation
from appwalker.text.formatting import one_line
from appwalker.text.masking import UNIQUE_TOKEN, mask, tokens_in
from appwalker.text.words import says
from appwalker.web.outgoing import OutgoingRequest
from appwalker.web.rows import searches_for_token
from appwalker.web.urls import is_id

MAX_VALUES = 40
MAX_VALUE_CHARS = 200
MAX_ANSWER_DEPTH = 4
OPAQUE_ID_CHARS = 16
"""An id as long as this names one record, in whatever collection."""

_DISOWNED = "[]"
_ID_KEYS = ("id", "_id", "uuid", "pk")


class WalkMemory(Protocol):
    """Shared by all of a walk's browsers."""

    def get(self, name: str) -> str | None: ...

    def set(self, name: str, value: str) -> None: ...


class _Local(dict[str, str]):
    def set(self, name: str, value: str) -> None:
        self[name] = value


class _Typed(Record):
    """What has gone into one record."""

    values: list[str]
    is_remark: bool = False
    """One text that was added to somebody's record, as a comment or a tag is, and may show in its row."""


_ALL_TYPED = TypeAdapter(list[_Typed])


class OwnRecords:
    """Each run types a token of its own. A record is the walk's where its name is a value with one."""

    def __init__(self) -> None:
        self.memory: WalkMemory = _Local()
        self.made_up = ""
        """The present run's token. Any other in what it types is a real word, or is copied from a page."""
        self.doubted: set[str] = set()
        """Tokens that the present run has also typed into somebody else's record."""

    def claim(self, typed: Sequence[str], *, beside_other: bool = False) -> None:
        """These values have gone into an addition, which may hang on somebody's record."""
        name = f"own {self.made_up}"
        if self.made_up in tokens_in(*typed) and (known := self.memory.get(name)) != _DISOWNED:
            values = [one_line(value, MAX_VALUE_CHARS) for value in typed if value.strip()][:MAX_VALUES]
            new = _Typed(values=values, is_remark=beside_other and len(values) == 1)
            earlier = [one for one in _ALL_TYPED.validate_json(known or "[]") if one != new]
            self.memory.set(name, _ALL_TYPED.dump_json([*earlier, new][-MAX_VALUES:]).decode())

    def claim_edit(self, typed: Sequence[str], shown: Sequence[str]) -> None:
        """These values have gone into the walk's record that showed those texts, and may be its new name."""
        was = {token for token in tokens_in(*shown) - {self.made_up} if self._typed(token)}
        if self.made_up in tokens_in(*typed):
            self.claim([*typed, *(value for token in sorted(was) for value in self._values(token))])
            for token in was:
                self.memory.set(f"later {token}", " ".join(sorted({*self._later(token), self.made_up})))

    def tokens_of(self, token: str) -> set[str]:
        """With those that the walk has since typed into the same record."""
        found, new = set[str](), {token}
        while new:
            found |= new
            new = {later for one in new for later in self._later(one)} - found
        return found

    def disown(self, tokens: Iterable[str]) -> None:
        """They have been saved in somebody else's record, and no longer tell one from the other."""
        for token in tokens:
            self.memory.set(f"own {token}", _DISOWNED)

    def is_named_by(self, text: str) -> bool:
        """Whether the text starts with what was typed. Further on, it may be a comment on any record."""
        text = " ".join(text.casefold().split())
        for token in UNIQUE_TOKEN.findall(text):
            if typed := self._typed(token):
                leading = [one for one in typed if _starts_with(text, token, one.values)]
                remarks = [one for one in leading if one.is_remark]
                return (
                    any(_is_only(text, token, one.values[0]) for one in remarks) if remarks else bool(leading)
                )
        return False

    def note_page(self, page: Observation) -> None:
        """A page is a record's where it has an id and the record's name, or that name in its address."""
        request = OutgoingRequest("GET", page.url)
        if searches_for_token(request):
            return
        path = request.segments
        for end, segment in enumerate(path, 1):
            typed = (one for token in tokens_in(segment) for one in self._typed(token) if not one.is_remark)
            if any(segment.casefold() == value.casefold() for one in typed for value in one.values):
                self._claim_page(path[:end], segment)
        path = path[:-1] if says("edit_page", "".join(path[-1:])) else path
        names = (page.title, *(one.text for one in page.headings if one.level == 1))
        if path and is_id(path[-1]) and (name := next(filter(self.is_named_by, names), "")):
            self._claim_page(path, name)

    def tokens_at(self, url: str) -> set[str]:
        """Those in the name of the record that the last id of the address stands for."""
        path = OutgoingRequest("GET", url).segments
        end = max((index + 1 for index, segment in enumerate(path) if is_id(segment)), default=0)
        return set((self.memory.get(f"named {_key(path[:end])}") or "").split())

    def note_addition(self, url: str, answer: str) -> None:
        """Learn the new record's id from the answer, and that the records above it were there before."""
        path = OutgoingRequest("POST", url).segments
        for end in (index + 1 for index, segment in enumerate(path) if is_id(segment)):
            if not self._holds(path[:end]):
                self.memory.set(f"at {_key(path[:end])}", "other")
        collection = path[:-1] if path and says("create", path[-1]) else path
        for id in self._ids_in(answer):
            self._claim_address([*collection, id])
            self.memory.set(f"ids {_key(collection)}", "come back")
            if len(id) >= OPAQUE_ID_CHARS:
                self.memory.set(f"id {id}", "own")

    def are_all_named_in(self, request: OutgoingRequest) -> bool:
        """Whether its address, or else its one `id`, is that of a record of the walk's."""
        ids = [value for key, value in request.params if key in _ID_KEYS]
        if self._holds(request.segments):
            return True
        if len(ids) != 1 or any(map(is_id, request.segments)):
            return False
        # One address may take the POSTs for records of all kinds, whose short ids overlap.
        is_collection = request.effective_method in ("PUT", "PATCH", "DELETE")
        is_listed = is_collection and self._holds([*request.segments, ids[0]])
        return is_listed or self.memory.get(f"id {ids[0]}") == "own"

    def is_known_as_other(self, request: OutgoingRequest) -> bool:
        """Whether its last id is that of a record that the walk only added to, or that never came back."""
        path = request.segments
        ends = [index + 1 for index, segment in enumerate(path) if is_id(segment)]
        if not ends:
            return False
        if owner := self.memory.get(f"at {_key(path[: ends[-1]])}"):
            return owner == "other"
        is_among_known = self.memory.get(f"ids {_key(path[: ends[-1] - 1])}") is not None
        return is_among_known and not (tokens_in(path[ends[-1] - 1]) or self._holds(path))

    def is_below_other(self, url: str) -> bool:
        """Whether the address has an id, and none of the walk's."""
        path = OutgoingRequest("GET", url).segments
        return any(map(is_id, path)) and not self._holds(path)

    def _typed(self, token: str) -> list[_Typed]:
        return (
            [] if token in self.doubted else _ALL_TYPED.validate_json(self.memory.get(f"own {token}") or "[]")
        )

    def _values(self, token: str) -> list[str]:
        return [value for one in self._typed(token) for value in one.values]

    def _later(self, token: str) -> list[str]:
        return (self.memory.get(f"later {token}") or "").split()

    def _holds(self, path: Sequence[str]) -> bool:
        ends = (index + 1 for index, segment in enumerate(path) if is_id(segment))
        return any(self.memory.get(f"at {_key(path[:end])}") == "own" for end in ends)

    def _claim_address(self, path: Sequence[str]) -> None:
        if self.memory.get(f"at {_key(path)}") is None:
            self.memory.set(f"at {_key(path)}", "own")

    def _claim_page(self, path: Sequence[str], name: str) -> None:
        self._claim_address(path)
        self.memory.set(f"named {_key(path)}", " ".join(tokens_in(name)))

    def _ids_in(self, answer: str) -> list[str]:
        try:
            objects = list(_objects(json.loads(answer), MAX_ANSWER_DEPTH))
        except (ValueError, RecursionError):
            return []
        # An answer may be the whole list, or the parent with its latest child's name.
        named = [one for one in objects if self.is_named_by(_first_words(one))]
        is_bare = len(objects) == 1 and not _first_words(objects[0]) and "jsonrpc" not in objects[0]
        ids = (one.get(key) for one in (objects if is_bare else named) for key in _ID_KEYS)
        return [str(id) for id in ids if isinstance(id, str | int) and is_id(str(id))]


def _starts_with(text: str, token: str, values: Sequence[str]) -> bool:
    """Whether nothing but typed words, numbers and dates comes before the token."""
    before = text.partition(token)[0]
    leads = (value.casefold().partition(token)[0].strip() for value in values)
    for lead in sorted(filter(None, leads), key=len, reverse=True):
        before = re.sub(rf"(?<![^\W\d]){re.escape(lead)}(?![^\W\d])", " ", before)
    return not (UNIQUE_TOKEN.search(before) or any(map(str.isalpha, mask(before))))


def _is_only(text: str, token: str, value: str) -> bool:
    """Whether the text is the value, with at most numbers and dates after it."""
    before, found, after = text.partition(value.casefold())
    has_more = (
        any(map(str.isalnum, before)) or any(map(str.isalpha, mask(after))) or tokens_in(after) - {token}
    )
    return bool(found) and not has_more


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
