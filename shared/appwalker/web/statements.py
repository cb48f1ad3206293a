"""Knows a statement of a script again where a template has moved it, or has filled in other data."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from appwalker.records.evidence import Statement
from appwalker.text.masking import digest, mask

_REACH_CHARS = 20_000
_MAX_NAMES = 16
_TOKEN = re.compile(
    r"""(?P<comment>//.*|/\*[\s\S]*?(?:\*/|\Z))"""
    r"""|(?P<string>"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|`(?:[^`\\]|\\[\s\S])*`?)"""
    r"""|(?P<number>\d[\w.]*)|(?P<name>[\w$]+)|(?P<assign>(?<![=!<>])=(?![=>]))|(?P<end>[;{}\n])"""
)
_CONSTANTS = {"true", "false", "null", "undefined"}
_TAKES_CODE = re.compile(r"getElements?By\w+|querySelector(?:All)?|closest|getItem|\$|jQuery|\w*Error")
"""A string that is handed to one of these was written by a programmer. Any other may be data."""
_DECLARES = {"const", "let", "var"}
_KEYWORDS = {*_DECLARES, "window", "document", "this", "new", "return", "if", "else", "throw", "await"}


class _Code(NamedTuple):
    end: int
    words: list[str]

    @property
    def assigned(self) -> str | None:
        words = [word for word in self.words if word not in (*_DECLARES, "window")]
        return words[0] if words[1:2] == ["="] else None


def statement_at(source: str, line: int, column: int, url: str) -> Statement | None:
    """`line` and `column` count from 0 within the script, which is at `url` or in the page there."""
    lines = source.split("\n")
    if line >= len(lines):
        return None
    # A browser counts columns in UTF-16.
    lead = lines[line].encode("utf-16-le", "replace")[: 2 * column].decode("utf-16-le", "replace")
    offset = sum(map(len, lines[:line])) + line + len(lead)
    earlier: list[_Code] = []
    for code in _statements(source, offset, set(re.findall(r"\d+", url.split("/", 3)[-1]))):
        if code.end > offset:
            origins = {one.assigned: one.words for one in earlier}
            names = [word for word in dict.fromkeys(code.words) if word[0] not in "='"]
            return Statement(
                digest=digest(code.words, *(origins[name] for name in names if name in origins)),
                repeat=sum(one.words == code.words for one in earlier),
                names=[name[:60] for name in names if name not in _KEYWORDS][:_MAX_NAMES],
                sets=code.assigned,
            )
        earlier.append(code)
    return None


def _statements(source: str, offset: int, ids: set[str]) -> Iterator[_Code]:
    """Those around the offset. A line's end or a brace ends one too, which is near enough."""
    words: list[str] = []
    start = source.rfind("\n", 0, max(offset - _REACH_CHARS, 0)) + 1
    for token in _TOKEN.finditer(source, start, offset + _REACH_CHARS):
        kind, text = token.lastgroup, token[0]
        if kind == "end" and words:
            yield _Code(token.end(), words)
            words = []
        elif kind == "assign" or (kind == "name" and text not in _CONSTANTS):
            words.append(_without_ids(text, ids))
        elif kind == "string" and words and _TAKES_CODE.fullmatch(words[-1]):
            words.append("'" + _without_ids(text, ids))
    if words:
        yield _Code(len(source) + 1, words)


def _without_ids(text: str, ids: set[str]) -> str:
    """A small number, as in `row2`, is a part of the code unless the page's address has it too."""
    numbers = re.findall(r"\d+", text)
    return mask(text) if len(numbers) > 1 or any(len(one) > 2 or one in ids for one in numbers) else text
