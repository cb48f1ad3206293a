"""The answers worth trying for a field, the most natural first, and the small changes that may mend one."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import chain, islice
from typing import Any

from appwalker.forms.choices import options_of, tickable
from appwalker.forms.meanings import LISTS, MOMENT_KINDS, MOMENTS, NUMBERS, PROGRAMS, TOGGLES
from appwalker.forms.moments import moment_in, written
from appwalker.forms.patterns import matches_of
from appwalker.forms.rules import MAX_VALUE_CHARS, TOKEN, length_of, number_in
from appwalker.forms.slots import TICK, UNTICK, Slot
from appwalker.forms.valid import candidates
from appwalker.walkthrough.source.evaluation import NOW, Undecided, value_of
from appwalker.walkthrough.source.formats import FORMATS
from appwalker.walkthrough.source.js_regex import compiled, translated
from appwalker.walkthrough.source.live_fields import LiveField, label_of
from appwalker.walkthrough.source.operations import as_date, as_number, as_text, moment_of
from appwalker.walkthrough.source.records import JoinedField, Term
from appwalker.walkthrough.source.terms import fields_in, parts_of

MAX_HINTS = 24
_NEAR = (2, -2, 3, 4, 5, 6, 7, 8, -7)
_FAR = (15, 32, -32, 100, 400, -400, -4000, -9000, -30000, -50000)
"""Days or hours from a limit. Two clear it in every time zone."""
_MEMBERS = ("7", "K", "m", "!", "@", "#", "_", "-", ".", " ", "73", "KW", "!#", "7391", "KWR", "!#$", "K7m!")
_CLASSES = (r"\d", "[A-Z]", "[a-z]", "[A-Za-z]", r"[^A-Za-z\d]", r"\s", r"\D", "[^A-Za-z]", r"[^\w]")
_LOOKAHEAD = re.compile(r"\(\?=((?:\\.|\[(?:\\.|[^\]\\])*\]|\([^()]*\)|[^()\\\[])*)\)")


class Candidates:
    """`terms` are the conditions on the field, whose constants hint at what is wanted."""

    def __init__(
        self, joined: JoinedField, slots: list[Slot], terms: list[Term], values: Mapping[str, Any]
    ) -> None:
        self._live, self._slots, self._values = LiveField(joined), slots, values
        self._slot = slots[0]
        self._parts = list(parts_of(*terms))
        self._formats = [str(part.terms[0].value) for part in self._parts if part.op == "format"]

    @property
    def is_free_text(self) -> bool:
        """A box whose text is run gets only the harmless texts that it always gets."""
        is_fixed = self._slot.field.kind in {*MOMENT_KINDS, "range", "color"}
        return self._slot.is_typed and not is_fixed and self._slot.meaning not in {*PROGRAMS, "trap"}

    def can_enter(self, answer: str | None) -> bool:
        dom = self._slot.field
        if not answer or not self._slot.is_typed:
            return True
        if dom.kind == "range":
            return (number := number_in(answer)) is not None and self._slot.native.allows_number(number)
        if dom.kind == "number":
            return re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]+)?", answer) is not None
        if dom.kind in MOMENT_KINDS:
            moment = moment_in(self._slot, answer)
            return moment is not None and written(self._slot, moment) == answer
        is_kept = answer.isprintable() and (dom.kind not in ("email", "url") or answer == answer.strip())
        return is_kept and length_of(answer) <= (dom.max_length or MAX_VALUE_CHARS + 1)

    def whole(self) -> Iterator[str | None]:
        """None leaves the field as it is."""
        slot = self._slot
        if slot.meaning == "trap":
            return
        if slot.field.kind in {*TOGGLES, *LISTS}:
            yield from self._choices()
            return
        for meaning in {"email", "url"}.intersection(self._formats):
            slot = replace(slot, meaning=meaning) if slot.meaning not in PROGRAMS else slot
        yield from islice(candidates(slot), 12)
        if slot.field.kind == "file":
            yield None
        elif slot.meaning not in PROGRAMS:
            yield from chain(self._moments(), self._numbers())
            if self.is_free_text:
                yield from (FORMATS[name].example for name in self._formats)
                yield from (*self._other_values, *self._pieces)

    def spoilt(self, may_be_empty: bool) -> list[str | None]:
        can_be_empty = self._slot.is_typed and self._slot.field.kind not in ("range", "color")
        empty = [""] if may_be_empty and can_be_empty else []
        return [*empty, *(FORMATS[name].spoilt for name in self._formats if self.is_free_text)]

    def near(self, text: str) -> Iterator[str]:
        if "@" in text[1:]:
            user, _, domain = text.rpartition("@")
            for piece in self._pieces:
                if re.fullmatch(r"@?[\w.-]*\.\w+", piece):
                    yield f"{user}@{'example' * piece.startswith('.')}{piece.lstrip('@')}"
            yield from (f"{changed}@{domain}" for changed in self._changed(user, len(domain) + 1) if changed)
        yield from self._changed(text, 0)

    def _changed(self, text: str, beside: int) -> Iterator[str]:
        padding = "4827159360" if text.isdigit() else "WALKER" if text.isupper() else "walker"
        padding = " and a few more words" if " " in text else padding
        for size in self._sizes:
            if size > beside:
                yield re.sub(" $", "s", (text + padding * (size // 6 + 1))[: size - beside])
        yield from (text.lower(), text.upper(), text.capitalize(), text[:-1], text[1:], text * 2)
        for members in _CLASSES:
            yield re.sub(members, "", text)
            yield re.sub(members, "7" if "a-z" in members else "m", text)
        for piece in (*self._pieces[: MAX_HINTS * 2], *_MEMBERS):
            size, half = len(piece), len(text) // 2
            yield from (text + piece, piece + text, text[:-size] + piece, piece + text[size:])
            yield from (text[:half] + piece + text[half:], text.replace(piece, ""))
        if text[-1:].isdigit():
            yield from (text[:-1] + digit for digit in "0123456789")

    def _choices(self) -> Iterator[str | None]:
        dom = self._slot.field
        if self._live.is_box:
            yield from (UNTICK, *([TICK] if tickable(self._slots) else []))
        elif dom.kind in TOGGLES:
            labels = [label_of(slot.control) for slot in tickable(self._slots)]
            yield from labels
            if dom.kind == "checkbox":
                yield from ("\n".join(labels[:count]) for count in range(len(labels) + 1))
        else:
            yield from options_of(self._slot)
            yield from (
                o.label for o in dom.options[:1] if dom.kind == "select" and not (o.value or o.disabled)
            )
        yield None

    @cached_property
    def _other_values(self) -> list[str]:
        others = (name for name in fields_in(*self._parts) if name != self._live.joined.name)
        return [value for name in others if isinstance(value := self._values.get(name), str) and value]

    @cached_property
    def _limits(self) -> list[Any]:
        """What the field's value is compared with."""
        limits = []
        for part in self._parts:
            for side in part.terms if part.op in ("<", "<=", ">", ">=", "===", "==", "multiple", "%") else ():
                if self._live.joined.name not in fields_in(side):
                    with suppress(Undecided):
                        limits.append(value_of(side, self._values))
        return limits[:MAX_HINTS]

    @cached_property
    def _sizes(self) -> list[int]:
        counts = [n for source, _ in self._regexes for n in re.findall(r"(?<=[{,])\d{1,4}(?=[,}])", source)]
        limits = (int(n) for n in map(as_number, (*self._plain_limits, *counts)) if 0 <= n <= MAX_VALUE_CHARS)
        return list(dict.fromkeys(size + by for size in limits for by in (0, -1, 1)))[: MAX_HINTS * 2]

    @property
    def _plain_limits(self) -> list[str | float]:
        return [limit for limit in self._limits if isinstance(limit, str | float)]

    @cached_property
    def _regexes(self) -> list[tuple[str, str]]:
        found = ((str(p.terms[0].value), str(p.terms[1].value)) for p in self._parts if p.op == "regex")
        return [pair for pair in dict.fromkeys(found) if compiled(*pair)][:MAX_HINTS]

    @cached_property
    def _pieces(self) -> list[str]:
        sources = {text for pair in self._regexes for text in pair}
        texts = [p.value for p in self._parts if p.op == "value" and isinstance(p.value, str)]
        pieces = [text for text in texts if text not in sources and text not in self._formats]
        made: list[list[str]] = []
        for source, flags in self._regexes:
            pattern = translated(source, flags)
            for part in (pattern, *(ahead.replace(".*", "") for ahead in _LOOKAHEAD.findall(pattern)[:8])):
                made.append(list(dict.fromkeys(matches_of(part, self._slot.seed))))
        pieces += [text for some in made for text in some[:2]] + [text for some in made for text in some[2:]]
        return [piece for piece in dict.fromkeys(pieces) if piece and piece != TOKEN]

    def _numbers(self) -> Iterator[str]:
        is_numeric = any(part.op in ("Number", "parseInt", "parseFloat", "isFinite") for part in self._parts)
        is_compared = any(p.op in ("<", "<=", ">", ">=") and p.terms[0].op == "field" for p in self._parts)
        if not (is_numeric or is_compared or self._slot.meaning in NUMBERS):
            return
        limits = [number for number in map(as_number, self._plain_limits) if math.isfinite(number)]
        step = float(self._slot.native.step or Decimal(1))
        numbers = [limit + by for by in (0, step, -step, 1, -1, 0.5, -0.5, 0.01, -0.01) for limit in limits]
        for a in limits:
            for b in filter(None, limits):
                numbers += [(a + b) / 2, *((a // b + by) * b for by in (0, 1, -1, 2, 1.5))]
        numbers += [*range(1, 101), 0, -1, 2.5, 1000, 100_000]
        yield from (as_text(round(float(number), 6)) for number in numbers)

    def _moments(self) -> Iterator[str]:
        slot = self._slot
        if slot.meaning not in MOMENTS and not any(part.op == "Date" for part in self._parts):
            return
        anchors = [moment_in(slot, limit) for limit in self._limits if isinstance(limit, str)]
        for limit in (*self._plain_limits, *self._other_values, self._values[NOW]):
            with suppress(ValueError, OverflowError):
                anchors += [moment_of(as_date(limit))] if abs(as_date(limit)) > 1e9 else []
        unit = timedelta(hours=1) if slot.meaning == "time" else timedelta(days=1)
        for distance in (*_NEAR, *_FAR, 1, -1, 0):
            for anchor in filter(None, anchors):
                if 1200 < anchor.year < 9000:
                    yield written(slot, datetime.combine(anchor.date(), anchor.time()) + unit * distance)
