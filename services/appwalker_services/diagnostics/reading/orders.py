"""Whether cells are in order, by any rule that an app may fairly use."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any, Literal

from appwalker.records.collection import CollectionRow
from appwalker.text.phrases import plain
from appwalker_services.diagnostics.reading.cells import CURRENCY, FIGURE, is_blank, typed_column
from appwalker_services.diagnostics.reading.rows import key_of, text_of

Direction = Literal["ascending", "descending"]
FEWEST_VALUES = 3

_AMOUNT = re.compile(rf"(?:{CURRENCY} ?(?:{FIGURE})|(?:{FIGURE}) ?{CURRENCY})(?:[kKM]\b| ?/ ?\w+| per \w+)?")
_RATING = re.compile(r"(?<![\w.$€£])\d\.\d\d?(?![\w.])")
_MAX_CARD_LINES = 12


def _unaccented(text: str) -> str:
    return "".join(
        one for one in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(one)
    )


def _natural(text: str) -> list[str]:
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", _unaccented(text))]


_COLLATIONS: tuple[Callable[[str], Any], ...] = (
    _unaccented,
    str,
    str.casefold,
    _natural,
    plain,
    lambda text: re.sub(r"\W", "", _unaccented(text)),
    lambda text: re.sub(r"^\w{1,3} ", "", _unaccented(text)),  # without an article
    lambda text: _unaccented(text).split()[-1],  # by a surname
)


def sort_keys(cells: Sequence[str]) -> list[list[Any]]:
    """The cells' keys by each rule that may sort them, the likeliest first. None is a blank."""
    column = typed_column(cells)
    if column.kind == "date":
        return list(column.readings)
    collations = (_natural,) if column.kind == "number" else _COLLATIONS
    return [
        *column.readings,
        *([None if is_blank(cell) else key(cell) for cell in cells] for key in collations),
    ]


def directions_of(cells: Sequence[str], cuts: Sequence[int] = ()) -> set[Direction]:
    """Blank cells may stand anywhere. The order may begin anew at each of the `cuts`."""
    found: set[Direction] = set()
    for keys in sort_keys(cells):
        blocks = (
            [key for key in keys[start:end] if key is not None] for start, end in pairwise([0, *cuts, None])
        )
        pairs = [pair for block in blocks for pair in pairwise(block)]
        if all(one <= other for one, other in pairs):
            found.add("ascending")
        if all(one >= other for one, other in pairs):
            found.add("descending")
    return found


def is_in_order_as_text(cells: Sequence[str]) -> bool:
    filled = [cell.casefold() for cell in cells if not is_blank(cell)]
    return sorted(filled) in (filled, filled[::-1])


def may_be_ranks(cells: Sequence[str]) -> bool:
    """Words such as High and Low have an order of their own, in which equal ones stand together."""
    runs = [cell for cell, _ in groupby(cells)]
    return typed_column(cells).kind == "text" and len(runs) == len(set(runs)) < len(cells)


def can_show_order(cells: Sequence[str]) -> bool:
    return (
        len({key if isinstance(key, str) else repr(key) for key in sort_keys(cells)[0] if key is not None})
        >= FEWEST_VALUES
    )


def cuts_between(rows: Sequence[CollectionRow], others: Sequence[CollectionRow]) -> list[int]:
    """Where both orders have had the same rows so far: after a pinned row, or at the end of a group."""
    unmatched: set[tuple[str, ...]] = set()
    cuts = []
    for index, (one, other) in enumerate(zip(rows, others, strict=False), 1):
        unmatched = unmatched ^ {key_of(one)} ^ {key_of(other)}
        cuts += [] if unmatched else [index]
    return cuts


def column_of(rows: Sequence[CollectionRow], index: int) -> list[str]:
    return [row.cells[index] if -len(row.cells) <= index < len(row.cells) else "" for row in rows]


def amounts_in(rows: Sequence[CollectionRow]) -> list[list[str]]:
    """Each row's first price, its second and its last. Nothing where their units differ."""
    found = [_AMOUNT.findall(text_of(row)) for row in rows]
    fields = [[one[at] if len(one) > abs(at) else next(iter(one), "") for one in found] for at in (0, 1, -1)]
    return fields if all(typed_column(one).kind == "number" for one in fields) else []


def ratings_in(rows: Sequence[CollectionRow]) -> list[list[str]]:
    found = [_RATING.findall(text_of(row)) for row in rows]
    return [[one[at] if one else "" for one in found] for at in (0, -1)]


def dates_in(rows: Sequence[CollectionRow]) -> Iterator[list[str]]:
    """Each row's first date, and its last."""
    found = [
        [cell for cell in row.cells[:_MAX_CARD_LINES] if typed_column([cell]).kind == "date"] for row in rows
    ]
    fields = ([one[at] if one else "" for one in found] for at in (0, -1))
    return (one for one in fields if typed_column(one).kind == "date")


def titles_in_order(rows: Sequence[CollectionRow], cells: Sequence[str]) -> list[str]:
    """Ascending, with one title for each value, and none that two rows share."""
    titles = [row.title for row in rows]
    pairs = zip(sort_keys(cells)[0], titles, strict=True)
    by_key = {key: title for key, title in pairs if key is not None and titles.count(title) == 1}
    return [by_key[key] for key in sorted(by_key)]
