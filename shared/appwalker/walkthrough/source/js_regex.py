"""JavaScript's regular expressions, put in Python's terms and run within limits of time and size."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from appwalker.forms.patterns import MAX_UNROLLED

if TYPE_CHECKING:
    import regex

MATCH_TIMEOUT_S = 0.1
MAX_PATTERN_CHARS = 4000

_TOKEN = re.compile(
    r"\\(?:u\{[\da-fA-F]+\}|u[\da-fA-F]{4}|x[\da-fA-F]{2}|[pP]\{[\w=]+\}|k<\w+>|c[A-Za-z]|.)"
    r"|\{\d+(?:,\d*)?\}|\(\?<(?=\w)|.",
    re.DOTALL,
)
_WORD = "A-Za-z0-9_"
_MEMBERS = {r"\d": "0-9", r"\w": _WORD}
_OUTSIDE_CLASS = {
    r"\d": "[0-9]",
    r"\D": "[^0-9]",
    r"\w": f"[{_WORD}]",
    r"\W": f"[^{_WORD}]",
    "(?<": "(?P<",
    "{": r"\{",
    "}": r"\}",
}


@lru_cache(maxsize=512)
def compiled(source: str, flags: str) -> "regex.Pattern[str] | None":
    """None for one that is malformed or too large."""
    import regex

    if len(source) > MAX_PATTERN_CHARS:
        return None
    known = {"i": regex.IGNORECASE, "m": regex.MULTILINE, "s": regex.DOTALL}
    try:
        if _unrolled_size(source) > MAX_UNROLLED:
            return None
        return regex.compile(translated(source, flags), sum(known.get(flag, 0) for flag in set(flags)))
    except (regex.error, RecursionError, OverflowError, ValueError):
        return None


def translated(source: str, flags: str) -> str:
    parts, members = [], None
    for token in _TOKEN.findall(source):
        if members is None and token == "[":
            members = list[str]()
        elif members is None:
            end = r"\Z" if token == "$" and "m" not in flags else ""
            parts.append(end or _OUTSIDE_CLASS.get(token) or _escape(token, flags))
        elif token == "]":
            parts.append(_class(members, flags))
            members = None
        else:
            members.append(token)
    return r"\A" * ("y" in flags) + "".join(parts) + "[" * (members is not None)


def _class(members: list[str], flags: str) -> str:
    if members in ([], ["^"]):
        return r"[\s\S]" if members else "(?!)"
    parts = []
    for at, token in enumerate(members):
        beside_a_set = {*members[max(at - 1, 0) : at + 2]} & {r"\d", r"\w", r"\s", r"\D", r"\W", r"\S"}
        is_plain = token in ("[", "&", "|", "~") or (token == "-" and beside_a_set)
        parts.append("\\" + token if is_plain else _MEMBERS.get(token) or _escape(token, flags))
    return f"[{''.join(parts)}]"


def _escape(token: str, flags: str) -> str:
    if len(token) < 2 or token[0] != "\\":
        return token
    letter, is_unicode = token[1], "u" in flags or "v" in flags
    if token.startswith(r"\u{") and is_unicode:
        return rf"\U{int(token[3:-1], 16):08x}"
    if token.startswith(r"\k<"):
        return f"(?P={token[3:-1]})"
    if letter == "c" and len(token) == 3:
        return rf"\x{ord(token[2]) % 32:02x}"
    has_meaning = letter in "bBdDfnrsStvwW" or (len(token) > 2 and (is_unicode or "{" not in token))
    return token if has_meaning or not letter.isalpha() else re.escape(token[1:])


def _unrolled_size(source: str) -> int:
    """The regex package writes out every repeat that must occur."""
    sizes, last, in_class = [0], 1, False
    for token in _TOKEN.findall(source):
        if in_class:
            in_class = token != "]"
        elif token in ("(", "(?<"):
            sizes.append(0)
        elif token == ")" and len(sizes) > 1:
            last = sizes.pop()
            sizes[-1] += last
        elif count := re.match(r"\{(\d+)|\+", token):
            sizes[-1] += last * int(count[1] or 1)
            last *= int(count[1] or 1) + 1
        else:
            in_class, last = token == "[", 1
            sizes[-1] += 1
    return sum(sizes)
