"""Puts complaints down to fields, and changes the values that they are about."""

from collections.abc import Sequence

from appwalker.forms import Filler
from appwalker.records.config import WalkConfig
from appwalker.records.surface import Control
from appwalker.text.phrases import plain
from appwalker.walkthrough.form_page import FormPage
from appwalker.walkthrough.records import Complaint
from appwalker.walkthrough.source import answers_in, steps_for, valid_answers
from appwalker.walkthrough.source.records import Answers, JoinedField, JoinedForm


def placed(
    complaints: Sequence[Complaint],
    now: JoinedForm | None,
    form_pages: Sequence[FormPage],
    config: WalkConfig,
) -> list[Complaint]:
    """Each with its field's name, where it has one. `now` is the form as the page shows it."""
    found: dict[tuple[str, str], Complaint] = {}
    for complaint in complaints:
        name = _field_of(complaint, now, form_pages, config)
        message = complaint.message
        if complaint.origin == "server" and complaint.field and not name:
            message = f"{complaint.field}: {message}"
        found.setdefault((name, message), Complaint(message=message, field=name, origin=complaint.origin))
    named = {message for name, message in found if name}
    return [one for (name, message), one in found.items() if name or message not in named]


def corrected(
    form_page: FormPage, complaints: Sequence[Complaint], earlier: Answers, config: WalkConfig
) -> Answers:
    """The leg's answers where the rules have nothing new to try."""
    own = [one for one in complaints if not one.field or form_page.named(one.field)]
    # What the page says at large may be mere advice, so at first it only mends a value that goes against it.
    for is_strict in (False, True):
        blamed = [one for one in own if one.field and (is_strict or one.origin != "page")]
        controls = [
            _accused(control, one, form_page, blamed)
            for one in form_page.form.fields
            for control in one.controls
        ]
        alerts = [one.message for one in own if one not in blamed]
        page = form_page.snapshot.page.model_copy(update={"controls": controls, "alerts": alerts})
        tried = steps_for(form_page.form, form_page.answers)
        steps = Filler(config).correct(page, form_page.form.form_key, tried, len(form_page.tried))
        answers = kept_to_rules(form_page, answers_in(form_page.form, steps or []), earlier, config)
        if steps and answers not in form_page.tried:
            return answers
    return form_page.answers


def kept_to_rules(form_page: FormPage, changes: Answers, earlier: Answers, config: WalkConfig) -> Answers:
    others = {name: answer for name, answer in earlier.items() if not form_page.named(name)}
    answers = valid_answers(form_page.form, config, start=form_page.answers | changes, fixed=others)
    return {name: answer for name, answer in answers.items() if name not in others}


def _accused(
    control: Control, joined: JoinedField, form_page: FormPage, complaints: Sequence[Complaint]
) -> Control:
    """What was said of earlier values still holds, as help."""
    assert control.field
    complaint = " ".join(one.message for one in complaints if one.field == joined.name)
    told = " ".join([*form_page.said.get(joined.name, ()), control.field.help]).strip()
    field = control.field.model_copy(update={"complaint": complaint, "help": told})
    return control.model_copy(update={"field": field})


def _field_of(
    complaint: Complaint, now: JoinedForm | None, form_pages: Sequence[FormPage], config: WalkConfig
) -> str:
    if complaint.origin == "field":
        fields = now.fields if now else []
        return next((f.name for f in fields if any(c.selector == complaint.field for c in f.controls)), "")
    fields = [one for form_page in reversed(form_pages) for one in form_page.form.fields]
    key = _squeezed(complaint.field)
    by_key = [one for one in fields if key and key in map(_squeezed, (one.name, one.label))]
    by_message = [one for one in fields if any(rule.message == complaint.message for rule in one.rules)]
    if by_key or len(by_message) == 1:
        return (by_key or by_message)[0].name
    named = Filler(config).named_by(
        complaint.message, [control for one in fields for control in one.controls]
    )
    return next((one.name for one in fields if named and named[0] in one.controls), "")


def _squeezed(name: str) -> str:
    return plain(name.rpartition(".")[2]).replace(" ", "")
