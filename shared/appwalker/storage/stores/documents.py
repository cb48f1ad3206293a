"""Records as stored JSON."""

import json
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import PydanticSerializationError

from appwalker.errors import AppWalkerError
from appwalker.records.base import FORMAT_VERSION, Document

D = TypeVar("D", bound=Document)


class UnreadableDocument(AppWalkerError):
    pass


def to_json(record: BaseModel, indent: int | None = None) -> bytes:
    try:
        return record.model_dump_json(indent=indent).encode()
    except PydanticSerializationError:
        # Text from a page may hold half of a surrogate pair, which UTF-8 cannot carry.
        text = json.dumps(record.model_dump(), indent=indent, ensure_ascii=False, default=str)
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
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"])) or "the document"
        raise UnreadableDocument(f"{name} is damaged: {place}: {problem['msg']}.") from None
