"""Tells a control in a record's row from one in a menu or a form."""

from appwalker.records.surface import Control
from appwalker.text.words import says

ROW_EXTRA_CHARS = 6
"""A row that has this much more text than the control is a record's, and no entry of a menu."""


def in_record_row(control: Control) -> bool:
    return not control.region and len(control.row_text) > len(control.name) + ROW_EXTRA_CHARS


def picks_record(control: Control) -> bool:
    """Whether a checkbox marks a row, or all rows, for a bulk action."""
    name = control.field.name if control.field else ""
    return in_record_row(control) or says("picks_rows", control.name) or says("picks_rows", name)
