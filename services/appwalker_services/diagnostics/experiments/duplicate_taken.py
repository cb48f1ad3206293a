"""A form refuses a second record for the same slot, or under a name by which records are told apart.

Two people may share a name and two tasks a title, so the form itself must show that its records are one of a
kind. The first sending is the control.
"""

from collections.abc import Iterator, Sequence

from appwalker.checks import Context, Evidence, Inconclusive, Passed, Proposal, Sighting, Traits
from appwalker.forms.choosing import button_of
from appwalker.forms.meanings import meaning_of
from appwalker.text.masking import UNIQUE, mask
from appwalker.text.words import says
from appwalker_services.diagnostics.actions import action_of, brief
from appwalker_services.diagnostics.reading.bad_values import clock_in, label_of
from appwalker_services.diagnostics.reading.form_names import names_of
from appwalker_services.diagnostics.reading.read_page import ReadPage
from appwalker_services.diagnostics.reading.second_sending import way_back
from appwalker_services.diagnostics.reading.sent_form import SentForm, made_record
from appwalker_services.diagnostics.reading.signs import sign_of_taking

TRAITS = Traits(export="text_not_added")
WRITES = True
STEPWISE = True

_AGAIN = "again"
_KINDS = {
    "slot": ("the same slot", "the first has taken that time"),
    "name": ("the same name", "these records are told apart by it"),
    "address": ("the same mail address", "these people are told apart by it"),
}


def propose(evidence: Evidence, context: Context) -> Iterator[Proposal]:
    form = SentForm.of(evidence)
    if not form or form.is_search or form.is_edit or form.is_login or context.config.fuzz == "off":
        return
    if form.submit.held or not (evidence.submission == "accepted" or form.after.own_rows):
        return
    if kind := _kind_of(form):
        again = [step.model_copy(update={"breaks": _AGAIN}) for step in (*way_back(form), *form.filling())]
        steps = [*form.filling(), form.submit, *again, form.submit.model_copy(update={"breaks": kind})]
        yield Proposal(subject=form.subject, path=form.path, steps=steps)


def judge(run: Sequence[Evidence], context: Context) -> Iterator[Sighting]:
    kind, read = action_of(run[-1]).breaks, [ReadPage(one) for one in run if one.content]
    if not kind:
        return
    *_, empty, first = (one for one in read if not one.step.breaks)
    if not made_record(empty.evidence, first.evidence):
        raise Inconclusive("the first record was not made")
    if kind == _AGAIN:
        if (button := button_of(read[-1].page, first.control.form)) and button.disabled:
            raise Passed
        return
    before, second = read[-2:]
    if second.evidence.errors or second.evidence.held:
        raise Inconclusive("the form broke, or the leash held it back")
    if not made_record(before.evidence, second.evidence) or _picked(run, again=False) != _picked(
        run, again=True
    ):
        return
    is_listed = any(row.in_collection for row in first.own_rows)
    if (is_listed or kind != "slot") and len(second.own_rows) <= len(first.own_rows):
        return  # it has replaced the first, or joined it
    same, why = _KINDS[kind]
    yield Sighting(
        category="weak_validation",
        severity="minor",
        message=f'Duplicate taken: "{brief(first.button or first.label, 50)}" accepts {same} twice',
        cause=mask(f"{kind} {first.button or first.label}"),
        per_route=True,
        expected=f"A second record with {same} is refused, or at least warned of: {why}.",
        actual=f"Nothing objected, and the page {'lists both' if second.own_rows else 'confirmed both'}.",
        details=[f"{one.method} {one.url} answered {one.status}." for one in second.writes],
        facts=sign_of_taking(before, second, by_record=True),
    )


def _kind_of(form: SentForm) -> str:
    about, steps = names_of(form.before, form.key, form.button), [*form.earlier, *form.inputs]
    if any(says("claims_slot", text) for text in about):
        fields = [*(one.control for one in form.entries), *form.before.fields_of(form.key)]
        meanings = {one.selector: meaning_of(one, one.field) for one in fields if one.field}
        days = sum(meaning == "date" for meaning in meanings.values())
        chosen = (step.value if step.is_input else step.target_label for step in steps)
        is_range = days > 1 or any(step.widget == "calendar" and "/" in (step.value or "") for step in steps)
        if is_range or "time" in meanings.values() or any(clock_in(text or "") for text in chosen):
            return "slot"
    marked = [one for one in form.entries if UNIQUE in (one.step.value or "")] if form.after.own_rows else []
    about = names_of(form.before, form.key, form.button, with_page=False)
    for entry in marked:
        label, meaning = label_of(entry.control), meaning_of(entry.control, entry.field)
        is_name = entry is marked[0] and meaning in ("name", "title", "text")
        is_kept = says("kept_by_name", label) or (
            meaning == "name" and any(says("kept_by_name", text) for text in about)
        )
        is_of_person = any(meaning_of(one.control, one.field) == "email" for one in marked)
        if says("identifier", label) or (is_name and is_kept and not is_of_person):
            return "name"
        if meaning == "email" and any(says("kept_by_mail", text) for text in about if says("create", text)):
            return "address"
    return ""


def _picked(run: Sequence[Evidence], *, again: bool) -> list[str | None]:
    """A calendar gives the nearest free day in place of one that is taken."""
    steps = map(action_of, run)
    return [one.value for one in steps if one.widget == "calendar" and bool(one.breaks) == again]
