"""What a page says in words of how many rows there are, and its other labelled figures."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from appwalker.text.words import says
from appwalker_services.diagnostics.reading.cells import CURRENCY, FIGURE, number_of

MAX_LABEL_CHARS = 40

_COUNT = re.compile(r"\d{1,3}(?:[,.]\d{3})+|\d+")
_LABELLED = re.compile(
    rf"(?P<before>\D*?)(?P<figure>{CURRENCY}? ?(?:{FIGURE})(?: ?{CURRENCY})?)(?P<after>\D*)"
)


@dataclass(frozen=True)
class RowCount:
    in_view: int | None = None
    in_all: int | None = None
    first: int | None = None
    """The number of this page's first row."""


@dataclass(frozen=True)
class LabelledFigure:
    label: str
    value: Decimal
    text: str
    """The figure with its label, as the page has them."""
    is_money: bool = False


def row_count_in(line: str) -> RowCount:
    """Of "1 to 10 of 23", "Showing 5 of 12" and "12 results". "Page 1 of 3" gives nothing."""
    numbers = [int(re.sub(r"\D", "", one)) for one in _COUNT.findall(line)]
    wording = wording_of(line)
    if says("page_size", line) or re.search(r"\d ?[+%]", line):
        return RowCount()
    if says("row_range", wording) and len(numbers) >= 3 and numbers[0]:
        return RowCount(numbers[1] - numbers[0] + 1, numbers[2], numbers[0])
    if says("rows_in_view", wording) and len(numbers) == 1:
        return RowCount(in_all=numbers[0])
    if says("rows_in_view", wording) and says("counts_rows", wording.partition(" ")[2]) and len(numbers) == 2:
        return RowCount(*numbers)
    return RowCount(in_all=numbers[0]) if says("rows_in_all", wording) and len(numbers) == 1 else RowCount()


def pattern_of(text: str) -> str:
    """A regex, for JavaScript too, that finds the text with any figures. Each figure is a group."""
    parts = re.findall(rf"({FIGURE})|(\w+)|(\S)", text)
    return r"\s*".join(r"(\d[\d.,]*)" if figure else word or f"\\{mark}" for figure, word, mark in parts)


def wording_of(line: str) -> str:
    """As the word lists have it."""
    return _COUNT.sub(" 0 ", line)


def figures_in(lines: Sequence[str]) -> Iterator[LabelledFigure]:
    """A figure on a line of its own is given twice: with the line before it, and with the line after."""
    for index, line in enumerate(lines):
        found = _LABELLED.fullmatch(line)
        if not found or "%" in line or (value := number_of(found["figure"])) is None:
            continue
        is_money = bool(re.search(CURRENCY, found["figure"]))
        if _is_label(label := " ".join(re.findall(r"\w+", f"{found['before']} {found['after']}"))):
            yield LabelledFigure(label, value, line, is_money)
        elif not label:
            for other in filter(_is_label, lines[max(index - 1, 0) : index]):
                yield LabelledFigure(other.rstrip(":"), value, f"{other} {line}", is_money)
            for other in filter(_is_label, lines[index + 1 : index + 2]):
                yield LabelledFigure(other, value, f"{line} {other}", is_money)


def _is_label(text: str) -> bool:
    return (
        1 < len(text) <= MAX_LABEL_CHARS and any(map(str.isalpha, text)) and not any(map(str.isdigit, text))
    )
