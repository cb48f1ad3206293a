"""Dates and times, in the form that a field takes them."""

from contextlib import suppress
from datetime import datetime, time, timedelta

from appwalker.forms.meanings import field_says
from appwalker.forms.slots import Slot

DAYS_AHEAD = 28
"""Far enough for a saved scenario to last a while, and near enough for most booking windows."""
ADULT_YEARS = 35
_WEDNESDAY = 2

_NATIVE_FORMATS = {
    "date": "%Y-%m-%d",
    "datetime-local": "%Y-%m-%dT%H:%M",
    "month": "%Y-%m",
    "week": "%G-W%V",
    "time": "%H:%M",
}
_TYPED_FORMATS = ("%Y-%m-%d", "%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y")
_SPANS = {"month": timedelta(days=31), "week": timedelta(days=7)}


def moments_for(slot: Slot, start: str | None = None) -> list[str]:
    """The best first. `start` is the value of the field that begins the range."""
    now = datetime.combine(slot.today, time(10))
    if slot.meaning == "time":
        begin = moment_in(slot, start or "")
        later = [min(begin + timedelta(hours=1), begin.replace(hour=23, minute=59))] if begin else []
        moments = [*later, *(datetime(1900, 1, 1, hour) for hour in (10, 14, 12))]
    elif slot.meaning == "birth":
        moments = [datetime(now.year - years, 6, 15) for years in (ADULT_YEARS, 20, 10)]
    else:
        usual = _midweek(now + timedelta(days=DAYS_AHEAD))
        ahead = [usual, now + timedelta(days=2), now + timedelta(days=400)]
        behind = [_midweek(now - timedelta(days=14)), now - timedelta(days=1)]
        tense = slot.rules.tense or ("past" if field_says("past_date", slot.control) else "")
        moments = {"past": behind, "future": ahead}.get(tense, [ahead[0], behind[0], *ahead[1:]])
        if slot.rules.days_ahead is not None:
            moments.insert(0, now + timedelta(days=slot.rules.days_ahead))
        if begin := moment_in(slot, start or ""):
            moments.insert(0, begin + _SPANS.get(slot.field.kind, timedelta(days=2)))
        if (weekday := slot.rules.weekday) is not None:
            moments = [one + timedelta(days=(weekday - one.weekday()) % 7) for one in moments]
    texts = [written(slot, _within_limits(slot, moment)) for moment in moments]
    if slot.field.kind not in _NATIVE_FORMATS and slot.meaning != "time" and not slot.rules.date_format:
        texts[1:1] = [moments[0].strftime(form) for form in _TYPED_FORMATS]
    texts = list(dict.fromkeys(texts))
    return [text for text in texts if slot.native.allows_text(text)] or texts


def written(slot: Slot, moment: datetime) -> str:
    return moment.strftime(_format_of(slot))


def moment_in(slot: Slot, text: str) -> datetime | None:
    for form in (_format_of(slot), *_NATIVE_FORMATS.values(), *_TYPED_FORMATS):
        with suppress(ValueError):
            if form == _NATIVE_FORMATS["week"]:
                return _usable(datetime.strptime(f"{text} 1", f"{form} %u"))
            return _usable(datetime.strptime(text[:5] if form == "%H:%M" else text[:16], form))
    return None


def is_within_limits(slot: Slot, moment: datetime) -> bool:
    earliest, latest = moment_in(slot, slot.rules.earliest), moment_in(slot, slot.rules.latest)
    return (not earliest or moment >= earliest) and (not latest or moment <= latest)


def keeps_rules(slot: Slot, text: str) -> bool:
    moment = moment_in(slot, text)
    if moment is None or not is_within_limits(slot, moment):
        return False
    if slot.rules.days_ahead not in (None, (moment.date() - slot.today).days):
        return False
    if slot.rules.weekday not in (None, moment.weekday()):
        return False
    in_tense = {"past": moment.date() < slot.today, "future": moment.date() > slot.today, "": True}
    return in_tense[slot.rules.tense] and (not slot.rules.date_format or written(slot, moment) == text)


def _format_of(slot: Slot) -> str:
    typed = "%H:%M" if slot.meaning == "time" else slot.rules.date_format or _TYPED_FORMATS[0]
    return _NATIVE_FORMATS.get(slot.field.kind, typed)


def _usable(moment: datetime) -> datetime | None:
    """Limits such as 0001-01-01 and 9999-12-31 mean none, and overflow when days are added."""
    return moment if 1000 < moment.year < 9000 else None


def _midweek(moment: datetime) -> datetime:
    return moment + timedelta(days=(_WEDNESDAY - moment.weekday()) % 7)


def _within_limits(slot: Slot, moment: datetime) -> datetime:
    """Leaves room on both sides where it can: for the end of a range, and for a limit that is exclusive."""
    earliest, latest = moment_in(slot, slot.rules.earliest), moment_in(slot, slot.rules.latest)
    margin = timedelta(hours=1) if slot.meaning == "time" else timedelta(days=3)
    if earliest and moment < earliest:
        moment = earliest if slot.native.earliest else earliest + margin
    if latest and moment > latest:
        moment = latest if slot.follows is not None else latest - margin
    return max(moment, earliest) if earliest else moment
