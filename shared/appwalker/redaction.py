"""Keeps the login's secrets, and anything shaped like a token, out of what a walk records."""

import base64
import html
import json
import re
import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, TypeVar
from urllib.parse import quote, quote_plus, unquote

from pydantic import BaseModel

from appwalker.records.login import Login, SavedSession
from appwalker.records.step import Step

REDACTED = "[redacted]"
MIN_SECRET_CHARS = 8
"""A shorter secret is hidden only where it stands as a credential."""
MIN_TOKEN_CHARS = 16
MAX_TOKEN_CHARS = 8192
MAX_LEARNED_TOKENS = 600
"""An app may hand out a new token with every answer. The oldest are forgotten; the login's own never are."""
MAX_CACHED_TEXTS = 20_000
MAX_CACHED_CHARS = 2000

Model = TypeVar("Model", bound=BaseModel)

_SECRET_KEY = (
    r"(?:token|password|passwd|pwd|secret|api[_-]?key|access[_-]?key|private[_-]?key|sectok|csrf|xsrf|jwt"
    r"|session|session[_-]?(?:id|key)|sessid|signature|credential|authorization|cookie)"
)
_NAMES_SECRET = re.compile(rf"{_SECRET_KEY}|auth|sess|\bsid\b", re.IGNORECASE)
_WORTH_A_LOOK = re.compile(r"eyJ|[=:]|(?i:bearer|basic) |[sr]k_|gh[pousr]_|xox|AKIA")
_JWT = re.compile(r"(?<![\w-])eyJ[\w-]{6,}\.[\w-]{6,}\.[\w-]*")
_VENDOR_KEY = re.compile(
    r"\b(?:[sr]k_(?:live|test)_\w{10,}|gh[pousr]_\w{30,}|xox[abps]-[\w-]{10,}|AKIA[A-Z\d]{16})"
)
_SCHEME = re.compile(r"\b(Bearer|Basic) ([\w.~+/-]{6,}=*)", re.IGNORECASE)
_USERINFO = re.compile(r"(?<=://)[^/\s@'\"?#]{1,300}(?=@)")
_PARAMETER = re.compile(
    rf"({_SECRET_KEY})(?:%5D|\])?=(?![\"'=]|\{{\{{|\[redacted)([^&\s\"'<>#;,)\]]+)", re.IGNORECASE
)
_JSON_MEMBER = re.compile(
    rf"""({_SECRET_KEY})\\?["']\s?:\s?(\\?["'])(?!\{{\{{)(.{{1,8192}}?)(?<!\\)\2""", re.IGNORECASE
)
_BARE_MEMBER = re.compile(
    rf"({_SECRET_KEY}): ?[\"']?((?=[\w.~+/-]{{0,64}}\d)[\w.~+/-]{{12,}}=*)", re.IGNORECASE
)
"""A header, or an object as the console prints it. A short value, or one with no digit, may be prose."""
_SURROGATE = re.compile("[\ud800-\udfff]")
_NOT_A_VALUE = frozenset({"undefined", "null", "nan", "true", "false", "none", "[object", "%5bobject"})
_PLAIN_HEADERS = re.compile(
    r"accept.*|content-.*|user-agent|origin|referer|host|x-requested-with", re.IGNORECASE
)
_TOKEN_HEADER = re.compile(r"authorization|x-(?:auth|access|session|api)-(?:token|key)", re.IGNORECASE)
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)

_STRUCTURAL = frozenset({"kind", "action_type", "key", "form", "look", "state_id", "replay_id", "screenshot"})
"""Fields that the walker fills itself, and by which records refer to each other."""


