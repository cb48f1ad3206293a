"""The vocabulary: every list of words that App Walker reads an app by.

Each TOML file here holds one subject. It has a table for each meaning, and in it a list for each language
(`any` for symbols, code and product names), in the syntax of `Phrases`. No two files share a meaning.
"""

import tomllib
from functools import cache, lru_cache
from pathlib import Path

from appwalker.text.phrases import Phrases, plain


@lru_cache(maxsize=32768)
def says(meaning: str, text: str) -> bool:
    """Whether the text holds a word with this meaning, in any language."""
    return words(meaning).search(plain(text)) is not None


@cache
def words(meaning: str) -> Phrases:
    for meanings in subjects().values():
        if meaning in meanings:
            return Phrases(*meanings[meaning].values())
    raise KeyError(f"the vocabulary has no meaning {meaning!r}")


@cache
def spelled(meaning: str) -> str:
    """A regex for any of its words as they are written, for text that is not made `plain`."""
    return f"(?:{'|'.join(words(meaning).entries)})"


@cache
def subjects() -> dict[str, dict[str, dict[str, str]]]:
    """The lists as they are written: by file, meaning and language."""
    files = sorted(Path(__file__).parent.glob("*.toml"))
    return {file.stem: tomllib.loads(file.read_text(encoding="utf-8")) for file in files}
