"""Finds listed words and phrases in labels, names and URLs, in any script."""

import re
import unicodedata
from functools import cached_property, lru_cache

_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
"""Thai, Japanese, Chinese and Korean, where a word's end is not marked by a space."""
_ACCENT = re.compile("[\u0300-\u036f\u00ad\u200b-\u200d\u2060]")
_CAMEL_HUMP = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"(?:[^\W_]|[\u0900-\u0963\u0e00-\u0e7f])+")
MAX_TEXT_CHARS = 600


@lru_cache(maxsize=16384)
def plain(text: str) -> str:
    """Lower-case words with one space between them: no accents, punctuation or camelCase."""
    text = _CAMEL_HUMP.sub(" ", text[:MAX_TEXT_CHARS].replace(" & ", " and "))
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))
    return " ".join(_WORD.findall(text.casefold().replace("ı", "i")))


def word_count(text: str) -> int:
    """Of a `plain` text. Two characters of a script without spaces count as a word."""
    return max(len(text.split()), len(_UNSPACED.findall(text)) // 2)


class Phrases:
    """A comma-separated list, to be searched in `plain` text by whole words.

    In an entry, `*` stands for more letters before or after a word, `...` for up to three words, and `^`
    and `$` tie it to the text's start and end. Case, accents and punctuation do not count.
    """

    def __init__(self, *lists: str) -> None:
        self.entries = [entry.strip() for text in lists for entry in text.split(",") if entry.strip()]

    def search(self, text: str) -> re.Match[str] | None:
        return self._regex.search(text)

    def find(self, text: str) -> str:
        """The first phrase that the text holds, or ""."""
        match = self._regex.search(text)
        return match[0] if match else ""

    def starts(self, text: str) -> bool:
        return self._regex.match(text) is not None

    def is_all_of(self, text: str) -> bool:
        return self._regex.fullmatch(text) is not None

    def strip_from(self, text: str) -> str:
        return " ".join(self._regex.sub(" ", text).split())

    @property
    def pattern(self) -> str:
        """A regex for `plain` text, in Python or in JavaScript."""
        return self._regex.pattern

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        longest_first = sorted(self.entries, key=len, reverse=True)
        spaced = "|".join(_as_regex(entry) for entry in longest_first if not _UNSPACED.search(entry))
        unspaced = [_as_regex(entry) for entry in longest_first if _UNSPACED.search(entry)]
        return re.compile("|".join([rf"(?<!\S)(?:{spaced or '(?!)'})(?!\S)", *unspaced]))


def _as_regex(entry: str) -> str:
    gap = ".{0,8}" if _UNSPACED.search(entry) else r"(?: \S+){0,3} "
    parts = (" ".join(map(_word_regex, part.split())) for part in entry.strip("^$").split("..."))
    return "^" * entry.startswith("^") + gap.join(parts) + "$" * entry.endswith("$")


def _word_regex(word: str) -> str:
    return r"\S*" * word.startswith("*") + plain(word) + r"\S*" * word.endswith("*")