class Redactor:
    """Safe to share between threads."""

    def __init__(self, login: Login | None = None) -> None:
        self._lock = threading.Lock()
        self._secrets: set[str] = set()
        self._tokens: dict[str, None] = {}
        self._needles: tuple[str, ...] = ()
        self._weak: tuple[tuple[str, re.Pattern[str]], ...] = ()
        self._cache: dict[str, str] = {}
        self._username = (login.username if login else None) or ""
        if login:
            self._learn_login(login)

    def learn(self, secret: str | None) -> None:
        """Hide this secret from now on, in its encoded forms too."""
        if not secret or not secret.strip():
            return
        with self._lock:
            if not _is_weak(secret):
                self._secrets |= _spellings(secret)
            elif all(secret != known for known, _ in self._weak):
                self._weak += ((secret, _as_credential(secret, self._username)),)
            self._refresh()

    def learn_session(self, session: SavedSession) -> None:
        """Hide the cookies and stored values that are tokens, and leave preferences and cached data."""
        self._learn_tokens(_session_spellings(session))

    def learn_sent(self, headers: Mapping[str, str]) -> None:
        """Hide the token that a page sends, which it may keep in memory alone."""
        sent = [value.rpartition(" ")[2] for name, value in headers.items() if _TOKEN_HEADER.fullmatch(name)]
        for token in sent:
            if token not in self._tokens and not _is_weak(token) and len(token) <= MAX_TOKEN_CHARS:
                self._learn_tokens(dict.fromkeys(_spellings(token)))

    def _learn_tokens(self, spellings: dict[str, None]) -> None:
        with self._lock:
            if spellings.keys() - self._tokens.keys():
                older = [token for token in self._tokens if token not in spellings]
                self._tokens = dict.fromkeys([*older, *spellings][-MAX_LEARNED_TOKENS:])
                self._refresh()

    def text(self, text: str) -> str:
        cache = self._cache
        if (clean := cache.get(text)) is None:
            clean = _hide_tokens(self._hide_known(text))
            if len(text) <= MAX_CACHED_CHARS:
                if len(cache) >= MAX_CACHED_TEXTS:
                    cache.clear()
                cache[text] = clean
        return text if clean == text else clean

    def record(self, model: Model) -> Model:
        """A copy with every text redacted. Parts that need no change are shared with the original."""
        changes = {}
        for name, value in model.__dict__.items():
            if not value or isinstance(value, int | float):
                continue
            if isinstance(value, str) and (name in _STRUCTURAL or _is_typed_text(model, name)):
                clean = self._hide_known(value, weak=False)
            else:
                clean = self._value(value)
            if clean is not value and clean != value:
                changes[name] = clean
        return model.model_copy(update=changes) if changes else model

    def _value(self, value: Any) -> Any:
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, BaseModel):
            return self.record(value)
        if isinstance(value, list | tuple):
            items = [self._value(item) for item in value]
            return (
                value
                if all(new is old for new, old in zip(items, value, strict=True))
                else type(value)(items)
            )
        if isinstance(value, dict):
            return {self._value(key): self._value(item) for key, item in value.items()}
        return value

    def _hide_known(self, text: str, *, weak: bool = True) -> str:
        if not text.isascii() and _SURROGATE.search(text):
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if len(text) >= MIN_SECRET_CHARS:
            for needle in self._needles:
                if needle in text:
                    text = text.replace(needle, REDACTED)
        for secret, credential in self._weak if weak else ():
            if secret in text:
                text = credential.sub(rf"\g<1>{REDACTED}", text)
        return text

    def _refresh(self) -> None:
        self._needles = tuple(sorted({*self._secrets, *self._tokens}, key=lambda text: (-len(text), text)))
        self._cache = {}

    def _learn_login(self, login: Login) -> None:
        self.learn(login.password)
        if login.password and login.username:
            self._secrets.add(_base64(f"{login.username}:{login.password}"))
        if login.totp_secret:
            compact = login.totp_secret.replace(" ", "")
            self._secrets |= {
                s for s in (login.totp_secret, compact, compact.upper()) if len(s) >= MIN_SECRET_CHARS
            }
        for name, value in login.headers.items():
            for secret in _header_secrets(name, value):
                self.learn(secret)
        if login.session:
            self._secrets.update(_session_spellings(login.session))
        self._refresh()


def holds_token(name: str, value: str) -> bool:
    """Whether a cookie or a stored value is part of a login, and not the app's data or a preference."""
    return bool(_NAMES_SECRET.search(name) or _tokens_in(name, value, False))


