"""A form does not refuse a number by saying that it is none, or that the field is empty.

The page before the submit is the control: the complaint must come with it, and be about that field.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from appwalker.checks import Context, Evidence, Inconclusive, Proposal, Sighting, Step, Traits
from appwalker.forms import Filler
from appwalker.forms.meanings import NUMBERS, meaning_of
from appwalker.records.surface import Control
from appwalker.text.masking import mask
from appwalker.text.words import says
from appwalker.web.urls import rough_route
from appwalker_services.diagnostics.actions import action_of, brief
from appwalker_services.diagnostics.reading.bad_values import label_of
from appwalker_services.diagnostics.reading.read_page import ReadPage
from appwalker_services.diagnostics.reading.sent_form import SentForm, made_record

TRAITS = Traits(export="text_absent")
WRITES = True
EVERY_ACTION = True

_ODD_NUMBER = re.compile(r"0|-[1-9]\d*")


def propose(evidence: Evidence, context: Context) -> Iterator[Proposal]:
    if evidence.probing and evidence.submission == "rejected":
        *earlier, submit = evidence.steps
        typed = [*takewhile(lambda step: step.is_input, reversed(earlier))][::-1]
        lines = [*evidence.complaints, *evidence.appeared]
        for step in typed:
            if _is_odd(step) and any(_is_false(line, step.value or "") for line in lines):
                yield _proposal(earlier[: len(earlier) - len(typed)], typed, step, submit)
    elif context.config.fuzz == "valid" and (form := SentForm.of(evidence)) and not form.is_search:
        # Exploration sends no edge values here, so the likeliest is tried.
        for entry in form.entries:
            is_free = entry.step.value not in context.config.values.values() and not entry.is_earlier
            if is_free and not entry.step.widget and says("may_be_negative", entry.label):
                odd = entry.step.model_copy(update={"value": "-2"})
                yield _proposal(form.path, form.filling({entry: odd}), odd, form.submit)
                break


def judge(run: Sequence[Evidence], context: Context) -> Iterator[Sighting]:
    before, sent = map(ReadPage, run[-2:])
    if made_record(before.evidence, sent.evidence):
        return
    for typed in (one for one in run if _is_odd(action_of(one)) and one.control):
        assert typed.control
        value, label = action_of(typed).value or "", brief(label_of(typed.control).rstrip(" *:"), 50)
        if before.content.values.get(typed.control.selector) != value:
            raise Inconclusive("the field did not keep the number")
        said = next(
            (one for one in _said_of(typed.control, before, sent, context) if _is_false(one, value)), ""
        )
        if said and (value == "0" or not says("never_negative", label)):
            yield Sighting(
                category="wrong_behaviour",
                severity="major",
                message=f'False refusal: {value} in "{label}" is refused with "{brief(said, 80)}"',
                cause=mask(f"{label} {'zero' if value == '0' else 'negative'}"),
                per_route=True,
                expected=f"The form takes {value}, or says truly why not: it is a number, and it is there.",
                actual=f'The form says "{brief(said, 160)}".',
                facts={"text": said},
            )


def _proposal(path: list[Step], typed: Sequence[Step], odd: Step, submit: Step) -> Proposal:
    steps = [step.model_copy(update={"unread": step is not typed[-1]}) for step in typed]
    subject = mask(f"{rough_route(submit.page_url or '')} {odd.target_label} {'zero' * (odd.value == '0')}")
    return Proposal(subject=subject, path=path, steps=[*steps, submit])


def _is_odd(step: Step) -> bool:
    return step.action_type == "fill" and not step.widget and bool(_ODD_NUMBER.fullmatch(step.value or ""))


def _is_false(complaint: str, value: str) -> bool:
    is_denied = says("not_a_number", complaint) or (value == "0" and says("left_out", complaint))
    has_limit = any(number != value for number in re.findall(r"-?\d+", complaint))
    return is_denied and not (has_limit or says("bounds_number", complaint))


def _said_of(control: Control, before: ReadPage, sent: ReadPage, context: Context) -> Iterator[str]:
    """What the submit brought that stands at the field, names it, or can mean no other."""
    fields = before.page.fields_of(control.form)
    numeric = [one.selector for one in fields if one.field and meaning_of(one, one.field) in NUMBERS]
    at_fields = {one.field.complaint: one.selector for one in sent.page.controls if one.field}
    for line in dict.fromkeys([*sent.page.complaints, *sent.evidence.appeared]):
        named = [one.selector for one in Filler(context.config).named_by(line, fields)]
        only = numeric if says("not_a_number", line) else [one.selector for one in fields]
        about = [at_fields[line]] if line in at_fields else named or only
        if about == [control.selector] and line not in before.text:
            yield line
