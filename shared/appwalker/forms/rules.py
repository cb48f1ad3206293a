"""What a value has to be like, and how to bend a text until it is."""

import re
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from itertools import cycle, islice
from typing import Literal

from appwalker.forms.patterns import fits_pattern
from appwalker.records.surface import FormField

TOKEN = "zqvwxyk"
"""Stands for `{{unique}}` while values are worked out: it has the real token's length and letters."""
MAX_VALUE_CHARS = 5000

Alphabet = Literal["", "digits", "letters", "alphanumeric", "unspaced"]
_OUTSIDE: dict[Alphabet, str] = {
    "digits": r"\D",
    "letters": "[^A-Za-z]",
    "alphanumeric": "[^A-Za-z0-9]",
    "unspaced": r"\s",
}
CLASSES = {"7": r"\d", "K": "[A-Z]", "m": "[a-z]", "!": r"[^\w\s.-]"}
"""A member of each class of characters that a text may have to hold."""


@dataclass(frozen=True, slots=True)
class Rules:
    min_length: int = 0
    max_length: int = MAX_VALUE_CHARS
    min_words: int = 0
    pattern: str = ""
    alphabet: Alphabet = ""
    case: Literal["", "lower", "upper"] = ""
    needs: str = ""
    """Keys of `CLASSES`."""
    prefix: str = ""
    suffix: str = ""
    example: str = ""
    """A value or a mask that the page shows."""

    low: Decimal | None = None
    high: Decimal | None = None
    step: Decimal | None = None
    base: Decimal = Decimal(0)
    """Where steps count from."""

    earliest: str = ""
    latest: str = ""
    """In the form of the field's own values."""
    days_ahead: int | None = None
    """A distance from today that the page is known to accept."""
    tense: Literal["", "past", "future"] = ""
    date_format: str = ""
    weekday: int | None = None
    """Monday is 0."""

    def allows_text(self, text: str) -> bool:
        return (
            self.min_length <= length_of(text) <= self.max_length
            and self.bend(text) == text
            and (not self.pattern or fits_pattern(self.pattern, text))
        )

    def allows_number(self, number: Decimal) -> bool:
        return (
            (self.low is None or number >= self.low)
            and (self.high is None or number <= self.high)
            and (not self.step or (number - self.base) % self.step == 0)
        )

    def bend(self, text: str) -> str:
        """The nearest text that keeps every rule but the pattern."""
        if self.alphabet:
            text = re.sub(_OUTSIDE[self.alphabet], "", text)
        text = text.lower() if self.case == "lower" else text.upper() if self.case == "upper" else text
        text = text if text.startswith(self.prefix) else self.prefix + text
        text = text.removesuffix(self.suffix)
        text += " and more" * ((min(self.min_words, 500) - len(text.split()) + 1) // 2)
        room = max(self.max_length - len(self.suffix), 0)
        if (missing := self.min_length - length_of(text + self.suffix)) > 0:
            text += re.sub(" $", "s", "".join(islice(cycle(self._padding(text)), missing)))
        if length_of(text) > room:
            text = text[:room].rstrip().ljust(min(room, self.min_length), "s")
        if any(not re.search(CLASSES[member], text) for member in self.needs):
            text = text[: max(room - len(self.needs), 0)] + self.needs
        return text + self.suffix

    def _padding(self, text: str) -> str:
        if self.alphabet == "digits" or text.isdigit():
            return "4827159360"
        padding = " with a few more words" if " " in text.strip() else "walker"
        return padding.upper() if self.case == "upper" else padding


def native_rules(field: FormField) -> Rules:
    """What the browser itself enforces."""
    if field.kind in ("number", "range"):
        low, high = number_in(field.min), number_in(field.max)
        if field.kind == "range":
            low, high = low or Decimal(0), Decimal(100) if high is None else high
        step = None if field.step.lower() == "any" else abs(number_in(field.step) or Decimal(1))
        base = low if low is not None else number_in(field.value) or Decimal(0)
        return Rules(low=low, high=high, step=step, base=base)
    return Rules(
        min_length=min(field.min_length or 0, MAX_VALUE_CHARS),
        max_length=min(field.max_length or MAX_VALUE_CHARS, MAX_VALUE_CHARS),
        pattern=field.pattern,
        earliest=field.min,
        latest=field.max,
    )


def length_of(text: str) -> int:
    """As a browser counts: an emoji is two."""
    return len(text.encode("utf-16-le", "replace")) // 2


def number_in(text: str) -> Decimal | None:
    """None also for a number too large or too fine to calculate with."""
    try:
        number = Decimal(text.strip())
    except InvalidOperation:
        return None
    return number if number.is_finite() and -9 <= number.adjusted() <= 15 else None
