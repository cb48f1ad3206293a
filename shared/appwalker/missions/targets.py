"""Finds the control that a card's step names in a person's words, and fits a step to its control."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from appwalker.forms.filler import FILLING
from appwalker.forms.meanings import LISTS, TOGGLES
from appwalker.records.step import ActionType, Step
from appwalker.records.surface import Control, Observation

_UNTICKED = ("false", "no", "off", "0", "")


def resolved(step: Step, page: Observation) -> Step | None:
    """With the control's own label and selectors. None where no control answers to the label."""
    if step.selector or step.point or not step.target_label:
        return step
    controls = [c for c in page.controls if step.role in (None, c.role) and step.frames in ([], c.frames)]
    if step.action_type in FILLING:
        controls = [c for c in controls if c.field or c.role in ("checkbox", "radio", "switch", "combobox")]
    controls.sort(key=lambda control: (control.obscured, control.disabled, control.wraps))
    if control := next(_named(step.target_label, controls), None):
        return fitted(control, step.action_type, step.value)
    radios = [c for c in controls if c.role == "radio" and _plain(c.name) == _plain(step.value or "")]
    return radios[0].step("check") if len(radios) == 1 else None


def near_names(label: str, page: Observation) -> list[str]:
    return get_close_matches(label, {control.name for control in page.controls if control.name}, n=3)


def fitted(control: Control, action: ActionType, value: str | None) -> Step:
    """People, and models, fill lists and boxes."""
    kind = control.field.kind if control.field else ""
    if action in ("fill", "select") and kind in TOGGLES:
        return control.step("uncheck" if _plain(value or "") in _UNTICKED else "check")
    if action == "fill" and kind == "file":
        return control.step("upload", value)
    if control.field and ((action == "select" and kind in LISTS) or (action == "fill" and kind == "select")):
        labels = [one.label for one in control.field.options]
        alike = (label for label in labels if _plain(label) == _plain(value or ""))
        return control.step("select", value if value in labels else next(alike, value))
    return control.step(action, value)


def _named(label: str, controls: list[Control]) -> Iterator[Control]:
    """The likeliest first. A part of a name counts only where no other name has it."""
    yield from (control for control in controls if control.name == label)
    if not (wanted := _plain(label)):
        return
    yield from (control for control in controls if wanted in (_plain(control.name), _plain(control.text)))
    for control in controls:
        if (field := control.field) and wanted in map(_plain, (field.placeholder, field.name, field.id)):
            yield control
    holding = [c for c in controls if f" {wanted} " in f" {_plain(c.name)} " and not c.wraps]
    if len({control.name for control in holding}) == 1:
        yield holding[0]


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))
