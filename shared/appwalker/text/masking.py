"""Hides the parts of a text that change from one load to the next, and hashes what is left."""

import hashlib
import re
import secrets
import string
from functools import lru_cache

UNIQUE = "{{unique}}"
"""Stands, in a step's value, for a token that is made anew for each run."""

UNIQUE_TOKEN = re.compile(r"zq[a-z]{5}", re.IGNORECASE)

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_VOLATILE = re.compile(
    "|".join(
        (
            re.escape(UNIQUE),
            UNIQUE_TOKEN.pattern,
            r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}",
            rf"\b{_DAY}(?:\d\d? {_MONTH}(?:,? \d{{4}})?|{_MONTH} \d{{1,4}}(?:,? \d{{4}})?)(?!\w)",
            r"\b(?=[a-f]{0,40}\d)[0-9a-f]{6,}\b",
            r"\b(?=[a-z]{0,40}\d[a-z\d]{0,40}?[a-z]\d{0,40}?[a-z]{0,40}\d)[a-z\d]{8,}\b",
            r"\d+(?:[.,:/T-]\d+)*Z?(?: ?[ap]m\b)?",
        )
    ),
    re.IGNORECASE,
)
_ORIGIN = re.compile(r"\b(?:https?|wss?)://[^/\s'\"()]+", re.IGNORECASE)
_MINIFIED_NAME = re.compile(r"(?<![\w$'/-])[A-Za-z_$][\w$]?(?=[.(\[]| is (?:not|undefined|null)\b)")
_BUNDLE = re.compile(r"(?<=\w)[.-][\w-]{6,}(?=\.(?:m?js|css)\b)")


def unique_token() -> str:
    """Letters only, so that it passes most validation, and in a form that `mask` knows."""
    return "zq" + "".join(secrets.choice(string.ascii_lowercase) for _ in range(5))


def tokens_in(*texts: str) -> set[str]:
    return {token.lower() for text in texts for token in UNIQUE_TOKEN.findall(text)}


@lru_cache(maxsize=8192)
def mask(text: str) -> str:
    """Drop origins, and turn numbers, dates, ids and unique tokens into `#`."""
    return " ".join(_VOLATILE.sub("#", _ORIGIN.sub("", text)).split())


def digest(*parts: object, length: int = 16) -> str:
    """The first `length` hex digits of the sha256 over the parts."""
    joined = "\x1f".join(map(str, parts))
    return hashlib.sha256(joined.encode(errors="replace")).hexdigest()[:length]


def signature_of(text: str, *, of_script: bool = False) -> str:
    """The same after a rebuild, which changes the minified names and the bundles in a script's error."""
    return digest(mask(_MINIFIED_NAME.sub("_", _BUNDLE.sub("", text)) if of_script else text))


def dedup_key(category: str, route_template: str, selector: str | None, message: str) -> str:
    """A whole sha256, over the first 80 characters of the masked message."""
    return digest(category, route_template, selector or "", mask(message)[:80], length=64)
