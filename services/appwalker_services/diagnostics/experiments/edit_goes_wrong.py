"""An edit form opens with the record's values, and an edit shows in the list and changes nothing else.

Exploration has made a record, opened its form and changed one field. That is done again only where it
looked wrong. The control is the record as the app showed it before.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from appwalker.checks import Context, Evidence, Inconclusive, Proposal, Sighting, Step, Traits
from appwalker.forms.meanings import takes_password
from appwalker.forms.rules import number_in
from appwalker.records.evidence import RecordStage
from appwalker.records.surface import Control
from appwalker.text.masking import UNIQUE, UNIQUE_TOKEN, mask
from appwalker.text.words import says
from appwalker.views.steps import UNIQUE_IN_WORDS
from appwalker.web.own_rows import rows_like, selector_of_own
from appwalker_services.diagnostics.actions import action_of, brief
from appwalker_services.diagnostics.reading.fields import folded, held_in, lone_number, same_field, shown_in
from appwalker_services.diagnostics.reading.other_rows import assertion_on_rows, row_lost
from appwalker_services.diagnostics.reading.read_page import ReadPage
from appwalker_services.diagnostics.reading.sent_form import SentForm
from appwalker_services.diagnostics.reading.stages import (
    FILLED,
    SENT,
    lies_before,
    on_to,
    read_at,
    record_kind,
    sending,
    view_of,
)

WRITES = True

_STAGES: tuple[RecordStage, ...] = ("listed", "form", "edited", "relisted")


@dataclass(frozen=True)
class _Edit:
    typed: list[tuple[Step, Control]]
    """What made the record."""
    page_at: Callable[[RecordStage], ReadPage | None]
    steps: list[Step]
    """From the submit on."""


def propose(evidence: Evidence, context: Context) -> Iterator[Proposal]:
    form = SentForm.of(evidence)
    if not form or form.is_login or form.is_edit:
        return
    for index, stage in enumerate(_STAGES[1:], 2):
        stages = [one for one in _STAGES[:index] if lies_before(form, one, stage)]
        pages = {one: view_of(form, one) for one in stages}
        if stage in stages:
            typed = [(one.step, one.control) for one in form.entries]
            if _fault(_Edit(typed, pages.get, evidence.record_views[stage].steps), stage):
                steps = on_to(sending(form.filling(), form.submit), form, *stages)
                yield Proposal(subject=f"{record_kind(form)}: {stage}", path=form.path, steps=steps)
                return


def judge(run: Sequence[Evidence], context: Context) -> Iterator[Sighting]:
    steps, filled, form = [action_of(one) for one in run], read_at(run, FILLED), read_at(run, "form")
    if not (filled and form and form.has(form.content.unique)):
        raise Inconclusive("the record's edit form did not open")
    edited, last = read_at(run, "edited"), ReadPage(run[-1])
    if edited and (edited.evidence.held or edited.bad_news(form) or not last.is_whole):
        raise Inconclusive("the app did not take the edit")
    end = next(index for index, step in enumerate(steps) if SENT in step.tags)
    # A box for tags empties itself, and so has given its value to another part of the form.
    typed = [
        (step, one.control)
        for step, one in zip(steps[:end], run, strict=False)
        if step.is_input and one.control
        if step.action_type != "fill" or filled.content.values.get(one.control.selector) != ""
    ]
    stage = next(one for one in reversed(_STAGES) if one in steps[-1].tags)
    if fault := _fault(_Edit(typed, lambda one: read_at(run, one), steps[end:]), stage):
        yield Sighting(category="wrong_behaviour", severity="major", per_route=True, **fault)


def _fault(edit: _Edit, stage: RecordStage) -> dict[str, Any] | None:
    """The fields of a sighting on the page of this stage."""
    page, listed = edit.page_at(stage), edit.page_at("listed")
    if page and stage == "form":
        return next(filter(None, (_not_held(step, control, page) for step, control in edit.typed)), None)
    if not (page and listed and listed.own_rows) or page.page.url != listed.page.url or page.page.dialog:
        return None
    change = next((step for step in reversed(edit.steps) if step.action_type == "fill"), None)
    if not change or (change.value or "") in ("", UNIQUE):
        return None
    return _in_own_row(edit, change, listed, page, stage) or _in_other_rows(edit, listed, page, stage)


def _not_held(step: Step, control: Control, form: ReadPage) -> dict[str, Any] | None:
    field, typed = same_field(control, form), form.value_of(step)
    if not (field and field.field and control.field) or field.field.kind != control.field.kind:
        return None
    if takes_password(field) or says("write_only", field.name) or field.disabled or field.field.multiple:
        return None
    held, shown, wanted = held_in(field, form), shown_in(field, form), step.value or ""
    if step.action_type == "select":
        options = {one.label: one.value for one in field.field.options}
        is_plain = typed in options or (field.widget == "dropdown" and field.tag != "input" and bool(typed))
        is_wrong, wanted = (
            is_plain and folded(typed) not in folded(shown) and folded(shown or "-") not in folded(typed),
            options.get(typed, wanted),
        )
    elif step.action_type == "check" and field.field.kind == "checkbox":
        is_wrong, wanted, typed, shown = not held, "check", "ticked", "not ticked"
    elif field.field.kind == "number":
        is_wrong = number_in(typed) is not None and lone_number(held) != number_in(typed)
    else:
        is_wrong = step.action_type == "fill" and bool(typed.strip()) and not held.strip()
    if not is_wrong:
        return None
    label = brief(control.name or control.field.name, 60)
    return {
        "message": f'Edit form opens without the record\'s value in "{label}"',
        "cause": "edit form lacks a value",
        "expected": f'"{label}" holds "{_worded(typed)}", with which the record was saved a moment ago.',
        "actual": f'It holds "{_worded(shown)}".' if shown else "It is empty.",
        "selector": field.selector,
        "facts": {"value": wanted},
        "traits": Traits(export="value_held"),
    }


def _in_own_row(
    edit: _Edit, change: Step, listed: ReadPage, page: ReadPage, stage: str
) -> dict[str, Any] | None:
    old, new = listed.own_rows[0], page.value_of(change)
    rows = [one for one in page.own_rows if rows_like(one) == rows_like(old)]
    label, selector = brief(change.target_label or "a field", 60), selector_of_own(old)
    # The old value must have stood there in full, or the list may cut the new one short.
    was = next((cell for cell in old.cells if listed.content.unique in cell and new.startswith(cell)), None)
    if not rows or not was:
        return None
    if all(was in row.cells and folded(new) not in folded(" ".join(row.cells)) for row in rows):
        return {
            "message": f'Edit does not show: the list still has the old value of "{label}"',
            "cause": "edit does not show",
            "expected": f'The record\'s row says "{_worded(new)}": the app took the edit.',
            "actual": f'It still says "{_worded(was)}".',
            "selector": selector,
            "facts": {"text": change.value or ""},
            "traits": Traits(export="text_shown"),
        }
    # Only where the edit itself has led back is the list sure to be one of records, and not of events.
    if (
        stage == "edited"
        and len(listed.own_rows) == 1
        and any(was in row.cells for row in rows)
        and len(rows) > 1
    ):
        return {
            "message": f'Edit makes a second record: changing "{label}" leaves the old one in the list',
            "cause": "edit makes a second record",
            "expected": "The list has one row for the record, as it had before the edit.",
            "actual": f"It has {len(rows)}: one with the old value, and one with the new.",
            "selector": selector,
            "traits": Traits(export="one_element"),
        }
    values = [
        (step, listed.value_of(step)) for step, _ in edit.typed if step.action_type in ("fill", "select")
    ]
    for step, value in values if len(rows) == 1 else ():
        if value in old.cells and value != was and folded(value) not in folded(" ".join(rows[0].cells)):
            other = brief(step.target_label or "another field", 60)
            return {
                "message": f'Edit changes something else: changing "{label}" loses the value of "{other}"',
                "cause": mask(f"edit loses {other}"),
                "expected": f'The record\'s row still says "{_worded(value)}", which the edit did not touch.',
                "actual": f'It says "{_worded(" | ".join(rows[0].cells))}".',
                "selector": selector,
                "facts": {"text": step.value or ""},
                "traits": Traits(export="text_shown"),
            }
    return None


def _in_other_rows(edit: _Edit, listed: ReadPage, page: ReadPage, stage: str) -> dict[str, Any] | None:
    if stage != "edited" or not page.own_rows or not (title := row_lost(listed, page)):
        return None
    return {
        "message": "Edit changes another record: a row beside the one that was edited is gone",
        "cause": "edit changes another record",
        "expected": "The other rows of the list stay as they were before the edit.",
        "actual": f'The row "{brief(title, 80)}" is no longer there.',
        **assertion_on_rows(listed, edit.steps, "listed"),
    }


def _worded(text: str) -> str:
    return brief(UNIQUE_TOKEN.sub(UNIQUE_IN_WORDS, text), 120)
