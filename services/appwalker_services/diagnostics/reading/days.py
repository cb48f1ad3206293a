"""Finds a known day in a text, however that writes it. To parse every date would be to guess its order."""

import re
from contextlib import suppress
from datetime import date


def day_typed(value: str) -> date | None:
    """Of a fill that is a whole day and no more."""
    with suppress(ValueError):
        return date.fromisoformat(value) if re.fullmatch(r"\d{4}-\d\d-\d\d", value) else None
    return None


def day_in(text: str, day: date) -> str:
    """The words with which the text names the day, or nothing."""
    number, month, year = f"0?{day.day}", f"0?{day.month}", f"(?:{day.year}|{day.year % 100:02})"
    name, nth = rf"{day:%b}[a-z]*\.?", rf"{number}(?:st|nd|rd|th|\.)?"
    forms = (
        rf"{day.year}[-/.年] ?{month}[-/.月] ?{number}",
        rf"{month}[-/]{number}[-/]{year}",
        rf"{number}[-/.] ?{month}[-/.] ?{year}",
        rf"\b{name} {nth}",
        rf"{nth}[ -](?:of )?{name}",
    )
    found = re.search(rf"(?<!\d)(?:{'|'.join(forms)})(?![\d:])", text, re.IGNORECASE)
    return found[0] if found else ""
