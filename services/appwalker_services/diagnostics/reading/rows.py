"""The rows of a list, and how they differ between two readings. `cells` and `counts` read their figures."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from appwalker.records.collection import Collection, CollectionRow
from appwalker.records.surface import Control, Observation
from appwalker.text.masking import UNIQUE_TOKEN
from appwalker.text.phrases import plain
from appwalker.text.words import says
from appwalker_services.diagnostics.reading.cells import is_age
from appwalker_services.diagnostics.reading.counts import row_count_in

_ENDLESS_FROM = 10
"""A list that loads as it is scrolled starts with at least so many rows."""


def lines_of(text: str | None) -> list[str]:
    """A table's cells are lines too."""
    return [line for one in re.split(r"[\t\n]", text or "") if (line := " ".join(one.split()))]


def holds(text: str, words: str) -> bool:
    """As whole words, whatever their case and punctuation."""
    return bool(plain(words)) and f" {plain(words)} " in f" {plain(text)} "


def text_of(row: CollectionRow) -> str:
    return " ".join(filter(None, row.cells))


def key_of(row: CollectionRow) -> tuple[str, ...]:
    """Equal for one record in two readings. A row's number and its age change by themselves."""
    cells = [cell for cell in row.cells if cell and not is_age(cell)]
    return (row.title, *(cells[1:] if cells and cells[0].strip("#.").isdigit() else cells))


def is_walks_own(row: CollectionRow) -> bool:
    """Other browsers of the walk add and delete such rows at any time."""
    return bool(UNIQUE_TOKEN.search(text_of(row)))


def rows_beyond(rows: Iterable[CollectionRow], others: Iterable[CollectionRow]) -> list[CollectionRow]:
    """Those of `rows` that `others` lack. A second row like one of theirs counts."""
    left, found = Counter(map(key_of, others)), []
    for row in rows:
        left[key_of(row)] -= 1
        if left[key_of(row)] < 0:
            found.append(row)
    return found


def rows_with(page: Observation, words: str) -> list[CollectionRow]:
    """In all of the page's collections."""
    return [
        row for one in page.collections for row in one.rows if holds(f"{row.title} {text_of(row)}", words)
    ]


def same_list(known: Collection, page: Observation) -> Collection | None:
    """On a later page. A list of cards is gone once it is empty, and its selector may go to another."""
    titles = {row.title for row in known.rows}

    def likeness(one: Collection) -> tuple[bool, bool, int]:
        shared = len(titles & {row.title for row in one.rows})
        is_in_place = one.selector == known.selector and one.row_selector == known.row_selector
        is_alike = one.columns == known.columns if one.columns else one.name == known.name
        return is_in_place and (is_alike or shared > 0), is_alike and bool(one.columns), shared

    best = max((one for one in page.collections if one.frames == known.frames), key=likeness, default=None)
    return best if best and any(likeness(best)) else None


def added_rows(before: Observation, after: Observation) -> int:
    """The most that any list has grown by. One that was not there before has grown by all of its rows."""
    earlier = ((one, same_list(one, before)) for one in after.collections)
    return max((one.row_count - (old.row_count if old else 0) for one, old in earlier), default=0)


def controls_at(page: Observation, selectors: Sequence[str]) -> list[Control]:
    """Those that can be used."""
    return [one for one in page.controls if one.selector in selectors and not (one.frames or one.disabled)]


def has_more(collection: Collection, page: Observation) -> bool:
    """Whether the list may have rows that were not read: on other pages, or further down."""
    pager = [one for one in controls_at(page, collection.pager) if not (one.field or one.name == "1")]
    loads = any(says("rest_of_list", one.name) for one in page.controls if not (one.disabled or one.row_text))
    scrolls = page.scrolls or any("scroll" in one.gestures for one in page.controls)
    count = row_count_in(collection.count_text)
    is_part = count.first is not None and (count.in_all or 0) > (count.in_view or 0)
    is_endless = scrolls and collection.row_count >= _ENDLESS_FROM
    return bool(pager) or loads or is_part or is_endless or len(collection.rows) < collection.row_count
