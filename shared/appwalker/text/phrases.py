"""Finds listed words and phrases in labels, names and URLs, in any script."""

import re
import tomllib
import unicodedata
from functools import cached_property, lru_cache
from importlib import resources

_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
"""Thai, Japanese, Chinese and Korean, where a word's end is not marked by a space."""
_ACCENT = re.compile("[\u0300-\u036f\u00ad\u200b-\u200d\u2060]")
_CAMEL_HUMP = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"(?:[^\W_]|[\u0900-\u0963\u0e00-\u0e7f])+")
MAX_TEXT_CHARS = 600


@lru_cache(maxsize=16384)
def plain(text: str) -> str:
    """Lower-case words with one space between them: no accents, punctuation or camelCase."""
    text = _CAMEL_HUMP.sub(" ", text[:MAX_TEXT_CHARS])
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))
    return " ".join(_WORD.findall(text.casefold().replace("ı", "i")))


def word_count(text: str) -> int:
    """Of a `plain` text. Two characters of a script without spaces count as a word."""
    return max(len(text.split()), len(_UNSPACED.findall(text)) // 2)


class Phrases:
    """A comma-separated list, to be searched in `plain` text by whole words.

    In an entry, `*` ends a stem, `...` stands for up to three words, and `^` and `$` tie it to the
    text's start and end.
    """

    def __init__(self, *lists: str) -> None:
        self._entries = [entry.strip() for text in lists for entry in text.split(",") if entry.strip()]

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

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        longest_first = sorted(self._entries, key=len, reverse=True)
        spaced = "|".join(_as_regex(entry) for entry in longest_first if not _UNSPACED.search(entry))
        unspaced = [_as_regex(entry) for entry in longest_first if _UNSPACED.search(entry)]
        return re.compile("|".join([rf"(?<!\S)(?:{spaced or '(?!)'})(?!\S)", *unspaced]))


def load_phrases(package: str, file_name: str) -> dict[str, Phrases]:
    """Read a TOML file that has a table for each meaning, and in it a list for each language."""
    tables = tomllib.loads(resources.files(package).joinpath(file_name).read_text(encoding="utf-8"))
    return {meaning: Phrases(*by_language.values()) for meaning, by_language in tables.items()}


def _as_regex(entry: str) -> str:
    gap = ".{0,8}" if _UNSPACED.search(entry) else r"(?: \S+){0,3} "
    parts = (
        " ".join(plain(word) + (r"\S*" if "*" in word else "") for word in part.split())
        for part in entry.split("...")
    )
    return "^" * entry.startswith("^") + gap.join(parts) + "$" * entry.endswith("$")
