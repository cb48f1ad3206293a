"""What real people type that programs forget. Nothing here is an attack."""

import calendar
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta
from decimal import Decimal
from itertools import islice

from appwalker.forms import moments, numbers
from appwalker.forms.meanings import EDITORS, MOMENTS, NUMBERS, PROGRAMS
from appwalker.forms.rules import MAX_VALUE_CHARS, TOKEN, number_in
from appwalker.forms.slots import Slot
from appwalker.forms.valid import candidates

LONG_LINE_CHARS = 300
"""Past the 255 of a common column."""
LONG_TEXT_CHARS = 2500


@dataclass(frozen=True, slots=True)
class Oddity:
    kind: str
    value: str
    doubtful: bool = False
    """A sound app may well reject it."""


# A kind that ends in `?` is doubtful. `{v}` is the valid value, and `{u}` the unique token if that has one.
_NAMES = {
    "apostrophe": "Anne-Marie O'Brien{u}",
    "accents": "Zoë Núñez-Łoś{u}",
    "script": "李明 Иванова{u}",
    "padded": "  {v}  ",
    "emoji?": "Sam 🌻{u}",
    "symbols?": "Tom & Ana Jr.{u}",
    "short?": "O",
}
_FREE_TEXT = {
    "apostrophe": "It's Ann-Marie's \"best\" one, isn't it{u}",
    "emoji": "Thanks 🎉👍🏽{u}",
    "script": "Größe 東京 Привет مرحبا{u}",
    "symbols": "R&D: 50% off + 1/2 (#3)?{u}",
    "padded": "  {v}  ",
    "zero?": "0",
}
_HANDLES = {
    "capitals?": "Ann{t}",
    "symbols?": "ann-marie.o_{t}",
    "script?": "zoë{t}",
    "apostrophe?": "o'brien {t}",
}
_BY_MEANING: dict[str, dict[str, str]] = {
    **dict.fromkeys(("person", "name", "city", "region", "country"), _NAMES),
    "first_name": _NAMES | {"apostrophe": "D'Arcy-Jo", "accents": "Zoë", "script": "美玲"},
    "last_name": _NAMES | {"apostrophe": "O'Brien-Smith", "accents": "Núñez-Łoś", "script": "Иванова"},
    **dict.fromkeys(("text", "title", "prose", "company"), _FREE_TEXT),
    **dict.fromkeys(("username", "slug", "code", "voucher"), _HANDLES),
    "street": {
        "apostrophe": "12-14 St John's Road",
        "accents": "Große Straße 5½",
        "script": "東京都 1-2-3",
        "symbols": "Flat #3/B, Mill & Main",
    },
    "email": {
        "plus": "ann+{t}@example.com",
        "capitals": "Ann.{t}@Example.COM",
        "subdomain": "ann-marie_{t}@mail.example.org",
        "apostrophe?": "o'brien.{t}@example.com",
    },
    "url": {
        "symbols": "https://example.com/a%20b?x=1&y={t}#top",
        "script": "https://example.com/café/{t}",
        "bare": "http://www.example.org",
        "short?": "example.com",
    },
    "phone": {"symbols?": "+1 (202) 555-0143", "zero?": "07700 900143", "extension?": "202-555-0143 x12"},
    "postcode": {"zero": "01067", "letters?": "sw1a 1aa", "symbols?": "02134-1234"},
    "password": {
        "symbols": "Tq7!&%+'vexo Lum#4",
        "script?": "Tq7!größe-Пароль4",
        "emoji?": "Tq7!vexo🌻Lum#4Rw",
    },
    "search": {
        "brackets": "(",
        "quote": '"{v}',
        "no match": "xylqzv nothing",
        "apostrophe": "O'Brien",
        "symbols": "C++ 50% & more",
        "script": "東京 café 🌻",
        "padded": "  {v}  ",
    },
    "sql": {"zero": "select 0", "decimal": "select -1.5", "script": "select '東京'", "null": "select null"},
    "shell": {"zero": "echo 0", "decimal": "echo 1.5", "script": "echo 東京", "padded": "  echo hello  "},
    "json": {"list": "[]", "zero": '{"a": 0}', "script": '{"a": "東京"}', "null": '{"a": null}'},
    "program": {"zero": "0", "decimal": "1.5", "negative": "-1", "padded": "  1  "},
}
_MAY_BE_LONG = frozenset(
    {"text", "title", "prose", "company", "name", "person", "last_name", "street", "search"}
)


def oddities_of(slot: Slot, valid: str, start: str | None) -> list[Oddity]:
    """Only those that the browser lets through. `start` is the value of the field that begins the range."""
    if slot.meaning in MOMENTS:
        found = _of_moment(slot, valid, start)
    elif slot.meaning in NUMBERS:
        found = _of_number(slot, valid)
    else:
        found = _of_text(slot, valid)
    if slot.field.required and slot.field.kind in ("text", "search", "textarea") and not slot.is_prefilled:
        found.append(Oddity("blank", "   ", doubtful=True))
    found = [oddity for oddity in found if oddity.value != valid and _passes_browser(slot, oddity.value)]
    return list({oddity.value: oddity for oddity in reversed(found)}.values())[::-1]


