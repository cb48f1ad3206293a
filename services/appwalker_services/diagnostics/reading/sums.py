"""Whether the total in a table's foot is the sum of its column."""

from decimal import Decimal

from appwalker.records.collection import Collection
from appwalker.records.surface import Observation
from appwalker.text.phrases import plain
from appwalker.text.words import words
from appwalker_services.diagnostics.reading.cells import typed_column
from appwalker_services.diagnostics.reading.orders import column_of
from appwalker_services.diagnostics.reading.rows import has_more


def is_summed(collection: Collection, page: Observation) -> bool:
    labels = [
        one for one in collection.totals if any(map(str.isalpha, one)) and not any(map(str.isdigit, one))
    ]
    is_total = len(labels) == 1 and words("sum_row").is_all_of(plain(labels[0]))
    return is_total and not has_more(collection.model_copy(update={"row_count": len(collection.rows)}), page)


def wrong_sum(collection: Collection) -> tuple[int, Decimal] | None:
    """The column, and what it adds up to. A foot may also average, or leave out the rows of one status."""
    for index, foot in enumerate(collection.totals):
        column = typed_column([*column_of(collection.rows, index), foot])
        if column.kind != "number" or "%" in foot or column.readings[0][-1] is None:
            continue
        if not any(
            _may_be_sum(collection, values[:-1], values[-1] or Decimal()) for values in column.readings
        ):
            return index, sum(filter(None, column.readings[0][:-1]), Decimal())
    return None


def _may_be_sum(collection: Collection, values: list[Decimal | None], foot: Decimal) -> bool:
    amounts = [one or Decimal() for one in values]
    whole, rounding = sum(amounts, Decimal()), Decimal(10) ** int(foot.as_tuple().exponent) * len(amounts) / 2
    sums = [whole, Decimal(len(amounts))]
    for cells in (column_of(collection.rows, at) for at in range(len(collection.columns))):
        if len(set(cells)) < len(cells) and typed_column(cells).kind == "text":
            parts = [
                sum((one for one, cell in zip(amounts, cells, strict=True) if cell == kind), Decimal())
                for kind in set(cells)
            ]
            sums += [total for part in parts for total in (part, whole - part, abs(whole - 2 * part))]
    return min(amounts) <= foot <= max(amounts) or any(abs(foot - one) <= rounding for one in sums)
