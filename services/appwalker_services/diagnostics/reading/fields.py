"""What a form's fields hold, and which of them stands for a field of another form."""

import re
import unicodedata
from decimal import Decimal

from appwalker.records.surface import Control
from appwalker.text.phrases import plain
from appwalker_services.diagnostics.reading.read_page import ReadPage

_NUMBER = re.compile(r"[-−]?\d+(?:[.,]\d+)?")


def same_field(control: Control, page: ReadPage) -> Control | None:
    """Such as in the edit form, for one of the form that adds. None unless just one is like it."""
    fields = [one for one in page.page.controls if one.field and not one.obscured]
    marks = _marks(control)
    for index, mark in enumerate(marks):
        alike = [one for one in fields if mark and _marks(one)[index] == mark]
        if len(alike) == 1 and alike[0].selector in page.content.values:
            return alike[0]
    return None


def held_in(control: Control, page: ReadPage) -> str:
    return page.content.values.get(control.selector, "")


def shown_in(control: Control, page: ReadPage) -> str:
    """As a person reads it: a list's option goes by its label."""
    held, options = held_in(control, page), control.field.options if control.field else []
    return next((one.label for one in options if one.value == held), held)


def lone_number(text: str) -> Decimal | None:
    """Where the text has just one, with any unit around it."""
    found = _NUMBER.findall(text)
    return Decimal(found[0].replace(",", ".").replace("−", "-")) if len(found) == 1 else None


def folded(text: str) -> str:
    """Without what formatting may change: letter case, spacing, and how an accent is encoded."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def _marks(control: Control) -> tuple[str, ...]:
    field = control.field
    return (field.name, field.id, plain(control.name), field.placeholder) if field else ("",) * 4
