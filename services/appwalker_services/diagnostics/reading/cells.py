"""The numbers and dates in a list's cells."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from functools import partial
from typing import Literal

Values = list[Decimal | None]
"""One for each cell. None where the cell is blank."""

CURRENCY = "[$€£¥₹₽₩]"
FIGURE = r"\d{1,3}(?:[,.' \u00a0\u202f]\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)?"
_NUMBER = re.compile(
    rf"(?P<lead>[(+−-]?(?:[A-Z]{{0,2}}{CURRENCY}|[A-Z]{{3}} |#)? ?[+−-]?)"
    rf"(?P<digits>{FIGURE})(?P<unit>\D{{0,14}})"
)
_NAMED_MONTH = re.compile(
    r"(?:(\d\d?)[a-z]{0,2}\.? )?\b([A-Za-z]{3})[a-z]{0,6}\.?,? (?:(\d\d?)[a-z]{0,2},? )?(\d{4})\b"
)
_DAY = re.compile(r"\b(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)|\b(\d\d?)[-/.](\d\d?)[-/.](\d{4})\b")
_SPAN = re.compile(
    r"\b(?:about |over |almost )?(\d+|an?) (second|minute|hour|day|week|month|year)s? ago\b", re.IGNORECASE
)
_SECONDS = {"se": 1, "mi": 60, "ho": 3600, "da": 86_400, "we": 604_800, "mo": 2_592_000, "ye": 31_536_000}


@dataclass(frozen=True)
class TypedColumn:
    kind: Literal["number", "date", "text"]
    readings: list[Values]
    """More than one where the decimal mark, or the order of day and month, is in doubt. None for text."""


def is_blank(cell: str) -> bool:
    return not any(map(str.isalnum, cell)) or cell.casefold() == "n/a"


def is_age(cell: str) -> bool:
    """Such as "3 minutes ago", which changes by itself."""
    return bool(_SPAN.search(cell))


def typed_column(cells: Sequence[str]) -> TypedColumn:
    """Numbers count as such only where all have one unit."""
    filled = [cell for cell in cells if not is_blank(cell)]
    days = _readings(cells, [*(partial(_day_in, day_first=one) for one in (False, True)), _age_in])
    if days and len(set(map(before_date, filled))) == 1:
        return TypedColumn("date", days)
    units = {_unit_of(cell) for cell in filled}
    numbers = _readings(cells, [partial(number_of, decimal_mark=mark) for mark in ".,"])
    return TypedColumn("number", numbers) if numbers and len(units) == 1 else TypedColumn("text", [])


def number_of(cell: str, decimal_mark: str = ".") -> Decimal | None:
    """Of a cell that is one number, with its sign, currency or unit. A code such as 007 is none."""
    if not (found := _NUMBER.fullmatch(cell.strip())) or re.match(r"0\d", found["digits"]):
        return None
    whole, _, fraction = found["digits"].partition(decimal_mark)
    if not re.fullmatch(r"\d{1,3}(\D\d{3})+|\d+", whole) or not re.fullmatch(r"\d*", fraction):
        return None
    number = Decimal(".".join(filter(None, (re.sub(r"\D", "", whole), fraction))))
    return -number if re.search("[(−-]", found["lead"]) else number


def before_date(cell: str) -> str:
    """Without a weekday. Where it differs between cells, they are texts that only mention a date."""
    found = _DAY.search(cell) or _NAMED_MONTH.search(cell) or _SPAN.search(cell)
    return re.sub(r"\b\w{3}, $|\b\w+day,? $", "", cell[: found.start()]) if found else cell


def _unit_of(cell: str) -> str:
    return re.sub(r"[\d\s.,'()+−-]", "", cell).casefold().removesuffix("s")


def _readings(cells: Sequence[str], readers: Sequence[Callable[[str], Decimal | None]]) -> list[Values]:
    filled, found = sum(not is_blank(cell) for cell in cells), []
    for read in readers:
        values = [read(cell) for cell in cells]
        if filled and sum(one is not None for one in values) == filled and values not in found:
            found.append(values)
    return found


def _day_in(cell: str, *, day_first: bool) -> Decimal | None:
    with suppress(ValueError):
        if (found := _DAY.search(cell)) and found[1]:
            return Decimal(datetime(int(found[1]), int(found[2]), int(found[3])).toordinal())
        if found:
            day, month = (found[4], found[5]) if day_first else (found[5], found[4])
            return Decimal(datetime(int(found[6]), int(month), int(day)).toordinal())
        if found := _NAMED_MONTH.search(cell):
            written = f"{found[3] or found[1] or 1} {found[2]} {found[4]}"
            return Decimal(datetime.strptime(written, "%d %b %Y").toordinal())
    return None


def _age_in(cell: str) -> Decimal | None:
    if not (found := _SPAN.search(cell)):
        return None
    return Decimal(-(int(found[1]) if found[1].isdigit() else 1) * _SECONDS[found[2][:2].lower()])
