"""Tells a control in a record's row from one in a menu or a form, and a list of results from a record."""

from appwalker.records.surface import Control
from appwalker.text.masking import tokens_in
from appwalker.text.phrases import plain
from appwalker.text.words import says, words
from appwalker.web.outgoing import OutgoingRequest

ROW_EXTRA_CHARS = 6
"""A row that has this much more text than the control is a record's, and no entry of a menu."""


def in_record_row(control: Control) -> bool:
    return not control.region and len(control.row_text) > len(control.name) + ROW_EXTRA_CHARS


def picks_record(control: Control) -> bool:
    """Whether a checkbox marks a row, or all rows, for a bulk action."""
    name = control.field.name if control.field else ""
    return in_record_row(control) or says("picks_rows", control.name) or says("picks_rows", name)


def searches_for_token(address: OutgoingRequest) -> bool:
    """Whether the page lists results. A query within a parameter is only the way back to such a list."""
    is_search = any(words("search").is_all_of(plain(one)) for one in address.segments)
    return is_search or any(tokens_in(value) and "=" not in value for _, value in address.params)
