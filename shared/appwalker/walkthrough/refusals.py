"""Reads a refusal out of the JSON that a server answers with."""

import json
from collections.abc import Iterator

from appwalker.records.evidence import Request
from appwalker.redaction import REDACTED

_MESSAGE_KEYS = ("message", "msg", "detail", "error", "defaultMessage", "reason", "description")
_FIELD_KEYS = ("field", "param", "path", "loc", "property", "name", "pointer")
_WRAPPERS = {*_MESSAGE_KEYS, "errors", "fieldErrors", "formErrors", "issues", "details", "data", "_errors"}
_NO_MESSAGES = {
    "code",
    "status",
    "type",
    "title",
    "timestamp",
    "traceId",
    "instance",
    "stack",
    *_FIELD_KEYS[1:4],
}
_MOST = 20
_DEEPEST = 6


def refuses(call: Request) -> bool:
    """Also under status 200."""
    if 400 <= (call.status or 0) < 500:
        return True
    body = _parsed(call)
    if not isinstance(body, dict):
        return False
    denies = any(body.get(key) is False for key in ("ok", "success", "valid"))
    return denies or bool(body.get("errors") or body.get("error")) or body.get("status") in ("error", "fail")


def confirms(call: Request) -> bool:
    body = _parsed(call)
    if not isinstance(body, dict):
        return False
    return any(body.get(key) for key in ("ok", "success", "id")) or body.get("status") in ("ok", "success")


def objections(call: Request) -> list[tuple[str, str]]:
    """Each is a field's name, or "", and a message."""
    body = _parsed(call)
    if body is None:
        text = (call.body or "").strip()
        return [("", text)] if 0 < len(text) <= 300 and "<" not in text else []
    found = (pair for pair in _within(body, "", _DEEPEST) if pair[1] != REDACTED)
    return list(dict.fromkeys(found))[:_MOST]


def _parsed(call: Request) -> object:
    try:
        return json.loads(call.body or "")
    except (ValueError, RecursionError):
        return None


def _within(value: object, field: str, depth: int) -> Iterator[tuple[str, str]]:
    if isinstance(value, str) and value.strip():
        yield field, value[:300]
    elif isinstance(value, list) and depth:
        for item in value:
            yield from _within(item, field, depth - 1)
    elif isinstance(value, dict) and depth:
        message = next((value[key] for key in _MESSAGE_KEYS if isinstance(value.get(key), str)), None)
        named = next(filter(None, (_name_in(value.get(key)) for key in _FIELD_KEYS)), "")
        if message and named and not _WRAPPERS.intersection(value) - set(_MESSAGE_KEYS):
            yield named, message[:300]
            return
        for key, item in value.items():
            if key not in _NO_MESSAGES:
                yield from _within(item, field if key in _WRAPPERS else key, depth - 1)


def _name_in(place: object) -> str:
    last = place[-1] if isinstance(place, list) and place else place
    return last.rpartition("/")[2] if isinstance(last, str) else ""
