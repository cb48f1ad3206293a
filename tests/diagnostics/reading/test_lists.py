"""How cells, counts and totals are read, and which orders pass."""

import re

import pytest

from appwalker.records.collection import Collection, CollectionRow
from appwalker_services.diagnostics.reading.cells import typed_column
from appwalker_services.diagnostics.reading.counts import RowCount, pattern_of, row_count_in
from appwalker_services.diagnostics.reading.orders import directions_of, may_be_ranks
from appwalker_services.diagnostics.reading.sums import wrong_sum


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["$1,200.50", "-$3", "—"], "number"),
        (["1.200,50 €", "3 €"], "number"),
        (["900 KB", "2 MB"], "text"),
        (["007", "12"], "text"),
        (["Mar 9, 2024", "Mon, 1 Dec 2025"], "date"),
        (["3 days ago", "about an hour ago"], "date"),
        (["Report of 2024-03-09", "Minutes of 2023-01-02"], "text"),
    ],
)
def test_a_column_has_a_type_only_where_all_of_its_cells_do(cells, kind):
    assert typed_column(cells).kind == kind


@pytest.mark.parametrize(
    ("cells", "directions"),
    [
        (["5", "40", "", "100"], {"ascending"}),
        (["100", "25", "40", "5"], set()),
        (["Zoe", "ann", "bob"], {"ascending"}),
        (["ann", "Émile", "Zoe"], {"ascending"}),
        (["file10", "file9", "file1"], {"descending"}),
        (["Sam Abbot", "Eva Cole", "Uma Frost", "Leo Marsh"], {"ascending"}),
        (["13/01/2024", "02/02/2024", "01/03/2024"], {"ascending"}),
        (["Apr 1, 2024", "Feb 1, 2024", "Mar 1, 2024"], set()),
    ],
)
def test_any_usual_order_passes(cells, directions):
    assert directions_of(cells) == directions


def test_the_order_may_begin_anew_after_a_pinned_row():
    assert directions_of(["40", "5", "8", "100"], cuts=[1]) == {"ascending"}


def test_words_that_stand_together_may_be_ranks():
    assert may_be_ranks(["High", "High", "Medium", "Low"])
    assert not may_be_ranks(["High", "Low", "High"])


@pytest.mark.parametrize(
    ("line", "count"),
    [
        ("Showing 11 to 20 of 1,234 entries", RowCount(10, 1234, 11)),
        ("Showing 5 of 12 pets", RowCount(5, 12)),
        ("12 results", RowCount(in_all=12)),
        ("Page 1 of 3", RowCount()),
        ("2 of 5 done", RowCount()),
        ("100+ results", RowCount()),
    ],
)
def test_only_a_line_that_says_so_counts_rows(line, count):
    assert row_count_in(line) == count


def test_a_figure_is_found_again_with_another_value():
    assert re.search(pattern_of("Total (net): $1,200.50"), "Total (net):\n$80.25")[1] == "80.25"


@pytest.mark.parametrize(
    ("foot", "is_wrong"),
    [("$185", False), ("$135", False), ("$85", False), ("$46", False), ("$165", True)],
    ids=["the sum", "one status", "a balance", "an average", "a row short"],
)
def test_a_total_is_wrong_only_with_no_fair_reading(foot, is_wrong):
    cells = [["Hall", "Paid", "$120"], ["Seeds", "Paid", "$15"], ["Ink", "Due", "$20"], ["Tea", "Due", "$30"]]
    table = Collection(
        kind="table",
        selector="table",
        columns=["Cost", "Status", "Amount"],
        rows=[CollectionRow(cells=one) for one in cells],
        totals=["Total", "", foot],
    )

    assert wrong_sum(table) == ((2, 185) if is_wrong else None)
