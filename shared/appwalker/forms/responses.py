"""Reads a refusal out of the JSON that a server answers with."""

import json
import re
from collections.abc import Iterator

from appwalker.records.evidence import Request
from appwalker.secrets.redaction import REDACTED

_MESSAGE_KEYS = ("message", "msg", "detail", "error", "defaultMessage", "reason", "description")
_FIELD_KEYS = ("field", "param", "path", "loc", "property", "name", "pointer")
_LIST_KEYS = ("errors", "fieldErrors", "formErrors", "issues", "details", "data", "_errors", "userErrors")
_WRAPPERS = {*_MESSAGE_KEYS, *_LIST_KEYS}
_NO_MESSAGES = {"timestamp", "traceId", "instance", "stack", *_FIELD_KEYS[1:4]}
_LABEL_KEYS = ("code", "status", "type", "title")
"""They describe the error itself, unless they hold a list: then they are fields of those names."""
_RESULT_KEYS = ("status", "result", "code", "statusCode", "type")
_YES = ("ok", "true", "success", "created", "saved")
_NO = re.compile(r"(?:error|fail(?:ed|ure)?|denied|rejected|invalid|forbidden)\b", re.IGNORECASE)
_MOST = 20
_DEEPEST = 6


def refuses(call: Request) -> bool:
    """Also under status 200."""
    if 400 <= (call.status or 0) < 500:
        return True
    body = _parsed(call)
    if body is None or isinstance(body, str):
        return call.method != "GET" and _NO.match((body or call.body or "").strip()) is not None
    if not isinstance(body, dict):
        return False
    # GraphQL keeps a mutation's refusal in its result.
    data = body.get("data")
    results = [one for one in data.values() if isinstance(one, dict)] if isinstance(data, dict) else []
    return _says_no(body) or any(one.get("userErrors") or one.get("errors") for one in results)


def _says_no(body: dict[str, object]) -> bool:
    if any(body.get(key) is False for key in ("ok", "success", "valid")):
        return True
    if any(body.get(key) for key in ("errors", "error", "fieldErrors", "errcode", "error_code", "errorCode")):
        return True
    # A record that is sent back has a status and a code of its own.
    results = [] if "id" in body else [body.get(key) for key in _RESULT_KEYS]
    return any(
        400 <= one < 600 if isinstance(one, int) else isinstance(one, str) and _NO.match(one)
        for one in results
    )


def confirms(call: Request) -> bool:
    body = _parsed(call)
    if call.method == "GET" or refuses(call):
        return False
    if call.status in (201, 202, 204) or body is True:
        return True
    if not isinstance(body, dict):
        return (call.body or "").strip('" \n').casefold() in _YES
    data = body.get("data")
    records = [body, data, *data.values()] if isinstance(data, dict) else [body]
    has_record = any(isinstance(one, dict) and (one.get("id") or one.get("_id")) for one in records)
    says_yes = any(str(body.get(key)).casefold() in _YES for key in ("ok", "success", *_RESULT_KEYS))
    return has_record or says_yes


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
        if message and named and value.keys().isdisjoint(_LIST_KEYS):
            yield named, message[:300]
            return
        for key, item in value.items():
            if key not in _NO_MESSAGES and (key not in _LABEL_KEYS or isinstance(item, list)):
                yield from _within(item, field if key in _WRAPPERS else key, depth - 1)


def _name_in(place: object) -> str:
    last = place[-1] if isinstance(place, list) and place else place
    return last.rpartition("/")[2] if isinstance(last, str) else ""
