"""Which values of a login are secrets, and how each may be spelt."""

import base64
import html
import json
import re
from contextlib import suppress
from urllib.parse import quote, quote_plus, unquote

from appwalker.records.databases import ObjectStore, StoredRecord, as_text
from appwalker.records.login import SavedSession

MIN_SECRET_CHARS = 8
"""A shorter secret is hidden only where it stands as a credential."""
MIN_TOKEN_CHARS = 16
MAX_TOKEN_CHARS = 8192
SECRET_KEY = (
    r"(?:token|password|passwd|pwd|secret|api[_-]?key|access[_-]?key|private[_-]?key|sectok|csrf|xsrf|jwt"
    r"|session|session[_-]?(?:id|key)|sessid|signature|credential|authorization|cookie)"
)
DOUBTFUL_KEY = r"(?:sig|hmac|auth|auth[_-]?key|sid|ticket|code|key|pass|otp|access|access[_-]?code)"
"""In a URL these name a secret or a record, and only the value tells which."""
_NAMES_SECRET = re.compile(rf"{SECRET_KEY}|auth|sess|\bsid\b", re.IGNORECASE)
_PLAIN_HEADERS = re.compile(
    r"accept.*|content-.*|user-agent|origin|referer|host|x-requested-with", re.IGNORECASE
)
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


def holds_token(name: str, value: str) -> bool:
    """Whether a cookie or a stored value is part of a login, and not the app's data or a preference."""
    return bool(_NAMES_SECRET.search(name) or _tokens_in(name, value, False))


def record_holds_token(store: ObjectStore, key: str, record: StoredRecord) -> bool:
    """The same for a record of IndexedDB."""
    return any(_tokens_in(name, value, False) for name, value in _named_values(store, key, record))


def is_weak(secret: str) -> bool:
    """Whether it may just as well be a word or a number of the app's own."""
    is_word = re.fullmatch(r"[A-Z]?[a-z]{1,14}|[a-z]{1,10}[-_][a-z]{1,10}|\d{1,10}", secret)
    return len(secret) < MIN_SECRET_CHARS or is_word is not None


def in_base64(text: str) -> str:
    return base64.b64encode(text.encode(errors="replace")).decode().rstrip("=")


def spellings_of(secret: str) -> set[str]:
    raw = secret.encode(errors="replace")
    encoded = in_base64(secret)
    spellings = {
        secret,
        unquote(secret),
        quote(raw, safe=""),
        quote(raw, safe="!*'()"),  # encodeURIComponent
        quote_plus(raw, safe="*").replace("~", "%7E"),  # a submitted form
        quote(raw, safe="!#$&'()*+,/:;=?@"),  # encodeURI
        json.dumps(secret)[1:-1],
        json.dumps(secret, ensure_ascii=False)[1:-1],
        html.escape(secret),
        encoded,
        encoded.replace("+", "-").replace("/", "_"),
    }
    return {spelling for spelling in spellings if len(spelling) >= MIN_SECRET_CHARS}


def session_spellings(session: SavedSession) -> dict[str, None]:
    pairs = [(cookie.name, cookie.value, cookie.http_only) for cookie in session.cookies]
    for origin in session.origins:
        pairs += [(key, value, False) for key, value in (*origin.local.items(), *origin.session.items())]
        entries = (entry for database in origin.indexed_db for entry in database.entries())
        pairs += [(name, value, False) for entry in entries for name, value in _named_values(*entry)]
    found = [token for name, value, hidden in pairs for token in _tokens_in(name, value, hidden)]
    return {spelling: None for token in found for spelling in spellings_of(token)}


def header_secrets(name: str, value: str) -> list[str]:
    if _PLAIN_HEADERS.fullmatch(name):
        return []
    if name.lower() == "cookie":
        pairs = (part.strip().partition("=") for part in value.split(";"))
        return [value, *(token for key, _, item in pairs for token in _tokens_in(key, item, False))]
    scheme, _, credentials = value.partition(" ")
    if not credentials or "authorization" not in name.lower():
        return [value]
    secrets = [credentials]
    if scheme.lower() == "basic":
        with suppress(ValueError):
            secrets.append(base64.b64decode(credentials).decode().partition(":")[2])
    return secrets


def _named_values(store: ObjectStore, key: str, record: StoredRecord) -> list[tuple[str, str]]:
    """A record is read like an item of web storage. So is the value in a pair of name and value."""
    name, value = f"{store.name} {key}", record.plain_value
    inner = [value[one] for one in ("value", "data") if one in value] if isinstance(value, dict) else []
    return [(name, as_text(one)) for one in (value, *(inner if _NAMES_SECRET.search(name) else ()))]


def _tokens_in(name: str, value: str, hidden: bool, depth: int = 4) -> list[str]:
    """The value if it is a token, or the tokens in it if it is JSON."""
    is_named = hidden or _NAMES_SECRET.search(name) is not None
    if value.startswith(("{", "[", '"')):
        with suppress(ValueError, RecursionError):
            return _tokens_in_json(name, json.loads(value), depth)
    is_address = value.startswith(("/", "http"))
    if len(value) > MAX_TOKEN_CHARS or is_address or not re.fullmatch(r"[\w.~+/=%:|-]+", value):
        return []
    if is_named:
        return [] if is_weak(value) else [value]
    # An id that the app remembers, such as the current project's, also stands in its URLs.
    is_id = _UUID.fullmatch(value) or re.search(r"(?:[\W_]id|Id|^id)$", name)
    is_random = len(re.findall(r"[A-Za-z]\d|\d[A-Za-z]", value)) >= 4 and len(value) >= MIN_TOKEN_CHARS
    return [value] if is_random and not is_id else []


def _tokens_in_json(name: str, value: object, depth: int) -> list[str]:
    if not depth:
        return []
    if isinstance(value, str):
        return _tokens_in(name, value, False, depth - 1)
    if not isinstance(value, dict):
        return []
    # Stored app data is full of ids and hashes, so only a member's name makes it a secret.
    members = [(key, one) for key, one in value.items() if not isinstance(one, str) or one.startswith("{")]
    members += [(key, item) for key, item in value.items() if re.search(SECRET_KEY, key, re.IGNORECASE)]
    return [token for key, item in members for token in _tokens_in_json(key, item, depth - 1)]
