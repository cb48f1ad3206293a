"""A double click on a form's button makes one record.

The second click must come while the first is under way, so only a form that a script sends to a server is
tried. A record that a single click makes is the control: it shows how often the page lists each one.
"""

from collections.abc import Iterator, Sequence

from appwalker.checks import Context, Evidence, Inconclusive, Proposal, Sighting, Step, Traits
from appwalker.text.masking import UNIQUE, mask
from appwalker_services.diagnostics.actions import brief
from appwalker_services.diagnostics.reading.read_page import ReadPage
from appwalker_services.diagnostics.reading.rows import lines_of
from appwalker_services.diagnostics.reading.second_sending import way_back
from appwalker_services.diagnostics.reading.sent_form import SentForm
from appwalker_services.diagnostics.reading.signs import line_pattern

TRAITS = Traits(export="text_not_added")
WRITES = True

_SECOND = "x"
"""Follows the unique word in the second record."""


def propose(evidence: Evidence, context: Context) -> Iterator[Proposal]:
    form = SentForm.of(evidence)
    if not form or form.is_search or form.is_edit or form.is_login or context.config.fuzz == "off":
        return
    is_scripted = form.after.is_taken and not any(one.is_page for one in form.after.writes)
    if is_scripted and form.submit.action_type == "click" and form.after.own_rows:
        first = [step.model_copy(update={"unread": True}) for step in form.filling()]
        twice = form.submit.model_copy(update={"action_type": "double_click"})
        steps = [*first, form.submit, *way_back(form), *map(_of_second, first), twice]
        yield Proposal(subject=form.subject, path=form.path, steps=steps)


def judge(run: Sequence[Evidence], context: Context) -> Iterator[Sighting]:
    once, twice = (ReadPage(one) for one in run if one.content)
    unique = once.content.unique
    usual = sum(unique in cell for cell in once.cells)
    lines = [cell for cell in twice.cells if unique + _SECOND in cell]
    if not (usual and once.is_taken and lines):
        raise Inconclusive("the page did not list both records")
    taken = [one for one in twice.writes if 200 <= (one.status or 0) < 300]
    if len(lines) < 2 * usual or len(taken) < 2 * len(once.writes):
        return
    pattern = line_pattern(lines[0], unique)
    shown = sum(line_pattern(line, unique) == pattern for line in lines_of(twice.text))
    yield Sighting(
        category="weak_validation",
        severity="minor",
        message=f'Double submit: a double click on "{brief(twice.label, 50)}" makes two records',
        cause=mask(twice.label),
        per_route=True,
        expected="One record, as after a single click: the form was filled in once.",
        actual="The form was sent twice, and the page lists the record twice.",
        details=[f"{one.method} {one.url} answered {one.status}." for one in taken],
        facts={"pattern": pattern, "allowed": str(shown // 2)},
    )


def _of_second(step: Step) -> Step:
    return step.model_copy(update={"value": step.value and step.value.replace(UNIQUE, UNIQUE + _SECOND)})
