"""The steps that search a list, and that choose its filters and orders."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from appwalker.checks import Evidence, Step
from appwalker.records.collection import Collection
from appwalker.records.surface import Control, Observation
from appwalker.text.words import says
from appwalker_services.diagnostics.actions import action_of
from appwalker_services.diagnostics.reading.rows import controls_at
from appwalker_services.diagnostics.reading.stages import unread


@dataclass(frozen=True)
class ListFilter:
    """Each list of steps has its page read only at its end."""

    control: Control
    """The first, where it has one for each choice."""
    name: str
    choices: dict[str, list[Step]]
    clear: list[Step]
    """Empty where each choice is a checkbox."""

    def undo(self, choice: str) -> list[Step]:
        first, *rest = self.choices[choice]
        return self.clear or [first.model_copy(update={"action_type": "uncheck"}), *rest]


def search_box_of(collection: Collection, page: Observation) -> Control | None:
    return next(
        (one for one in controls_at(page, [collection.search]) if not (one.widget or one.obscured)), None
    )


def searching(box: Control, page: Observation, text: str) -> list[Step]:
    button = _button_for(box, page)
    return [*unread([box.step("fill", text)]), button.step("click") if button else box.step("press", "Enter")]


def choosing(control: Control, page: Observation, option: str) -> list[Step]:
    step = control.step("select", option)
    if not control.name:
        step.target_description = "the dropdown"
    return _applied(step, control, page)


def dropdowns_at(evidence: Evidence) -> Iterator[tuple[Control, list[str], list[Step]]]:
    """Each with its options, and the path to the page on which it is shut.

    Many tell their options only while they are open, so these are given where the step has just opened one.
    """
    page, used = evidence.page, evidence.control
    for control in page.controls if page else ():
        field = control.field
        if (
            not field
            or field.multiple
            or control.frames
            or control.disabled
            or control.region == "navigation"
        ):
            continue
        options = [one.label for one in field.options if one.label and not one.disabled]
        if control.widget == "listbox" and used and used.widget == "dropdown":
            if action_of(evidence).action_type == "click" and not used.dialog:
                yield used, options, evidence.steps[:-1]
        elif (
            field.kind == "select"
            and control.widget != "listbox"
            and not (control.obscured or control.dialog)
        ):
            yield control, options, evidence.steps


def filters_of(collection: Collection, evidence: Evidence) -> Iterator[ListFilter]:
    page = evidence.page
    assert page
    for control, options, _ in dropdowns_at(evidence):
        if len(options) > 1 and says("no_filter", options[0]):
            clear, *choices = (choosing(control, page, one) for one in options)
            yield ListFilter(
                control, control.name or options[0], dict(zip(options[1:], choices, strict=True)), clear
            )
    for first, *chips in chip_lines(collection, page):
        choices_of_chips = {one.name: [one.step("click")] for one in chips}
        yield ListFilter(first, without_badge(first.name), choices_of_chips, [first.step("click")])
    ticks = [one for one in page.controls if _is_filter_tick(one)]
    if ticks and not any(one.selected for one in ticks):
        checks = {one.name: _applied(one.step("check"), one, page) for one in ticks}
        yield ListFilter(ticks[0], ticks[0].section, checks, [])


def chip_lines(collection: Collection, page: Observation) -> list[list[Control]]:
    """Each line of buttons, tabs or links, which begins with its "All"."""
    lines: list[list[Control]] = []
    for control in controls_at(page, collection.filters):
        if control.field or control.obscured or not control.name:
            continue
        if says("no_filter", control.name):
            lines.append([control])
        elif lines and control.tag == lines[-1][0].tag and not _does_more(control):
            lines[-1].append(control)
    return [line for line in lines if len(line) > 1]


def without_badge(label: str) -> str:
    return re.sub(r"\s*\(\d+\)$|(?<=[^\W\d])\s*\d+$", "", label).strip()


def awaits_button(page: Observation, steps: Sequence[Step]) -> bool:
    """Whether a button that the steps have not pressed may be what makes a choice count."""
    pressed = {step.selector for step in steps}
    buttons = (one for one in page.controls if one.role == "button" and one.selector not in pressed)
    return any(
        says("applies_choice", one.name) or (not one.name and says("search", one.icon)) for one in buttons
    )


def _does_more(control: Control) -> bool:
    return any(
        says(meaning, control.name)
        for meaning in ("takes_copy", "sorts_list", "clear", "destroy", "makes_too")
    )


def _is_filter_tick(control: Control) -> bool:
    is_free = not (control.disabled or control.obscured or control.dialog or control.frames)
    is_beside = control.region == "complementary" or says("narrows_list", control.section)
    return control.role == "checkbox" and bool(control.name) and is_free and is_beside


def _applied(step: Step, control: Control, page: Observation) -> list[Step]:
    button = _button_for(control, page)
    return [*unread([step]), button.step("click")] if button else [step]


def _button_for(control: Control, page: Observation) -> Control | None:
    own = (one for one in page.controls if control.form and one.form == control.form and not one.field)
    return next((one for one in own if one.submits and says("applies_choice", one.name)), None)
