"""Turns answers into the steps that enter them, and into the values that a page's scripts then see."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from appwalker.forms.filler import FILLING
from appwalker.forms.meanings import LISTS, TOGGLES
from appwalker.forms.rules import TOKEN
from appwalker.forms.slots import TICK, UNTICK
from appwalker.records.step import Step
from appwalker.records.surface import Control, FormField
from appwalker.text.masking import UNIQUE
from appwalker.walkthrough.source.evaluation import NOW
from appwalker.walkthrough.source.joining import field_of
from appwalker.walkthrough.source.operations import as_date
from appwalker.walkthrough.source.records import Answers, JoinedField, JoinedForm


@dataclass(frozen=True)
class LiveField:
    joined: JoinedField

    @property
    def dom(self) -> FormField:
        return field_of(self.joined.controls[0])

    @property
    def is_box(self) -> bool:
        return self.dom.kind == "checkbox" and len(self.joined.controls) == 1

    def value(self, answer: str | None) -> Any:
        """Raises LookupError where that cannot be told."""
        if self.is_box:
            return self.dom.checked if answer is None else answer == TICK
        if self.dom.kind in TOGGLES:
            values = [self._value_of(control) for control in self._ticked(answer)]
            return values if self.dom.kind == "checkbox" else values[0] if values else ""
        if self.dom.kind in LISTS:
            return self._chosen(answer)
        return self.dom.value if answer is None else answer

    def steps(self, answer: str) -> list[Step]:
        controls, kind = self.joined.controls, self.dom.kind
        if self.is_box:
            return [controls[0].step("check" if answer == TICK else "uncheck")]
        if kind in TOGGLES:
            ticked = self._ticked(answer)
            cleared = [c for c in controls if kind == "checkbox" and field_of(c).checked and c not in ticked]
            return [*(c.step("check") for c in ticked), *(c.step("uncheck") for c in cleared)]
        if kind in LISTS:
            return [controls[0].step("select", answer if answer or self.dom.options else None)]
        return [controls[0].step("upload" if kind == "file" else "fill", answer.replace(TOKEN, UNIQUE))]

    def answer(self, steps: Sequence[Step]) -> str | None:
        own = [(c, step) for step in steps for c in self.joined.controls if _is_for(step, c)]
        if not own:
            return None
        if self.is_box:
            return TICK if own[-1][1].action_type == "check" else UNTICK
        if self.dom.kind not in TOGGLES:
            return (own[-1][1].value or "").replace(UNIQUE, TOKEN)
        ticks = {label_of(c): True for c in self._ticked(None) if self.dom.kind == "checkbox"}
        ticks |= {label_of(control): step.action_type == "check" for control, step in own}
        labels = [label for label, is_on in ticks.items() if is_on]
        return "\n".join(labels if self.dom.kind == "checkbox" else labels[-1:])

    def _ticked(self, answer: str | None) -> list[Control]:
        if answer is None:
            return [control for control in self.joined.controls if field_of(control).checked]
        return [control for control in self.joined.controls if label_of(control) in answer.split("\n")]

    def _value_of(self, control: Control) -> str:
        return field_of(control).value or self._value_in_source(control.name)

    def _chosen(self, answer: str | None) -> Any:
        options = self.dom.options
        chosen = [o for o in options if (o.selected if answer is None else o.label == answer)]
        if self.dom.kind == "select":
            values = [o.value if any(other.value for other in options) else o.label for o in chosen]
            return values if self.dom.multiple else values[0] if values else answer or ""
        if answer is None and not chosen and not self.dom.value:
            return ""
        return (chosen and chosen[0].value) or self._value_in_source(answer or self.dom.value)

    def _value_in_source(self, label: str) -> str:
        """A custom control does not show the value behind a label."""
        options = self.joined.source.options if self.joined.source else []
        listed = [choice for rule in self.joined.rules for choice in rule.choices]
        named = [o.value for o in options if o.label == label]
        return [*named, *(choice for choice in listed if choice.casefold() == label.casefold())][0]


def label_of(control: Control) -> str:
    return control.name or field_of(control).value or control.selector


def _is_for(step: Step, control: Control) -> bool:
    return step.action_type in FILLING and (step.selector, step.frames) == (control.selector, control.frames)


def answers_in(form: JoinedForm, steps: Sequence[Step]) -> Answers:
    answers = {joined.name: LiveField(joined).answer(steps) for joined in form.fields}
    return {name: answer for name, answer in answers.items() if answer is not None}


def steps_for(form: JoinedForm, answers: Answers) -> list[Step]:
    """In page order. None of them submits."""
    answered = (joined for joined in form.fields if joined.name in answers)
    return [step for joined in answered for step in LiveField(joined).steps(answers[joined.name])]


def values_of(form: JoinedForm, answers: Answers, today: date) -> dict[str, Any]:
    """Answers to fields that are not on this page are taken as they are."""
    values: dict[str, Any] = {name: {TICK: True, UNTICK: False}.get(a, a) for name, a in answers.items()}
    for joined in form.fields:
        values = with_answer(values, joined, answers.get(joined.name))
    return values | {NOW: as_date(f"{today}T12:00")}


def with_answer(values: dict[str, Any], joined: JoinedField, answer: str | None) -> dict[str, Any]:
    try:
        return values | {joined.name: LiveField(joined).value(answer)}
    except LookupError:
        return {name: value for name, value in values.items() if name != joined.name}
