"""Turns the text of one option into its value. Each function raises ValueError with the cause."""

import base64
import re
import unicodedata
from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import parse_qs, urlsplit

from appwalker.web import addresses

if TYPE_CHECKING:
    from appwalker.records.config import Viewport

MAX_DURATION_S = 7 * 24 * 3600

_UNITS_S = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
_SPAN = r"(\d+(?:\.\d+)?|\.\d+) ?(ms|s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?)"
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_LOCALE = re.compile(r"([a-z]{2,3})(-[a-z]{4})?(-[a-z]{2}|-\d{3})?")


def nearest(word: str, known: list[str]) -> str:
    """The end of a message about an unknown word."""
    close = get_close_matches(word, known, n=1, cutoff=0.5)
    return f"; did you mean {close[0]!r}?" if close else ""


def text(value: str) -> str:
    if not value.strip():
        raise ValueError("it is empty")
    if any("\ud800" <= letter <= "\udfff" for letter in value):
        raise ValueError("it is not valid UTF-8")
    return value


def name(value: str) -> str:
    if len(text(value)) > 100 or not value.isprintable():
        raise ValueError("a name is one line of at most 100 characters")
    return value.strip()


def path(value: str) -> Path:
    if "\0" in text(value):
        raise ValueError(f"{value!r} is not a path")
    return Path(value).expanduser() if value.startswith("~/") else Path(value)


def switch(value: str) -> bool:
    word = value.strip().lower()
    if word not in ("1", "true", "yes", "on", "0", "false", "no", "off"):
        raise ValueError(f"{value!r} is neither true nor false")
    return word in ("1", "true", "yes", "on")


def whole_number(least: int, most: int = 1_000_000_000) -> Callable[[str], int]:
    def parse(value: str) -> int:
        if not re.fullmatch(r"[+-]?\d{1,20}", value.strip()) or not least <= int(value) <= most:
            raise ValueError(f"{value!r} is not a whole number from {least} to {most:,}")
        return int(value)

    return parse


def percentage(value: str) -> float:
    found = re.fullmatch(r"(\d{1,3}(?:\.\d{1,20})?) ?%?", value.strip())
    if not found or float(found[1]) > 100:
        raise ValueError(f"{value!r} is not a percentage from 0 to 100, like 80 or 80%")
    return float(found[1])


def one_of(*choices: str) -> Callable[[str], str]:
    def parse(value: str) -> str:
        if value.strip().lower() not in choices:
            raise ValueError(f"{value!r} is not one of {', '.join(choices)}")
        return value.strip().lower()

    return parse


def duration(value: str) -> float:
    """Seconds, from `90`, `90s`, `250ms`, `5 min` or `1h30m`."""
    spans = value.strip().lower()
    spans += "s" if re.fullmatch(r"[\d.]+", spans) else ""
    if not re.fullmatch(rf"(?:{_SPAN} ?){{1,4}}", spans):
        raise ValueError(f"{value!r} is not a duration; write it like 500ms, 90s, 5m or 1h30m")
    found = re.findall(_SPAN, spans)
    seconds = sum(float(count) * _UNITS_S.get(unit, _UNITS_S[unit[0]]) for count, unit in found)
    if seconds > MAX_DURATION_S:
        raise ValueError(f"{value!r} is longer than a week")
    return seconds


def time_limit(value: str) -> float:
    if not (seconds := duration(value)):
        raise ValueError("it must be more than zero")
    return seconds


def pattern(value: str) -> str:
    """Plain text or a glob, or `re:` and a regex."""
    if text(value).startswith("re:"):
        try:
            re.compile(text(value[3:]))
        except (re.error, OverflowError, RecursionError) as error:
            raise ValueError(f"{value[3:200]!r} is not a valid regex: {error}") from None
        return value
    # As copied from a page or a chat: no-break spaces, and accents as separate characters.
    return " ".join(unicodedata.normalize("NFC", value).split())


def url_pattern(value: str) -> str:
    return addresses.url_pattern(pattern(value).strip())


def header(value: str) -> tuple[str, str]:
    """The message never repeats the text, which may be a token."""
    key, colon, content = (part.strip() for part in value.partition(":"))
    if not colon or not _HEADER_NAME.fullmatch(key):
        raise ValueError("a header is written 'Name: value'")
    if not (content.isascii() and content.isprintable()):
        raise ValueError(f"the value of the header {key} must be ASCII, on one line")
    return key, content


def device(value: str) -> str:
    if not re.fullmatch(r"[!-~]{1,200}", value.strip()):
        raise ValueError("a device is named by its serial or UDID, like emulator-5554")
    return value.strip()


def url_secret(value: str) -> tuple[str, str]:
    """The message never repeats the text."""
    key, _, secret = (part.strip() for part in value.partition("="))
    if not (key and secret.strip("=") and value.isprintable()):
        raise ValueError("write it as NAME=VALUE, like token=...")
    return key, secret


def basic_auth(value: str) -> str:
    if ":" not in text(value):
        raise ValueError("write it as USER:PASS")
    return value


def totp_secret(value: str) -> str:
    """Base32, as an authenticator app shows it, or the otpauth:// URL of its QR code."""
    if value.strip().lower().startswith("otpauth://"):
        query = {key: found[0].upper() for key, found in parse_qs(urlsplit(value.strip()).query).items()}
        usual = {"digits": "6", "period": "30", "algorithm": "SHA1"}
        if any(query.get(key, expected) != expected for key, expected in usual.items()):
            raise ValueError("only TOTP codes of 6 digits, 30 seconds and SHA1 are supported")
        value = query.get("secret", "")
    secret = re.sub(r"[\s=-]", "", value).upper()
    try:
        base64.b32decode(text(secret) + "=" * (-len(secret) % 8))
    except ValueError:
        raise ValueError("a TOTP secret is base32 (A-Z and 2-7), not the 6-digit code") from None
    return secret


def locale(value: str) -> str:
    """`de`, `pt-BR` or `zh-Hant-TW`, also from `pt_BR.UTF-8`."""
    found = _LOCALE.fullmatch(value.strip().lower().partition(".")[0].replace("_", "-"))
    if not found:
        raise ValueError(f"{value!r} is not a locale; write it like de or pt-BR")
    return found[1] + (found[2] or "").title() + (found[3] or "").upper()


def viewport(value: str) -> "Viewport":
    from appwalker.records.viewports import viewport_of

    return viewport_of(value)


def cdp_url(value: str) -> str:
    """The message never repeats the URL, which may hold a token."""
    from appwalker.web.urls import origin_of

    url = value.strip() if "://" in value else f"http://{value.strip()}"
    if not origin_of(url).startswith(("http:", "https:", "ws:", "wss:")) or " " in url:
        raise ValueError("write it like http://localhost:9222, or give a ws:// URL")
    return url
