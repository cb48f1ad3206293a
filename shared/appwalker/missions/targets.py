"""Finds the control that a card's step names in a person's words, and fits a step to its control."""

import re
from collections.abc import Iterator
from datetime import date
from difflib import get_close_matches
from itertools import islice

from appwalker.forms.choices import option_called
from appwalker.forms.filler import FILLING
from appwalker.forms.meanings import LISTS, TOGGLES
from appwalker.forms.pickers import days_in
from appwalker.records.step import ActionType, Step
from appwalker.records.surface import Control, Observation
from appwalker.text.days import day_at
from appwalker.web.descriptions import icon_of

_UNTICKED = ("false", "no", "off", "0", "")
_CHOICE_ROLES = ("checkbox", "radio", "switch", "combobox", "slider")
_NAME_CHARS = 48
_COUNT = re.compile(r"\s*\(?\d+\)?$")
_MOST_NEAR = 14
_TEXT_CHARS = 400
_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
_LASTING_DAYS = 800


def name_of(control: Control) -> str:
    """What the map calls it, and a step may."""
    return shortened(next(filter(None, _names(control)), ""), _NAME_CHARS)


def shortened(text: str, limit: int) -> str:
    """At the end of a word, so that what is left is still a name."""
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit + 1].rpartition(" ")[0] or line[:limit]


def resolved(step: Step, page: Observation) -> Step | None:
    """With the control's own label and selectors. None where no control answers to the label."""
    if step.selector or step.point or not step.target_label:
        return step
    if control := control_for(step, page):
        return fitted(control, step.action_type, step.value)
    # A group of radio buttons, or of plain ones, is set by its option.
    options = [
        c for c in page.controls if _plain(c.name) == _plain(step.value or "") != "" and not c.obscured
    ]
    if len(radios := [c for c in options if c.role == "radio"]) == 1:
        return radios[0].step("check")
    buttons = [c for c in options if not (c.field or c.href or c.region or c.submits)]
    return buttons[0].step("click") if len(buttons) == 1 and step.action_type in ("fill", "select") else None


def control_for(step: Step, page: Observation) -> Control | None:
    controls = [c for c in page.controls if step.role in (None, c.role) and step.frames in ([], c.frames)]
    if step.action_type in FILLING:
        controls = [c for c in controls if c.field or c.role in _CHOICE_ROLES]
    controls.sort(key=lambda control: (control.obscured, control.disabled, control.wraps))
    label = step.target_label or ""
    wanted = dict.fromkeys([label, *label.split("|")])
    found = {id(one): one for fits in (_exact, _in_part) for name in wanted for one in fits(name, controls)}
    return next(islice(found.values(), step.intent.nth - 1 if step.intent else 0, None), None)


def near_names(label: str, page: Observation) -> list[str]:
    return get_close_matches(label, {control.name for control in page.controls if control.name}, n=3)


def names_on(page: Observation, wanted: str) -> list[str]:
    """Those that are like the wanted one, then the others of the page's content or of its open dialog."""
    usable = [one for one in page.controls if not one.obscured]
    names = list(dict.fromkeys(filter(None, map(name_of, sorted(usable, key=lambda one: bool(one.region))))))
    near = (name for one in wanted.split("|") for name in get_close_matches(one, names, n=3, cutoff=0.5))
    return list(dict.fromkeys([*near, *names]))[:_MOST_NEAR]


def text_on(page: Observation, text: str, earlier: str) -> str:
    """For one who is to judge what the page did: first the lines that `earlier` lacks."""
    names, old = {one.name for one in page.controls}, set(earlier.splitlines())
    lines = sorted((one for one in text.splitlines() if one and one not in names), key=old.__contains__)
    return shortened(" | ".join(shortened(one, 60) for one in dict.fromkeys(lines)), _TEXT_CHARS)


def lasting(step: Step, today: date) -> Step:
    """With its dates counted from the day of a run, so that a saved test does not come to book the past."""

    def counted(found: re.Match[str]) -> str:
        days = [(day - today).days for day in days_in(found[0])]
        return day_at(days[0]) if days and abs(days[0]) < _LASTING_DAYS else found[0]

    if step.action_type != "fill" or not step.value:
        return step
    return step.model_copy(update={"value": re.sub(r"(?:^|(?<=/))\d{4}-\d\d-\d\d", counted, step.value)})


def fitted(control: Control, action: ActionType, value: str | None) -> Step:
    """People, and models, fill lists and boxes."""
    kind = control.field.kind if control.field else control.role.replace("switch", "checkbox")
    if action in ("fill", "select") and kind in TOGGLES:
        return control.step("uncheck" if _plain(value or "") in _UNTICKED else "check")
    if action == "fill" and kind == "file":
        return control.step("upload", value)
    is_list = kind == "select" or (kind in LISTS and (action == "select" or control.tag != "input"))
    if control.field and action in ("fill", "select") and is_list:
        labels = [one.label for one in control.field.options]
        offered = (option_called(one, labels) for one in (value or "", *(value or "").split("|")))
        return control.step("select", next(filter(None, offered), value))
    if action in ("fill", "select") and (
        kind.startswith("date") or control.widget in ("calendar", "segments")
    ):
        days = "/".join(_day(part.strip()) for part in (value or "").split("/"))
        return control.step("fill", days + "T10:00" * (kind == "datetime-local" and days.endswith("}}")))
    return control.step("fill" if action == "select" and control.field else action, value)


def _day(text: str) -> str:
    found = re.fullmatch(rf"({'|'.join(_DAYS)}) ?([+-] ?\d{{1,4}})?(?:[ T](\d\d:\d\d))?", text, re.IGNORECASE)
    if not found:
        return text
    offset = _DAYS[found[1].lower()] + int((found[2] or "0").replace(" ", ""))
    return day_at(offset) + (f"T{found[3]}" if found[3] else "")


def _names(control: Control) -> Iterator[str]:
    """The most telling first."""
    field = control.field
    beside = field.help if field and len(field.help) <= _NAME_CHARS else ""
    # A placeholder is often an example, and stands for the name where the label is not tied to its field.
    if field and control.name == field.placeholder:
        yield beside
    yield from (control.name, control.text)
    if field:
        yield from (beside, field.placeholder)
        yield from (field.value if field.kind in LISTS else "", field.name, field.id)
    if not _COUNT.sub("", control.name or control.text):  # a badge's number is no name
        yield from (icon_of(control), "" if control.wraps else control.role)


def _exact(label: str, controls: list[Control]) -> Iterator[Control]:
    """The map gives a field's kind after its name, and a button may count what it acts on."""
    yield from (control for control in controls if control.name == label)
    if wanted := _plain(label):
        yield from (control for control in controls if wanted in (_plain(control.name), _plain(control.text)))
        yield from (control for control in controls if wanted in map(_plain, _names(control)))
        yield from (control for control in controls if wanted == _plain(_COUNT.sub("", control.name)))
        for control in controls:
            if control.field and wanted == _plain(f"{name_of(control)} {control.field.kind}"):
                yield control


def _in_part(label: str, controls: list[Control]) -> Iterator[Control]:
    """A part of a name counts only where no other name has it. A card's name is all of its text."""
    wanted = f" {_plain(label)} "
    holding = [
        c for c in controls if wanted.strip() and wanted in f" {_plain(c.name)} | {_plain(name_of(c))} "
    ]
    starting = [c for c in holding if len(c.name) > _NAME_CHARS and f" {_plain(c.name)} ".startswith(wanted)]
    for group in ([c for c in holding if not c.wraps], starting, holding):
        if len({control.name for control in group}) == 1:
            yield from group


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))
