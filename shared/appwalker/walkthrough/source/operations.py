"""JavaScript's operators and built-in functions, as far as conditions on a form's values use them."""

import math
import operator
import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any, NamedTuple

from appwalker.forms.rules import length_of
from appwalker.walkthrough.source.formats import FORMATS
from appwalker.walkthrough.source.js_regex import MATCH_TIMEOUT_S, compiled

if TYPE_CHECKING:
    import regex

MAX_TEXT_CHARS = 20_000
_NUMBER = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Regex(NamedTuple):
    source: str
    flags: str = ""

    @property
    def pattern(self) -> "regex.Pattern[str]":
        if (pattern := compiled(self.source, self.flags)) is None:
            raise ValueError(self.source)
        return pattern


def truthy(value: Any) -> bool:
    return isinstance(value, list) or (bool(value) and value == value)


def as_number(value: Any) -> float:
    """A date is its milliseconds since 1970, and `null` and `undefined` are both None."""
    if isinstance(value, str):
        return float(value) if re.fullmatch(_NUMBER, value.strip()) else math.nan if value.strip() else 0.0
    return math.nan if value is None else float(value)


def as_text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float | int):
        return f"{value:.15g}"
    return ",".join(map(as_text, value)) if isinstance(value, list) else "" if value is None else str(value)


