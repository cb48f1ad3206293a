"""Lines for the terminal. Text from a page never carries an escape or markup onto it."""

import json
import os
import re
import sys
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cache
from typing import TYPE_CHECKING, Any, TextIO

if TYPE_CHECKING:
    from rich.console import Console

Part = str | tuple[str, str]
"""Text, or text and its Rich style."""

STATUS_STYLES = {0: "bold green", 1: "bold red", 2: "bold yellow"}

# Control characters, lone surrogates, and the marks that reorder a line.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    """The text on one line, with nothing that a terminal would obey."""
    return _UNSAFE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def clipped(text: str, length: int) -> str:
    text = " ".join(text[: length * 4].split())
    return text if len(text) <= length else text[: length - 3] + "..."


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" + ("" if count == 1 else "s")


def clock(seconds: float) -> str:
    minutes, rest = divmod(max(0, round(seconds)), 60)
    return f"{minutes}:{rest:02}"


def local_time(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M:%S}"


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


@cache
def console(*, stderr: bool) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def say(*parts: Part, stderr: bool = False) -> None:
    """Print one line, styled where it goes to a terminal."""
    stream = sys.stderr if stderr else sys.stdout
    styled = [(plain(part), "") if isinstance(part, str) else (plain(part[0]), part[1]) for part in parts]
    if is_terminal(stream):
        from rich.text import Text

        console(stderr=stderr).print(Text.assemble(*styled), soft_wrap=True)
    else:
        print("".join(text for text, _ in styled), file=stream, flush=True)


def note(*parts: Part) -> None:
    say(*parts, stderr=True)


def complain(message: str) -> None:
    """A message may quote a URL as it was typed."""
    from appwalker.secrets.urls import hidden_in_text

    note(("appwalker: ", "bold red"), hidden_in_text(message))


def table(heading: Sequence[str], rows: Iterable[Sequence[str]], if_empty: str = "") -> None:
    lines = [heading, *rows]
    if if_empty and len(lines) == 1:
        note(if_empty)
        return
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for row in lines:
        line = "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        say((line, "bold" if row is heading else ""))


def print_json(value: object, **fields: Any) -> None:
    """The value may hold records. `include` or `exclude` chooses their fields."""
    print(json.dumps(value, indent=2, default=lambda one: one.model_dump(mode="json", **fields)), flush=True)
