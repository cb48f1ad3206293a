"""Keeps the login's secrets, and anything shaped like a token, out of what a walk records."""

import re
import threading
from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import BaseModel

from appwalker.records.login import Login, SavedSession
from appwalker.records.step import Step
from appwalker.secrets.appium import appium_secrets
from appwalker.secrets.values import (
    DOUBTFUL_KEY,
    MAX_TOKEN_CHARS,
    MIN_SECRET_CHARS,
    MIN_TOKEN_CHARS,
    SECRET_KEY,
    header_secrets,
    holds_token,
    in_base64,
    is_weak,
    session_spellings,
    spellings_of,
)

__all__ = [
    "MAX_LEARNED_TOKENS",
    "MAX_TOKEN_CHARS",
    "MIN_SECRET_CHARS",
    "MIN_TOKEN_CHARS",
    "REDACTED",
    "Redactor",
    "holds_token",
]

REDACTED = "[redacted]"
MAX_LEARNED_TOKENS = 600
"""An app may hand out a new token with every answer. The oldest are forgotten; the login's own never are."""
MAX_CACHED_TEXTS = 20_000
MAX_CACHED_CHARS = 2000

Model = TypeVar("Model", bound=BaseModel)

_MAY_HOLD_TOKEN = re.compile(r"eyJ|[=:]|(?i:bearer|basic) |[sr]k_|gh[pousr]_|xox|AKIA")
_JWT = re.compile(r"(?<![\w-])eyJ[\w-]{6,}\.[\w-]{6,}\.[\w-]*")
_VENDOR_KEY = re.compile(
    r"\b(?:[sr]k_(?:live|test)_\w{10,}|gh[pousr]_\w{30,}|xox[abps]-[\w-]{10,}|AKIA[A-Z\d]{16})"
)
_SCHEME = re.compile(r"\b(Bearer|Basic) ([\w.~+/-]{6,}=*)", re.IGNORECASE)
_USERINFO = re.compile(r"(?<=://)[^/\s@'\"?#]{1,300}(?=@)")
_WEB_USERINFO = re.compile(r"\b((?:http|ws)s?://)[^/\s'\"?#]{1,300}@")
"""It is left out, since a URL with brackets there cannot be parsed."""
_RANDOM_PARAMETER = re.compile(
    rf"(?<=[?&;#])({DOUBTFUL_KEY})=(?![\da-f]{{8}}(?:-[\da-f]{{4}}){{3}}-)"
    rf"((?=[\w%+/.~-]*?(?:\d[a-z]|[a-z]\d))[\w%+/.~-]{{{MIN_TOKEN_CHARS},}}=*)",
    re.IGNORECASE,
)
_PARAMETER = re.compile(
    rf"({SECRET_KEY})(?:%5D|\])?=(?![\"'=]|\{{\{{|\[redacted)([^&\s\"'<>#;,)\]]+)", re.IGNORECASE
)
_JSON_MEMBER = re.compile(
    rf"""({SECRET_KEY})\\?["']\s?:\s?(\\?["'])(?!\{{\{{)(.{{1,8192}}?)(?<!\\)\2""", re.IGNORECASE
)
_BARE_MEMBER = re.compile(
    rf"({SECRET_KEY}): ?[\"']?((?=[\w.~+/-]{{0,64}}\d)[\w.~+/-]{{12,}}=*)", re.IGNORECASE
)
"""A header, or an object as the console prints it. A short value, or one with no digit, may be prose."""
_SURROGATE = re.compile("[\ud800-\udfff]")
_NOT_A_VALUE = frozenset({"undefined", "null", "nan", "true", "false", "none", "[object", "%5bobject"})
_TOKEN_HEADER = re.compile(r"authorization|x-(?:auth|access|session|api)-(?:token|key)", re.IGNORECASE)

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
        self._username = ""
        if login:
            self.learn_login(login)

    def learn(self, secret: str | None) -> None:
        """Hide this secret from now on, in its encoded forms too."""
        if not secret or not secret.strip():
            return
        with self._lock:
            if not is_weak(secret):
                self._secrets |= spellings_of(secret)
            elif all(secret != known for known, _ in self._weak):
                self._weak += ((secret, _as_credential(secret, self._username)),)
            self._refresh()

    def learn_session(self, session: SavedSession) -> None:
        """Hide the cookies and stored values that are tokens, and leave preferences and cached data."""
        self._learn_tokens(session_spellings(session))

    def learn_sent(self, headers: Mapping[str, str]) -> None:
        """Hide the token that a page sends, which it may keep in memory alone."""
        sent = [value.rpartition(" ")[2] for name, value in headers.items() if _TOKEN_HEADER.fullmatch(name)]
        for token in sent:
            if token not in self._tokens and not is_weak(token) and len(token) <= MAX_TOKEN_CHARS:
                self._learn_tokens(dict.fromkeys(spellings_of(token)))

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
            is_unchanged = all(new is old for new, old in zip(items, value, strict=True))
            return value if is_unchanged else type(value)(items)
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

    def learn_login(self, login: Login) -> None:
        """Before other threads use it."""
        self._username = login.username or self._username
        self.learn(login.password)
        if login.password and login.username:
            self._secrets.add(in_base64(f"{login.username}:{login.password}"))
        if login.totp_secret:
            compact = login.totp_secret.replace(" ", "")
            spellings = (login.totp_secret, compact, compact.upper())
            self._secrets |= {one for one in spellings if len(one) >= MIN_SECRET_CHARS}
        for name, value in login.headers.items():
            for secret in header_secrets(name, value):
                self.learn(secret)
        for place, value in login.url_secrets.items():
            if not is_weak(value):
                self._secrets |= spellings_of(value)
            elif value:
                name = re.escape(place.rpartition(" ")[2])
                self._weak += ((value, re.compile(rf"([?&;#]{name}=){re.escape(value)}(?![\w%-])")),)
        if login.session:
            self._secrets.update(session_spellings(login.session))
        for secret in appium_secrets(login):
            self.learn(secret)
        self._refresh()


def _is_typed_text(model: BaseModel, name: str) -> bool:
    """What a step types must replay as it is, however much it looks like a token."""
    return name == "value" and isinstance(model, Step) and model.action_type in ("fill", "select")


def _as_credential(secret: str, username: str) -> re.Pattern[str]:
    leads = [
        r"(?i:pass(?:word|wd|code|phrase)?|pwd?|secret)[\"']?(?: ?[:=] ?| is | (?=[\"']))[\"']?",
        r"[?&]p=",
    ]
    if username:
        leads.append(rf"(?<![\w/.-]){re.escape(username)}(?::| / )")
    return re.compile(rf"({'|'.join(leads)}){re.escape(secret)}(?![\w/-])")


def _hide_tokens(text: str) -> str:
    if not _MAY_HOLD_TOKEN.search(text):
        return text
    text = _VENDOR_KEY.sub(REDACTED, _JWT.sub(REDACTED, text))
    text = _WEB_USERINFO.sub(r"\1", text)
    text = _USERINFO.sub(REDACTED, _SCHEME.sub(_hide_after_scheme, text))
    for named in (_PARAMETER, _RANDOM_PARAMETER, _JSON_MEMBER, _BARE_MEMBER):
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
    is_record = match[1].lower().startswith("session") and len(value) < MIN_TOKEN_CHARS and is_weak(value)
    if value.lower() in _NOT_A_VALUE or is_record:
        return match[0]
    start, end = match.span(last)
    return match.string[match.start() : start] + REDACTED + match.string[end : match.end()]