def other_values(slot: Slot, count: int) -> list[Oddity]:
    """More valid values, for a field whose limits let few oddities through."""
    return [Oddity("other", value, doubtful=True) for value in islice(candidates(slot), 1, count + 1)]


def _passes_browser(slot: Slot, value: str) -> bool:
    if slot.field.kind in ("number", "range"):
        number = number_in(value)
        return number is not None and value == value.strip() and slot.native.allows_number(number)
    if slot.field.kind in ("email", "url") and value != value.strip():
        return False
    return slot.native.allows_text(value) and (slot.field.kind != "url" or "://" in value)


def _listed(table: dict[str, str]) -> list[Oddity]:
    return [Oddity(kind.rstrip("?"), value, kind.endswith("?")) for kind, value in table.items()]


def _of_text(slot: Slot, valid: str) -> list[Oddity]:
    unique = f" {TOKEN}" if TOKEN in valid else ""
    found = []
    for oddity in _listed(_BY_MEANING.get(slot.meaning, {}) | _general(slot, valid)):
        value = oddity.value.replace("{t}", TOKEN).replace("{u}", unique).replace("{v}", valid)
        if slot.meaning in _MAY_BE_LONG:
            value = slot.native.bend(value)
        found.append(Oddity(oddity.kind, value, oddity.doubtful or not slot.rules.allows_text(value)))
    return found


def _general(slot: Slot, valid: str) -> dict[str, str]:
    if slot.meaning in PROGRAMS:
        return {}
    table = {} if "padded" in _BY_MEANING.get(slot.meaning, {}) else {"padded?": " {v} "}
    if valid.isdigit() and slot.meaning != "phone":
        table["zero?"] = "0" * len(valid)
    if slot.meaning in _MAY_BE_LONG:
        usual = LONG_TEXT_CHARS if slot.field.kind in EDITORS else LONG_LINE_CHARS
        limit = slot.native.max_length
        length = limit if limit < MAX_VALUE_CHARS else usual
        table["long?"] = replace(slot.native, min_length=length).bend(f"{valid} and")
    if slot.field.kind in EDITORS and slot.meaning == "prose":
        table["padded"] = "  First line\n\nSecond line{u}  \n"
    return table


def _of_number(slot: Slot, valid: str) -> list[Oddity]:
    rules, usual = slot.native, number_in(valid) or Decimal(2)
    step = rules.step if rules.step and rules.step % 1 else None
    fraction = numbers.nearest(usual + (step or Decimal("0.5")), rules) if step else usual + Decimal("0.5")
    if rules.high is not None and fraction >= rules.high:
        fraction = usual - (step or Decimal("0.5"))
    expects_fractions = step is not None or slot.meaning == "measure" or slot.field.step == "any"
    table = {
        "decimal" if expects_fractions else "decimal?": numbers.written(fraction),
        "zero?": "0",
        "negative?": numbers.written(numbers.nearest(-abs(usual), rules)),
        "large?": numbers.written(
            numbers.nearest(Decimal(99999 if rules.high is None else rules.high), rules)
        ),
        "one?": numbers.written(numbers.nearest(Decimal(1), rules)),
        "cents?": numbers.written(usual + Decimal("0.99")),
        "comma?": "1,250.50" if slot.meaning == "measure" else "1,000",
        "padded?": f" {valid} ",
    }
    return _listed(table)


def _of_moment(slot: Slot, valid: str, start: str | None) -> list[Oddity]:
    usual, now = moments.moment_in(slot, valid), datetime.combine(slot.today, time())
    if begin := moments.moment_in(slot, start or ""):
        back = timedelta(hours=1) if slot.meaning == "time" else timedelta(days=35)
        table = {"same?": begin, "reversed?": begin - back}
    elif slot.meaning == "time":
        clock = {"zero?": (0, 0), "noon": (12, 0), "late?": (23, 59), "early?": (9, 5)}
        table = {kind: datetime(1900, 1, 1, *parts) for kind, parts in clock.items()}
    else:
        usual = usual or now
        way = 1 if usual > now else -1
        table = {
            "month end": usual.replace(day=calendar.monthrange(usual.year, usual.month)[1]),
            "leap day?": _leap_day(usual, way),
            "other leap day?": _leap_day(now, -1 if slot.meaning == "birth" else -way),
            "today?": now,
            "year end?": datetime(usual.year - (way < 0), 12, 31),
            "long ago?": datetime(1965, 1, 1),
        }
    for kind, limit in (("first?", slot.native.earliest), ("last?", slot.native.latest)):
        if moment := moments.moment_in(slot, limit):
            table[kind] = moment
    native = replace(
        slot, rules=replace(slot.rules, earliest=slot.native.earliest, latest=slot.native.latest)
    )
    allowed = {kind: at for kind, at in table.items() if moments.is_within_limits(native, at)}
    return _listed({kind: moments.written(slot, at) for kind, at in allowed.items()})


def _leap_day(moment: datetime, way: int) -> datetime:
    """The next one after the moment, or with a `way` of -1 the last one before it."""
    years = range(moment.year, moment.year + 9 * way, way)
    days = (datetime(year, 2, 29) for year in years if calendar.isleap(year))
    return next(day for day in days if (day > moment) == (way > 0))