def as_date(*parts: Any) -> float:
    if len(parts) > 1:
        year, month, day = (int(as_number(part)) for part in (*parts, 1)[:3])
        first = datetime(year + month // 12, month % 12 + 1, 1, tzinfo=UTC)
        return (first.timestamp() + (day - 1) * 86400) * 1e3
    if not isinstance(parts[0], str):
        return as_number(parts[0])
    text = re.sub(r"^(\d\d)/(\d\d)/(\d{4})$", r"\3-\1-\2", parts[0].strip())
    try:
        moment = datetime.fromisoformat(re.sub(r"^\d{4}-\d\d$", r"\g<0>-01", text))
    except ValueError:
        return math.nan
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1e3


def moment_of(milliseconds: float) -> datetime:
    return _EPOCH + timedelta(milliseconds=milliseconds)


def _same(a: Any, b: Any) -> bool:
    return isinstance(a, bool) == isinstance(b, bool) and bool(a == b)


def _alike(a: Any, b: Any) -> bool:
    return _same(a, b) if type(a) is type(b) or a is None or b is None else as_number(a) == as_number(b)


def _ordering(compare: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool]:
    def ordered(a: Any, b: Any) -> bool:
        both_texts = isinstance(a, str) and isinstance(b, str)
        return compare(a, b) if both_texts else compare(as_number(a), as_number(b))

    return ordered


def _arithmetic(calculate: Callable[..., float]) -> Callable[..., float]:
    def calculated(*values: Any) -> float:
        numbers = [as_number(value) for value in values]
        return math.nan if any(map(math.isnan, numbers)) else float(calculate(*numbers))

    return calculated


def _plus(a: Any, b: Any) -> Any:
    if isinstance(a, str) or isinstance(b, str):
        return _bounded(as_text(a) + as_text(b))
    return as_number(a) + as_number(b)


def _bounded(text: str) -> str:
    if len(text) > MAX_TEXT_CHARS:
        raise OverflowError
    return text


def _leading(pattern: str, value: Any) -> float:
    found = re.match(pattern, as_text(value).strip())
    return float(found[0]) if found else math.nan


def _match(text: str, wanted: Regex | str) -> list[Any] | None:
    wanted = Regex(wanted) if isinstance(wanted, str) else wanted
    if "g" in wanted.flags:
        return [found[0] for found in wanted.pattern.finditer(text, timeout=MATCH_TIMEOUT_S)] or None
    first = wanted.pattern.search(text, timeout=MATCH_TIMEOUT_S)
    return [first[0], *first.groups()] if first else None


def _replace(text: str, old: Regex | str, new: str, every: bool = False) -> str:
    if "$" in new or len(text) * len(new) > MAX_TEXT_CHARS:
        raise ValueError(new)
    if isinstance(old, str):
        return text.replace(old, new, -1 if every else 1)
    return old.pattern.sub(lambda _: new, text, count=int("g" not in old.flags), timeout=MATCH_TIMEOUT_S)


def _split(text: str, mark: Regex | str) -> list[Any]:
    if isinstance(mark, str):
        return text.split(mark) if mark else list(text)
    return mark.pattern.split(text, timeout=MATCH_TIMEOUT_S)


def _slice(whole: Any, start: float = 0, end: float | None = None) -> Any:
    return whole[int(start) : None if end is None else int(end)]


def _at(whole: Any, index: float) -> Any:
    return whole[int(index)] if -len(whole) <= index < len(whole) else None


def _is_multiple(value: Any, step: float) -> bool:
    count = as_number(value) / step
    return math.isfinite(count) and abs(count - round(count)) < 1e-7


def _has_format(name: str, text: Any) -> bool:
    if name == "date":
        return not math.isnan(as_date(text))
    return _match(as_text(text), FORMATS[name].pattern) is not None


def _with_part(date: float, part: int, value: float) -> float:
    moment = moment_of(date)
    parts: list[float] = [moment.year, moment.month - 1, moment.day]
    parts[part] = value
    return as_date(*parts)


def _type_of(value: Any) -> str:
    names = {str: "string", bool: "boolean", float: "number", int: "number", type(None): "undefined"}
    return names.get(type(value), "object")


OPERATORS: dict[str, Callable[..., Any]] = {
    "!": lambda value: not truthy(value),
    "===": _same,
    "==": _alike,
    "<": _ordering(operator.lt),
    "<=": _ordering(operator.le),
    ">": _ordering(operator.gt),
    ">=": _ordering(operator.ge),
    "+": _plus,
    "-": _arithmetic(operator.sub),
    "*": _arithmetic(operator.mul),
    "/": _arithmetic(operator.truediv),
    "%": _arithmetic(math.fmod),
    "typeof": _type_of,
    "length": lambda whole: float(length_of(whole) if isinstance(whole, str) else len(whole or ())),
    "list": lambda *items: list(items),
    "spread": list,
    "distinct": lambda items: list(dict.fromkeys(items)),
    "regex": Regex,
    "blank": lambda value: value in ("", None, []) or value is False,
    "format": _has_format,
    "multiple": _is_multiple,
}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "Number": as_number,
    "String": as_text,
    "Boolean": truthy,
    "Date": as_date,
    "parseInt": lambda value, _radix=10: _leading(r"[+-]?[0-9]+", value),
    "parseFloat": lambda value: _leading(_NUMBER, value),
    "isNaN": lambda value: math.isnan(as_number(value)),
    "isFinite": lambda value: math.isfinite(as_number(value)),
    "isInteger": lambda value: isinstance(value, float) and value.is_integer(),
    "isArray": lambda value: isinstance(value, list),
    "Math.abs": _arithmetic(abs),
    "Math.floor": _arithmetic(math.floor),
    "Math.ceil": _arithmetic(math.ceil),
    "Math.round": _arithmetic(lambda number: math.floor(number + 0.5)),
    "Math.min": _arithmetic(min),
    "Math.max": _arithmetic(max),
}
METHODS: dict[str, Callable[..., Any]] = {
    "test": lambda wanted, text: _match(as_text(text), wanted) is not None,
    "match": _match,
    "includes": lambda whole, part: part in whole,
    "indexOf": lambda whole, part: float(whole.index(part) if part in whole else -1),
    "startsWith": str.startswith,
    "endsWith": str.endswith,
    "trim": str.strip,
    "trimStart": str.lstrip,
    "trimEnd": str.rstrip,
    "toLowerCase": str.lower,
    "toUpperCase": str.upper,
    "toString": as_text,
    "replace": _replace,
    "replaceAll": lambda text, old, new: _replace(text, old, new, every=True),
    "split": _split,
    "join": lambda items, mark=",": _bounded(mark.join(map(as_text, items))),
    "slice": _slice,
    "substring": _slice,
    "reverse": lambda items: items[::-1],
    "at": _at,
    "pop": lambda items: _at(items, -1),
    "charAt": lambda text, index: _at(text, index) or "",
    "charCodeAt": lambda text, index=0: float(ord(text[int(index)])),
    "getTime": as_number,
    "getFullYear": lambda date: float(moment_of(date).year),
    "getMonth": lambda date: moment_of(date).month - 1.0,
    "getDate": lambda date: float(moment_of(date).day),
    "getDay": lambda date: float(moment_of(date).isoweekday() % 7),
    "setFullYear": lambda date, year: _with_part(date, 0, year),
    "setMonth": lambda date, month: _with_part(date, 1, month),
    "setDate": lambda date, day: _with_part(date, 2, day),
    "setHours": lambda date, hours, *_: date - date % 864e5 + hours * 36e5,
    "toISOString": lambda date: f"{moment_of(date):%Y-%m-%dT%H:%M:%S}.000Z",
}
OPERATIONS = OPERATORS | FUNCTIONS | METHODS