def _is_typed_text(model: BaseModel, name: str) -> bool:
    """What a step types must replay as it is, however much it looks like a token."""
    return name == "value" and isinstance(model, Step) and model.action_type in ("fill", "select")


def _is_weak(secret: str) -> bool:
    """Whether it may just as well be a word or a number of the app's own."""
    is_word = re.fullmatch(r"[A-Z]?[a-z]{1,14}|[a-z]{1,10}[-_][a-z]{1,10}|\d{1,10}", secret)
    return len(secret) < MIN_SECRET_CHARS or is_word is not None


def _as_credential(secret: str, username: str) -> re.Pattern[str]:
    leads = [
        r"(?i:pass(?:word|wd|code|phrase)?|pwd?|secret)[\"']?(?: ?[:=] ?| is | (?=[\"']))[\"']?",
        r"[?&]p=",
    ]
    if username:
        leads.append(rf"(?<![\w/.-]){re.escape(username)}(?::| / )")
    return re.compile(rf"({'|'.join(leads)}){re.escape(secret)}(?![\w/-])")


def _base64(text: str) -> str:
    return base64.b64encode(text.encode(errors="replace")).decode().rstrip("=")


def _spellings(secret: str) -> set[str]:
    raw = secret.encode(errors="replace")
    encoded = _base64(secret)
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


def _session_spellings(session: SavedSession) -> dict[str, None]:
    pairs = [(cookie.name, cookie.value, cookie.http_only) for cookie in session.cookies]
    for origin in session.origins:
        pairs += [(key, value, False) for key, value in (*origin.local.items(), *origin.session.items())]
    found = [token for name, value, hidden in pairs for token in _tokens_in(name, value, hidden)]
    return {spelling: None for token in found for spelling in _spellings(token)}


def _header_secrets(name: str, value: str) -> list[str]:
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


def _tokens_in(name: str, value: str, hidden: bool, depth: int = 4) -> list[str]:
    """The value if it is a token, or the tokens in it if it is JSON."""
    is_named = hidden or _NAMES_SECRET.search(name) is not None
    if value.startswith(("{", "[", '"')):
        with suppress(ValueError, RecursionError):
            return _tokens_in_json(name, json.loads(value), depth)
    if (
        len(value) > MAX_TOKEN_CHARS
        or not re.fullmatch(r"[\w.~+/=%:|-]+", value)
        or value.startswith(("/", "http"))
    ):
        return []
    if is_named:
        return [] if _is_weak(value) else [value]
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
    members = [
        (key, item) for key, item in value.items() if not isinstance(item, str) or item.startswith("{")
    ]
    members += [(key, item) for key, item in value.items() if re.search(_SECRET_KEY, key, re.IGNORECASE)]
    return [token for key, item in members for token in _tokens_in_json(key, item, depth - 1)]


def _hide_tokens(text: str) -> str:
    if not _WORTH_A_LOOK.search(text):
        return text
    text = _VENDOR_KEY.sub(REDACTED, _JWT.sub(REDACTED, text))
    text = _USERINFO.sub(REDACTED, _SCHEME.sub(_hide_after_scheme, text))
    for named in (_PARAMETER, _JSON_MEMBER, _BARE_MEMBER):
        text = named.sub(_hide_value, text)
    return text


def _hide_after_scheme(match: re.Match[str]) -> str:
    """ "Basic information" and "Bearer undefined" are no credentials."""
    is_word = re.fullmatch(r"(?:[A-Z]?[a-z]+|[A-Z]+)(?:[/-][A-Z]?[a-z]+)*\.*|[\d.-]+", match[2])
    return match[0] if is_word else f"{match[1]} {REDACTED}"


def _hide_value(match: re.Match[str]) -> str:
    """A leaked `undefined` is evidence, and `?session=3` is one of the app's records."""
    last = match.re.groups
    value = match[last]
    is_record = match[1].lower().startswith("session") and len(value) < MIN_TOKEN_CHARS and _is_weak(value)
    if value.lower() in _NOT_A_VALUE or is_record:
        return match[0]
    return (
        match.string[match.start() : match.start(last)]
        + REDACTED
        + match.string[match.end(last) : match.end()]
    )
