"""What a request sent, fit to be shown."""

import contextlib
import json
import re
from urllib.parse import parse_qsl

from appwalker.secrets.redaction import REDACTED
from appwalker.secrets.values import SECRET_KEY

MAX_SHOWN_CHARS = 1000
_VALUE_CHARS = 200
_MOST_DEPTH = 8
_PRIVATE = re.compile(
    rf"{SECRET_KEY}|pass|pwd|csrf|xsrf|nonce|cookie|otp|cvv|cvc|card.?n|iban|ssn|\bpin\b", re.I
)
_PART = re.compile(r'name="([^"\r\n]*)"(; filename=)?.*?\r\n\r\n(.*?)\r\n--', re.DOTALL)


def shown_body(body: str) -> str:
    """As JSON, without the values of fields that are named as secrets are. Of any other format, its size.

    The login's own secrets are the redactor's to hide, so no value is shown cut short.
    """
    fields: object = None
    with contextlib.suppress(ValueError, RecursionError):
        fields = json.loads(body)
    if body.startswith("--"):
        fields = {name: "(a file)" if file else value for name, file, value in _PART.findall(body)}
    elif fields is None and re.fullmatch(r"[^=&\s]+=[^&\s]*(&[^&\s]*)*", body):
        fields = dict(parse_qsl(body, keep_blank_values=True))
    if not isinstance(fields, dict | list):
        return f"({len(body):,} characters, neither JSON nor a form)"
    shown = json.dumps(_hidden(fields, _MOST_DEPTH), ensure_ascii=False)
    return shown if len(shown) <= MAX_SHOWN_CHARS else shown[:MAX_SHOWN_CHARS].rpartition('", ')[0] + " …"


def _hidden(value: object, depth: int) -> object:
    if isinstance(value, str) and len(value) > _VALUE_CHARS:
        return f"({len(value):,} characters)"
    if not isinstance(value, dict | list):
        return value
    if not depth:
        return "…"
    if isinstance(value, list):
        return [_hidden(one, depth - 1) for one in value]
    return {key: REDACTED if _PRIVATE.search(key) else _hidden(one, depth - 1) for key, one in value.items()}
