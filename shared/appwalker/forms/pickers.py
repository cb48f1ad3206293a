"""What to click or type in a date or time picker, to give it an ISO value."""

from collections.abc import Collection
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import cache
from importlib.resources import files

RANGE_DAYS = 2

_DAY = timedelta(days=1)
_UNIT_FORMATS = {
    "year": "%Y",
    "month": "%m",
    "day": "%d",
    "hour": "%H",
    "hour12": "%I",
    "minute": "%M",
    "second": "%S",
}


@cache
def calendar_reader() -> str:
    """The JavaScript function that finds a page's calendars."""
    source = (files(__package__) / "calendars.js").read_text(encoding="utf-8")
    return source.replace("export default ", "", 1).strip()


def days_in(value: str) -> list[date]:
    """The day, or the two of a range such as `2031-01-29/2031-01-31`. None of text in another format."""
    with suppress(ValueError):
        return [datetime.strptime(part[:10], "%Y-%m-%d").date() for part in value.split("/")[:2]]
    return []


def nearest_day(wanted: date, free: Collection[date]) -> date | None:
    """In place of a day that is taken, one whose next day is free too, so that a stay can begin on it."""
    if wanted in free:
        return wanted
    roomy = [day for day in free if day + _DAY in free]
    return min(roomy or free, key=lambda day: (abs(day - wanted), day < wanted), default=None)


def segment_keys(value: str, units: list[str]) -> list[str] | None:
    """What to type into each segment of a field. None where the value is no ISO date or time."""
    try:
        moment = datetime.fromisoformat(value if "-" in value else f"2000-01-01T{value}")
    except ValueError:
        return None
    half = "A" if moment.hour < 12 else "P"
    return [moment.strftime(_UNIT_FORMATS[unit]) if unit in _UNIT_FORMATS else half for unit in units]


def time_spellings(value: str) -> list[str]:
    """A time picker takes only its own format, and seldom shows which that is."""
    with suppress(ValueError):
        moment = datetime.strptime(value, "%H:%M")
        twelve = f"{moment.hour % 12 or 12}:{moment:%M} {'am' if moment.hour < 12 else 'pm'}"
        return [value, f"{value}:00", twelve]
    return [value]
