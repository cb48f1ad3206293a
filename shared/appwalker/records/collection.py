"""Records that a page shows side by side, and the controls that search, sort, filter and page them."""

from typing import Literal

from appwalker.records.base import Record


class CollectionRow(Record):
    title: str = ""
    """Its heading, or else its link, or else its first words."""
    is_headed: bool = False
    """The title is its heading."""
    cells: list[str] = []
    """A table's, one for each column. A card's lines of text, without those of its buttons. Cut short."""
    column: str = ""
    """On a board, the head of the column that holds it."""


class Collection(Record):
    kind: Literal["table", "grid", "list", "cards", "board"]
    """A `grid` is a table by its roles alone."""
    selector: str
    frames: list[str] = []
    row_selector: str = ""
    """Matches each of its rows."""
    name: str = ""
    """Its label or caption, or else the heading that it stands under."""
    columns: list[str] = []
    row_count: int = 0
    """Of the rows that this page shows."""
    rows: list[CollectionRow] = []
    """The first few. Where the evidence has a `content`, up to 300."""
    is_whole: bool = False
    """`rows` are all that it holds: none is of another make, or drawn only once it is scrolled to."""
    totals: list[str] = []
    """For each column, its cell in the table's only foot row."""
    sorted_by: dict[int, str] = {}
    """The `aria-sort` of each column that has one."""
    count_text: str = ""
    """What the page says of their number, such as "1 to 10 of 23"."""

    # Each is the selector of one of the page's controls.
    search: str = ""
    sorts: list[str] = []
    sort_columns: dict[str, int] = {}
    """Of the `sorts` in a column's head, that column."""
    filters: list[str] = []
    pager: list[str] = []
