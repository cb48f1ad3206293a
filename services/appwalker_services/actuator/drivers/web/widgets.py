"""Sets a widget as a person would: opens it, picks with the mouse or the keys, and closes it."""

from datetime import date, timedelta
from typing import Any

from appwalker.forms.choices import first_usable, option_called
from appwalker.forms.pickers import RANGE_DAYS, days_in, nearest_day, segment_keys, time_spellings
from appwalker.forms.rules import number_in
from appwalker.records.base import Record
from appwalker.records.step import Step
from appwalker.records.surface import FormField, Option
from appwalker_services.actuator.driver import Impossible, Patience, Target
from appwalker_services.actuator.drivers.web.frames import Frames
from appwalker_services.actuator.drivers.web.mouse_and_keyboard import Keyboard, Mouse
from appwalker_services.actuator.drivers.web.settling import settle

MAX_TURNS = 48
"""Of a calendar's pages, toward one day."""
MAX_KEY_PRESSES = 100
_MAX_SCROLLS = 20
_NAMED_OPTIONS = 12
_SOUGHT_AROUND = (timedelta(days=92), timedelta(days=-184))
"""Where to look for a free day, when the way to the wanted one showed none."""
_MAX_MONTHS_TO_TURN = 12
"""A field that can be typed in is typed in for a day that is further off."""


class _Calendar(Record):
    shown: list[date]
    free: list[date]
    chosen: list[date]
    is_range: bool


