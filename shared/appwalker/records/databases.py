"""What an origin keeps in IndexedDB, in the shape that Playwright's storageState gives it."""

import json
from collections.abc import Iterator

from pydantic import ConfigDict, Field, JsonValue
from pydantic.alias_generators import to_camel

from appwalker.records.base import Record


class _Part(Record):
    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True, hide_input_in_errors=True)


class StoredRecord(_Part):
    """A key or a value that is no JSON, such as one with a date in it, is encoded."""

    key: JsonValue = Field(default=None, repr=False)
    key_encoded: JsonValue = Field(default=None, repr=False)
    value: JsonValue = Field(default=None, repr=False)
    value_encoded: JsonValue = Field(default=None, repr=False)

    @property
    def plain_value(self) -> JsonValue:
        return self.value if self.value_encoded is None else _plain(self.value_encoded)


class _Keyed(_Part):
    name: str
    key_path: str | None = None
    key_path_array: list[str] | None = None


class StoreIndex(_Keyed):
    multi_entry: bool = False
    unique: bool = False


class ObjectStore(_Keyed):
    auto_increment: bool = False
    indexes: list[StoreIndex] = []
    records: list[StoredRecord] = []

    def key_of(self, record: StoredRecord) -> str:
        paths = self.key_path_array or ([] if self.key_path is None else [self.key_path])
        own = record.key if record.key_encoded is None else record.key_encoded
        parts = [_member(record.plain_value, path) for path in paths] or [own]
        return " ".join(map(as_text, parts))


class Database(_Part):
    name: str
    version: int = Field(ge=1, lt=2**53)
    stores: list[ObjectStore] = []

    def entries(self) -> Iterator[tuple[ObjectStore, str, StoredRecord]]:
        """Each record, after its store and its key."""
        return ((store, store.key_of(record), record) for store in self.stores for record in store.records)

    def as_playwright_has_it(self) -> dict[str, JsonValue]:
        return self.model_dump(by_alias=True, exclude_none=True)


def as_text(value: JsonValue) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _member(value: JsonValue, path: str) -> JsonValue:
    for name in filter(None, path.split(".")):
        value = value.get(name) if isinstance(value, dict) else None
    return value


def _plain(encoded: JsonValue) -> JsonValue:
    """Its objects and arrays as JSON has them. A date and the like stay encoded."""
    match encoded:
        case ["o" | "m", *parts]:
            return {as_text(key): _plain(part) for key, part in zip(parts[::2], parts[1::2], strict=False)}
        case ["a" | "s", *parts] | {"a": [*parts]}:
            return [_plain(part) for part in parts]
        case {"o": [*parts]}:
            return {as_text(_member(one, "k")): _plain(_member(one, "v")) for one in parts}
    return encoded
