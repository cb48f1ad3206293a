"""A form's other buttons do what they say.

"Save and continue editing" ends on the record's form, "Save and add another" on an empty one, Cancel saves
nothing, and Copy opens a form that is filled in. The control is the form's plain Save, which exploration has
used, and for Copy the record that it stands on.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from appwalker.checks import Context, Evidence, Inconclusive, Proposal, Sighting, Traits
from appwalker.forms.choosing import ONE_LINE, button_of, fields_in, main_form, marks_of, same_form
from appwalker.records.surface import Control, Observation
from appwalker.text.masking import UNIQUE, mask
from appwalker.text.words import says
from appwalker.web.own_rows import selector_of_own
from appwalker.web.urls import local_part, rough_route
from appwalker_services.diagnostics.actions import action_of, arrived, brief
from appwalker_services.diagnostics.reading.fields import same_field
from appwalker_services.diagnostics.reading.read_page import ReadPage
from appwalker_services.diagnostics.reading.sent_form import SentForm, made_record
from appwalker_services.diagnostics.reading.stages import FILLED, ending_at, read_at, sending, tagged

WRITES = True

_STAYS, _ANOTHER, _CANCELS, _COPIES = "stays_on_form", "and_another", "cancels_form", "copies_record"
"""Each is the meaning of a button's label, and the tag of the step that presses it."""


def propose(evidence: Evidence, context: Context) -> Iterator[Proposal]:
    step, control = action_of(evidence), evidence.control
    if evidence.page and control and says(_COPIES, control.name) and step.action_type == "click":
        is_on_record = control.record or control.part == "popup" or "{id}" in rough_route(evidence.url_before)
        if is_on_record and not step.wrote and _empty_form(evidence, evidence.page):
            subject = mask(f"{rough_route(evidence.url_before)} {control.name}")
            yield Proposal(subject=subject, path=evidence.steps[:-1], steps=ending_at(_COPIES, [step]))
    form = SentForm.of(evidence)
    if not (form and form.is_marked and form.inputs) or form.is_login or form.is_search or form.is_edit:
        return
    for button in form.before.controls:
        promise = _promise_of(button, form)
        # Forms share such buttons as a rule, so only one that gives reason for doubt gets a run of its own.
        has_left = button.selector == form.submit.selector and not _has_form(
            form.before, form.key, form.after
        )
        is_doubtful = button.posts if promise == _CANCELS else has_left
        if promise and (promise != _CANCELS or form.after.own_rows):
            press = tagged(button.step("click"), promise).model_copy(
                update={"page_url": form.submit.page_url}
            )
            subject = f"{form.subject}: {promise}" if is_doubtful else promise
            yield Proposal(subject=subject, path=form.path, steps=sending(form.filling(), press))


def judge(run: Sequence[Evidence], context: Context) -> Iterator[Sighting]:
    after, filled = ReadPage(run[-1]), read_at(run, FILLED)
    if after.evidence.held:
        raise Inconclusive("the leash held back what the button sent")
    tags, label = after.step.tags, brief(after.label, 60)
    if not filled:
        fault = _judge_copy(after)
    else:
        fault = _judge_cancel(filled, after) if _CANCELS in tags else _judge_save(run, filled, after)
    if fault and not after.is_whole:
        raise Inconclusive("the page that it led to did not load in full")
    if fault:
        fault["message"] = f'"{label}" {fault["message"]}'
        is_own = _CANCELS in tags or _COPIES in tags  # a way of saving is the same code on every form
        yield Sighting(
            category="wrong_behaviour", severity="major", cause=mask(label), per_route=is_own, **fault
        )


def _promise_of(button: Control, form: SentForm) -> str:
    is_its_own = button.form == form.key or bool(button.dialog and button.dialog == form.before.dialog)
    if not is_its_own or button.field or button.href or button.disabled or button.obscured:
        return ""
    saves = says("save", button.name) or (says("finish", button.name) and " " in button.name)
    meanings = (_STAYS, _ANOTHER) if saves and button.submits else (_CANCELS,)
    return next((one for one in meanings if says(one, button.name.replace("&", "and"))), "")


def _has_form(before: Observation, key: str, after: ReadPage) -> bool:
    return bool(same_form(marks_of(before, key), after.page))


def _judge_save(run: Sequence[Evidence], filled: ReadPage, after: ReadPage) -> dict[str, Any] | None:
    typed = [one.control for one in run if one.control and UNIQUE in (action_of(one).value or "")]
    stays = _STAYS in after.step.tags
    if not typed:
        raise Inconclusive("no field had the unique word")
    if _has_form(filled.page, after.control.form, after) or same_field(typed[-1], after):
        return None
    if stays and any(after.content.unique in value for value in after.content.values.values()):
        return None
    if not made_record(filled.evidence, after.evidence):
        raise Inconclusive("nothing showed that the app took the record")
    goal = "the form of the record that it has saved" if stays else "a form for the next record"
    return {
        "message": f"does not end on {goal}",
        "expected": f"It saves, and ends on {goal}, as its label says.",
        "actual": f"It saves, and ends on {local_part(after.page.url)}, which has no such form.",
        "selector": typed[-1].selector,
        "traits": Traits(export="one_element"),
    }


def _judge_cancel(filled: ReadPage, after: ReadPage) -> dict[str, Any] | None:
    new = after.own_rows if not filled.own_rows else []
    if not new:
        return None
    if any(says("kept_as_draft", cell) for cell in new[0].cells):
        raise Inconclusive("the app has kept a draft")
    return {
        "message": "saves the record that it should drop",
        "expected": "Nothing is saved, as its label says.",
        "actual": "The list has a new row with what was typed, as it has after saving.",
        "selector": selector_of_own(new[0]),
        "facts": {"text": UNIQUE},
        "traits": Traits(export="text_absent"),
    }


def _judge_copy(after: ReadPage) -> dict[str, Any] | None:
    fields = _empty_form(after.evidence, after.page)
    if not fields or after.step.wrote:
        return None
    return {
        "message": "opens an empty form",
        "expected": "The form holds the values of the record that is copied.",
        "actual": f"All of its {len(fields)} text fields are empty.",
        "selector": fields[0].selector,
        "facts": {"fields": ", ".join(one.selector for one in fields)},
        "traits": Traits(export="form_filled"),
    }


def _empty_form(evidence: Evidence, page: Observation) -> list[Control]:
    """The text fields of a form that the action has opened. With just one, it may ask for the copy's name."""
    form = main_form(page, {}) if arrived(evidence) or page.dialog else None
    if not (form and (button := button_of(page, form.key))) or says(_COPIES, button.name):
        return []
    kinds = (*ONE_LINE, "textarea", "date")
    fields = [one for one in fields_in(page, form.key) if one.field and one.field.kind in kinds]
    is_empty = not any(one.field.value or one.obscured for one in fields if one.field)
    return fields if is_empty and len(fields) > 1 else []