class WidgetInput:
    """For one step. What it picks in place of the step's value is recorded in the step."""

    def __init__(self, frames: Frames, step: Step, target: Target) -> None:
        self._frames = frames
        self._step = step
        self._target = target
        self._field = target.control.field or FormField(kind="combobox")
        self._keyboard = Keyboard(frames)
        state = self._read("beginWidget")
        self._was_open: bool = state["is_open"]
        self._is_typed: bool = state["is_typed"]
        step.widget = target.control.widget

    def choose(self, label: str | None) -> None:
        """With no label, the first usable option."""
        self._open()
        chosen = self._option(label)
        if chosen is None and self._part("searchBox"):
            self._type(label or "a")
            chosen = self._option(label)
        for _ in range(_MAX_SCROLLS):
            if chosen is not None or not self._part("scrollList"):
                break
            self._settle()
            chosen = self._option(label)
        if chosen is not None and self._part("option", chosen):
            self._step.value = self._step.value if chosen == label else chosen
            self._click()
        problem = "it has no option " + (f'"{self._step.value}"' if label else "that may be chosen")
        labels = [one["label"] for one in self._part("options")] if chosen is None else []
        problem += f""", but "{'", "'.join(labels[:_NAMED_OPTIONS])}\"""" * self._step.is_given
        problem = problem if labels else "its list did not open"
        self._close()
        # A box that only suggests keeps what was typed.
        if chosen is None and not self._is_typed:
            raise Impossible(problem)

    def fill(self, value: str) -> None:
        match self._target.control.widget:
            case "calendar":
                self._fill_calendar(value)
            case "clock":
                self._fill_clock(value)
            case "segments":
                self._fill_segments(value)
            case "slider" if value:
                self._slide(self._number(value))
            case "rating" if value:
                if not self._part("star", round(self._number(value))):
                    raise Impossible(f"it has no star {value}")
                self._click()

    def _option(self, label: str | None) -> str | None:
        options = [Option.model_validate(one) for one in self._part("options")]
        if label is None:
            return first_usable(options)
        free = [one.label for one in options if not one.disabled]
        if self._step.is_given:
            return next(filter(None, (option_called(one, free) for one in (label, *label.split("|")))), None)
        return label if label in free else None

    def _fill_calendar(self, value: str) -> None:
        days = days_in(value)
        is_far = bool(days) and abs(days[0] - date.today()).days > 31 * _MAX_MONTHS_TO_TURN
        if self._is_typed and not self._field.multiple and (is_far or not days):
            self._type(value)
        elif days:
            self._open()
            if self._part("calendar"):
                self._pick_days(days)
            elif self._is_typed:
                self._type(value)
            else:
                self._close()
                raise Impossible("its calendar did not open")
        elif value:
            raise Impossible(f'"{value}" is no date such as 2031-01-29')
        self._close()

    def _pick_days(self, days: list[date]) -> None:
        picked = [self._pick_day(days[0], after=date.min)]
        calendar = self._calendar()
        if picked[0] and calendar and (calendar.is_range or self._field.multiple):
            end = days[1] if days[1:] else picked[0] + timedelta(days=RANGE_DAYS)
            picked.append(self._pick_day(end, after=picked[0]))
        if not picked[0]:
            self._close()
            raise Impossible(f"its calendar has no free day{f' {days[0]}' * self._step.is_given}")
        if picked != days or "{{" not in (self._step.value or ""):
            self._step.value = "/".join(day.isoformat() for day in picked if day)
        self._confirm()

    def _pick_day(self, wanted: date, after: date) -> date | None:
        free: set[date] = set()
        for offset in (timedelta(), *(() if self._step.is_given else _SOUGHT_AROUND)):
            free |= {day for day in self._turn_to(wanted + offset) if day > after}
            if free:
                break
        day = nearest_day(wanted, free)
        if day is None or (self._step.is_given and day != wanted) or day not in self._turn_to(day):
            return None
        calendar = self._calendar()
        # A second click would take the choice back.
        if not (calendar and calendar.chosen == [day] and not calendar.is_range):
            self._part("toward", day.isoformat())
            self._click()
        return day

    def _turn_to(self, day: date) -> set[date]:
        """As far as the calendar goes. Gives the free days that showed on the way."""
        free: set[date] = set()
        shown: list[date] = []
        for _ in range(MAX_TURNS):
            if not (calendar := self._calendar()) or calendar.shown == shown:
                break
            free, shown = free | set(calendar.free), calendar.shown
            if day in shown:
                break
            if self._part("setYear", day.isoformat()):
                self._settle()
            elif self._part("toward", day.isoformat()):
                self._click()
        return free

    def _calendar(self) -> _Calendar | None:
        found = self._part("calendar")
        return _Calendar.model_validate(found) if found else None

    def _fill_clock(self, value: str) -> None:
        self._open()
        if self._is_typed:
            for text in time_spellings(value):
                self._type(text)
                if not self._part("isRefused"):
                    self._step.value = text
                    break
        elif value:
            if not self._part("searchBox"):
                self._close()
                raise Impossible("its clock has no box to type in")
            for number in value.split(":")[:2]:
                self._keyboard.select_all()
                self._keyboard.type(number, one_by_one=True)
                self._keyboard.press("Tab")
        self._confirm()
        self._close()

    def _fill_segments(self, value: str) -> None:
        units = self._part("units")
        keys = segment_keys(value, units) if value else [""] * len(units)
        if keys is None:
            raise Impossible(f'"{value}" is no date or time such as 2031-01-29 or 14:30')
        for index, text in enumerate(keys):
            self._part("segment", index)
            self._read("focus", False)
            self._settle()
            self._keyboard.type(text, one_by_one=True)

    def _slide(self, wanted: float) -> None:
        """It stops on the value, or on the first one past it."""
        self._read("focus", False)
        now = self._part("number") or 0
        way = 1 if wanted > now else -1
        ends = {number_in(self._field.min): "Home", number_in(self._field.max): "End"}
        key = ends.get(number_in(str(wanted))) or ("ArrowUp" if way > 0 else "ArrowDown")
        for _ in range(MAX_KEY_PRESSES):
            if (wanted - now) * way <= 0:
                break
            self._keyboard.press(key)
            before, now = now, self._part("number") or 0
            if now == before:
                self._settle()
                self._follow_redrawing()
                now = self._part("number") or 0
            if now == before:
                break
        if self._step.is_given and (wanted - now) * way > 0:
            raise Impossible(f"the arrow keys move it no further than {now:g}, on its own scale{self._scale}")
        self._step.value = f"{now:g}"

    @property
    def _scale(self) -> str:
        """The label beside a slider may show other numbers."""
        return f" of {self._field.min} to {self._field.max}" if self._field.min and self._field.max else ""

    def _follow_redrawing(self) -> None:
        """A page may answer a key with a new element in the old one's place."""
        if self._read("focus", False):
            return
        if not self._frames.locate(self._step, self._target.handle[-1]):
            raise Impossible("it went away while it was set")
        self._read("beginWidget")
        self._read("focus", False)

    def _number(self, value: str) -> float:
        if (number := number_in(value)) is None:
            raise Impossible(f'"{value}" is no number')
        return float(number)

    def _open(self) -> None:
        if not self._was_open:
            self._click()

    def _confirm(self) -> None:
        if self._part("confirmer"):
            self._click()

    def _close(self) -> None:
        """Escape comes last, since it may close the dialog around the widget too."""
        popup = self._part("popup")
        if self._target.control.tag == "input" and not self._was_open:
            self._part("leave")
            self._settle()
            if self._part("popup")["is_open"] and not popup["in_dialog"]:
                self._read("focus", False)
                self._escape()
        elif popup["is_open"] and not self._was_open:
            if point := self._point():
                self._click_at(point)
            if self._part("popup")["is_open"]:
                self._escape()

    def _escape(self) -> None:
        self._keyboard.press("Escape")
        self._settle()

    def _type(self, text: str) -> None:
        self._read("focus", True)
        self._keyboard.type(text)
        self._settle()

    def _click(self) -> None:
        """On the part that was asked for last."""
        if point := self._point():
            self._click_at(point)
        elif self._read("focus", False):
            self._keyboard.press("Space")
            self._settle()
        else:
            raise Impossible("the pointer cannot reach it")

    def _point(self) -> tuple[float, float] | None:
        selectors = self._target.control.frames
        point = self._read("aim", bool(selectors), True, None)["point"]
        left, top = self._frames.offset(selectors, self._target.handle)
        return (point["x"] + left, point["y"] + top) if point else None

    def _click_at(self, point: tuple[float, float]) -> None:
        mouse = Mouse(self._frames)
        mouse.move(point)
        mouse.click(point)
        self._settle()

    def _settle(self) -> None:
        settle(self._frames, Patience())
        if self._part("endTransitions"):
            settle(self._frames, Patience())

    def _part(self, name: str, *arguments: object) -> Any:
        return self._read("widget", name, *arguments)

    def _read(self, name: str, *arguments: object) -> Any:
        return self._frames.read(name, *arguments, frame=self._target.handle[-1])
