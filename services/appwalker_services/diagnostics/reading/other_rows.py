"""Whether a change to one record has left the rows beside it alone."""

from collections.abc import Sequence
from itertools import takewhile

from appwalker.records.evidence import RecordStage
from appwalker.records.step import Step
from appwalker.records.traits import Traits
from appwalker.text.masking import mask, tokens_in
from appwalker.web.own_rows import rows_like
from appwalker_services.diagnostics.reading.read_page import ReadPage


def row_lost(before: ReadPage, after: ReadPage) -> str:
    """The title of a row that stood beside the walk's record, and that the same view no longer has.

    Rows that the walk made are left out, since its other browsers change them. So is the last of a long
    list, which their new records push off the page.
    """
    if not before.own_rows or before.view() != after.view():
        return ""
    others = before.own_rows[0].others[: -1 if before.may_have_more else None]
    titles = [_title(cells) for cells in others if not tokens_in(*cells[:2])]
    text = " ".join(after.text.split())
    return next((title for title in titles if title and title not in text), "")


def assertion_on_rows(before: ReadPage, steps: Sequence[Step], stage: RecordStage) -> dict[str, object]:
    """A sighting's fields for it. The test reads the rows at that stage, since its data may differ."""
    later = len(list(takewhile(lambda step: stage not in step.tags, reversed(steps))))
    return {
        "selector": rows_like(before.own_rows[0]),
        "facts": {"steps": str(later)},
        "traits": Traits(export="rows_stay"),
    }


def _title(cells: list[str]) -> str:
    """The first words that no clock changes."""
    return next((cell for cell in cells if mask(cell) == cell and any(map(str.islower, cell))), "")
