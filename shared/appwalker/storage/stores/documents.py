"""Records as stored JSON."""

import json
from collections.abc import Callable
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import PydanticSerializationError

from appwalker.errors import AppWalkerError
from appwalker.records.base import FORMAT_VERSION, Document

D = TypeVar("D", bound=Document)


class UnreadableDocument(AppWalkerError):
    pass


def to_json(record: BaseModel, indent: int | None = None, *, in_short: bool = False) -> bytes:
    try:
        return record.model_dump_json(indent=indent, exclude_defaults=in_short).encode()
    except PydanticSerializationError:
        # Text from a page may hold half of a surrogate pair, which UTF-8 cannot carry.
        text = json.dumps(
            record.model_dump(exclude_defaults=in_short), indent=indent, ensure_ascii=False, default=str
        )
        return text.encode(errors="replace")


def read_document(model: type[D], data: bytes, name: str) -> D:
    try:
        fields = json.loads(data)
    except (ValueError, RecursionError):
        raise UnreadableDocument(f"{name} is damaged: it is not JSON.") from None
    version = fields.get("format_version") if isinstance(fields, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise UnreadableDocument(
            f"{name} has format {version}, and this App Walker reads up to {FORMAT_VERSION}: upgrade it."
        )
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        place, problem = first_problem(error)
        raise UnreadableDocument(f"{name} is damaged: {place or 'the document'}: {problem}.") from None


def find_document(model: type[D], read: Callable[[str], bytes | None], key: str) -> D | None:
    """None where there is none."""
    data = read(key)
    return None if data is None else read_document(model, data, key)


def first_problem(error: ValidationError) -> tuple[str, str]:
    """Its field and its message. Unlike the error's own text, they repeat no value."""
    problem = error.errors()[0]
    return ".".join(map(str, problem["loc"])), problem["msg"]
