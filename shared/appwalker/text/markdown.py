"""Markdown in which page text stays text."""

import re
from collections.abc import Iterable, Sequence

from appwalker.text.formatting import one_line, printable

# GitHub turns these into links, mentions or references whatever is escaped in them.
_LINKED = re.compile(
    r"""((?:\b[a-z]{2,10}://|\bwww\.|[\w.+-]{0,64}@(?=\w))[^\s"'“”<>`|]*(?<![.,;:)]))""", re.IGNORECASE
)
_SPECIAL = re.compile(r"[\\`*\[\]<>~&$#]|(?<![^\W_])_|_(?![^\W_])|^[-+=]")
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")


def text(words: str, limit: int = 600) -> str:
    parts = _LINKED.split(one_line(words, limit))
    escaped = (code(part, limit) if n % 2 else _SPECIAL.sub(r"\\\g<0>", part) for n, part in enumerate(parts))
    return _NUMBERED.sub(r"\1\\\2", "".join(escaped))


def code(words: str, limit: int = 600) -> str:
    line = one_line(words, limit)
    ticks = _ticks(line, 1)
    pad = " " if "`" in line else ""
    return f"{ticks}{pad}{line}{pad}{ticks}" if line else ""


def fenced(block: str, language: str = "text") -> str:
    ticks = _ticks(block, 3)
    return f"{ticks}{language}\n{printable(block)}\n{ticks}"


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are Markdown already. A bar ends a cell even inside code, unless it is escaped."""
    lines = (columns, ["---"] * len(columns), *rows)
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)


def _ticks(content: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", content))])
