"""Compares the names of fields: `guests[0].firstName` is `guests.*.first_name`."""

import re
from functools import lru_cache

from appwalker.text.phrases import plain


def segments(name: str) -> list[str]:
    return re.findall(r"[^.\[\]]+", name)


def dotted(name: str) -> str:
    return ".".join(segments(name))


def child(parent: str, name: str) -> str:
    return f"{parent}.{name}" if parent else name


@lru_cache(maxsize=4096)
def key_of(name: str) -> str:
    return "".join(word for word in _words(name) if not word.isdigit())


def is_tail(a: str, b: str) -> bool:
    """Whether one is the other under a prefix, as `user[email]` and `signup-email` are `email`."""
    short, long = sorted((a, b), key=len)
    tails = (long[mark.end() :] for mark in re.finditer(r"[.\[:-]", long))
    return bool(key_of(short)) and any(key_of(tail) == key_of(short) for tail in tails)


def _words(name: str) -> list[str]:
    """A number is an index only where it stands alone: `address2` keeps its own."""
    return [plain(part).replace(" ", "") for part in re.split(r"[.\[\]]|-(?=\d+-)|(?<=\d)-", name)]
