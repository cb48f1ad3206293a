"""Finds the typed record in whatever a server answered."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NoReturn, TypeVar

from pydantic import BaseModel, NonNegativeInt, ValidationError

from appwalker.model.failures import Malformed
from appwalker.model.prompt import Json
from appwalker.model.schema import schema_of
from appwalker.records.base import Record

T = TypeVar("T", bound=BaseModel)

_NULL = {"type": "null"}
_MAX_STARTS = 50
_START = re.compile(r"[{\[]")
_THOUGHTS_END = re.compile(r"</(?:think|thinking|thought|reasoning)>", re.IGNORECASE)
_THOUGHTS_START = re.compile(r"\s*<(?:think|thinking|thought|reasoning)>", re.IGNORECASE)


class TokenCounts(Record):
    prompt_tokens: NonNegativeInt
    completion_tokens: NonNegativeInt
    total_tokens: int | None = None

    @property
    def out(self) -> int:
        """Gemini counts its reasoning in the total alone."""
        return max(self.completion_tokens, (self.total_tokens or 0) - self.prompt_tokens)


class Completion(Record):
    text: str = ""
    cut_off: bool = False
    counts: TokenCounts | None = None


def completion_in(body: str) -> Completion | None:
    """None unless this is a chat completion."""
    try:
        whole = json.loads(body)
        choice = whole["choices"][0]
        text = _text_of(choice["message"])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    completion = Completion(text=text.encode(errors="replace").decode())
    completion.cut_off = choice.get("finish_reason") == "length"
    with suppress(ValidationError):
        completion.counts = TokenCounts.model_validate(whole.get("usage"))
    return completion


def record_in(completion: Completion, reply: type[T]) -> T:
    """The first JSON value that fits, past the model's reasoning and whatever prose stands around it."""
    complaint = None
    for value in _json_values(_without_thoughts(completion.text)):
        if isinstance(value, list) and len(reply.model_fields) == 1:
            value = {next(iter(reply.model_fields)): value}
        if isinstance(value, dict) and value.keys() & reply.model_fields.keys():
            try:
                return _validated(value, reply)
            except ValidationError as error:
                complaint = complaint or _complaint(error)
    if completion.cut_off:
        raise Malformed("it was cut off at the limit of tokens")
    raise Malformed(complaint or f"it holds no JSON object with {', '.join(reply.model_fields)}")


def _text_of(message: Json) -> str:
    content = message.get("content") or ""
    if calls := message.get("tool_calls"):
        content = calls[0]["function"]["arguments"]
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type") == "text")
    return content if isinstance(content, str) else json.dumps(content)


def _without_thoughts(text: str) -> str:
    """Some chat templates open the tag themselves, so the reply only closes it."""
    if text.lstrip().startswith("{"):
        return text
    answer = _THOUGHTS_END.split(text, maxsplit=1)[-1]
    return "" if _THOUGHTS_START.match(answer) else answer


def _json_values(text: str) -> Iterator[Any]:
    decoder, at = json.JSONDecoder(parse_constant=_not_a_number, strict=False), 0
    for _ in range(_MAX_STARTS):
        if not (start := _START.search(text, at)):
            return
        try:
            value, at = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            at = max(error.pos, start.end())  # a part of a broken object must not pass for the whole
        except (ValueError, RecursionError):
            return
        else:
            yield value


def _not_a_number(name: str) -> NoReturn:
    raise ValueError(name)


def _validated(value: Json, reply: type[T]) -> T:
    try:
        return reply.model_validate_json(json.dumps(_trimmed(value, schema_of(reply))))
    except RecursionError:
        raise Malformed("it is nested too deeply") from None


def _trimmed(value: Any, schema: Json) -> Any:
    """Where a server does not enforce the schema, a good answer may be wordy, or say null for a default."""
    options = [option for option in schema.get("anyOf", []) if option != _NULL]
    if len(options) == 1:
        schema = options[0]
    if isinstance(value, str):
        return value[: schema.get("maxLength")]
    if isinstance(value, list):
        return [_trimmed(item, schema.get("items", {})) for item in value[: schema.get("maxItems")]]
    if isinstance(value, dict) and (members := schema.get("properties")):
        return {
            name: _trimmed(item, members.get(name, {}))
            for name, item in value.items()
            if item is not None or _NULL in members.get(name, {}).get("anyOf", [])
        }
    return value


def _complaint(error: ValidationError) -> str:
    problems = (f"{'.'.join(map(str, one['loc']))[:60]}: {one['msg'][:200]}" for one in error.errors()[:3])
    return "; ".join(problems)
