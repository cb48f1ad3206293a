"""Asks a model for values, where the rules have none that will do."""

from collections.abc import Callable, Sequence

from pydantic import Field

from appwalker.forms.meanings import LISTS, TOGGLES
from appwalker.forms.slots import TICK, UNTICK
from appwalker.model import Model, ModelFailure, Prompt
from appwalker.records.base import Record
from appwalker.text.danger import is_harmless_choice
from appwalker.text.masking import UNIQUE
from appwalker.walkthrough.form_page import FormPage, field_report
from appwalker.walkthrough.narrator import Narrator
from appwalker.walkthrough.records import Complaint, FieldReport
from appwalker.walkthrough.source.records import Answers

PURPOSE = "walkthrough"
_MOST_FIELDS = 60
_INSTRUCTIONS = """\
You fill in a web form with made-up test data. The data lists its fields, each with its rules and its present
value, and the problems that there are with those values. Give a new value only for the fields that need one,
by their `name`. For a field with options give one of the options; for a lone checkbox, "check" or "uncheck".
Use no real person's data."""


class _Form(Record):
    title: str
    fields: list[FieldReport]
    problems: list[Complaint]


class _Value(Record):
    name: str = Field(max_length=200)
    value: str = Field(max_length=500)


class _Values(Record):
    values: list[_Value] = Field(max_length=20)


def advised(
    model: Model | None,
    form_page: FormPage,
    problems: Sequence[Complaint],
    narrator: Narrator,
    typed: Callable[[str], str],
) -> Answers:
    """Empty where there is no model, or it fails."""
    if model is None or not model.available:
        return {}
    values = {name: typed(answer) for name, answer in form_page.answers.items()}
    fields = {
        one.name: field_report(one, values.get(one.name)) for one in form_page.form.fields[:_MOST_FIELDS]
    }
    form = _Form(title=form_page.report.title, fields=list(fields.values()), problems=list(problems))
    try:
        reply = model.ask(_Values, Prompt(PURPOSE, _INSTRUCTIONS, narrator.redactor.record(form)))
    except ModelFailure as failure:
        narrator.note(f"The model gave no values, so the rules went on alone. {failure}")
        return {}
    return {one.name: one.value for one in reply.values if _is_new_and_fits(fields.get(one.name), one.value)}


def _is_new_and_fits(field: FieldReport | None, value: str) -> bool:
    if field is None or field.type == "file" or value == field.value:
        return False
    if "{{" in value.replace(UNIQUE, "?"):  # the browser would type a secret of the login in its place
        return False
    if field.type in TOGGLES and not field.options:
        return value in (TICK, UNTICK)
    if field.type in TOGGLES | LISTS:
        return (value in field.options or not field.options) and is_harmless_choice(value)
    return True
