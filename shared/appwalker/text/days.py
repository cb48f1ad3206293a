"""Days that count from the day of a run, so that a step means the same when it is replayed next year."""

import re
from datetime import date, timedelta

DAY = re.compile(r"\{\{today(?:[+-]\d{1,4})?\}\}")
"""Stands, in a step's value, for an ISO date."""


def day_at(offset: int) -> str:
    return f"{{{{today{offset:+}}}}}" if offset else "{{today}}"


def offset_of(placeholder: str) -> int:
    return int(placeholder.strip("{}").removeprefix("today") or 0)


def with_days(text: str, today: date) -> str:
    return DAY.sub(lambda found: (today + timedelta(days=offset_of(found[0]))).isoformat(), text)


def days_in_words(text: str) -> str:
    def worded(found: re.Match[str]) -> str:
        offset = offset_of(found[0])
        span = f"{abs(offset)} day{'s' * (abs(offset) > 1)}"
        return "<today>" if not offset else f"<in {span}>" if offset > 0 else f"<{span} ago>"

    return DAY.sub(worded, text)
