"""A control that deletes or cancels a record asks first, or offers to undo it.

It repeats only a click that exploration was allowed, and that seemed to do neither. What is quickly made
again needs no question: a row with nothing but a title, an item of a cart, a part of a form.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from appwalker.checks import Context, Evidence, Inconclusive, Proposal, Sighting, Traits
from appwalker.records.surface import Control
from appwalker.text.danger import danger_hinted, danger_in
from appwalker.text.masking import mask, tokens_in
from appwalker.text.words import says
from appwalker.web.urls import rough_route
from appwalker_services.diagnostics.actions import action_of, arrived, brief, label_of
from appwalker_services.diagnostics.reading.read_page import ReadPage

TRAITS = Traits(export="asks_first")
WRITES = True
EVERY_ACTION = True

_FEWEST_VALUES = 2


def propose(evidence: Evidence, context: Context) -> Iterator[Proposal]:
    *path, click = evidence.steps or [action_of(evidence)]
    control = evidence.control
    if not (path and control and click.action_type == "click" and _verb_of(control)) or _has_asked(evidence):
        return
    is_answer = _is_in_dialog(control) or bool(danger_in(path[-1].target_label or "") and path[-1].role)
    has_acted = (
        click.wrote or "storage" in evidence.effects or ("dom" in evidence.effects and not control.href)
    )
    if is_answer or not has_acted or evidence.held or evidence.errors or click.frames:
        return
    is_named_for_row = tokens_in(control.name) or (click.wrote and control.pattern and not control.namesakes)
    if is_named_for_row and control.alternatives:  # that row is gone, and the next one has its place
        aim: dict[str, object] = {
            "selector": control.alternatives[-1],
            "alternatives": [],
            "target_label": None,
            "spot": None,
        }
        click = click.model_copy(update=aim | {"target_description": "the control that deletes a row"})
    look = click.model_copy(update={"action_type": "focus", "wrote": False})
    subject = f"{rough_route(click.page_url or '')} {_verb_of(control)}"
    yield Proposal(subject=subject, path=path, steps=[look, click])


def judge(run: Sequence[Evidence], context: Context) -> Iterator[Sighting]:
    before, after = map(ReadPage, run)
    control = after.control
    if not (verb := _verb_of(control)) or after.evidence.held or after.evidence.errors:
        raise Inconclusive("the control did not delete, or the leash held it back")
    gone, came = Counter(before.cells) - Counter(after.cells), set(after.cells) - set(before.cells)
    if _has_asked(after.evidence) or any(says("asks_first", line) for line in came) or _offers_bin(after):
        return
    if _is_cheap(control, before):
        return
    values = [cell for cell in gone if cell in control.record and cell != control.name]
    if says("cancels", verb):
        is_done = _count(control, after) < _count(control, before) and not arrived(after.evidence)
    elif control.record and control.role != "menuitem":
        is_done = len(values) >= _FEWEST_VALUES and (after.step.wrote or not arrived(after.evidence))
    else:
        is_told = (
            after.is_taken or after.is_stored or bool(after.good_news(before)) or _has_shrunk(before, after)
        )
        is_done = is_told and len(gone) > 2 * _FEWEST_VALUES
    if not is_done:
        return
    yield Sighting(
        category="weak_validation",
        severity="minor",
        message=f"Delete unasked: {_name(after)} acts at once, with neither a question nor an undo",
        cause=mask(verb),
        per_route=True,
        expected="A question first, or a way to undo it: one slip of the hand loses the record.",
        actual=f"One click {'cancelled' if says('cancels', verb) else 'deleted'} the record"
        + (f' "{brief(control.record, 60)}"' if control.record else "")
        + ", and nothing offers to take that back.",
        details=[f"{one.method} {one.url} answered {one.status}." for one in after.writes],
    )


def _verb_of(control: Control) -> str:
    """Not "Remove" or a cross, which as often only take a record off a list."""
    is_named = any(map(str.isalpha, control.name))
    danger = danger_in(control.name) if is_named else danger_hinted(control.hints, named=False)
    danger = danger or (None if is_named else danger_in(control.name))
    word = (
        danger.word
        if danger and not (control.field or control.wraps or control.region == "navigation")
        else ""
    )
    is_bin = not is_named and says("destroy_icon", word)
    return "delete" if is_bin else word if says("deletes", word) or says("cancels", word) else ""


def _name(after: ReadPage) -> str:
    control = after.control
    is_plain = control.name and after.step.target_label
    return label_of(after.evidence) if is_plain else "the delete button" + " of a row" * bool(control.record)


def _is_in_dialog(control: Control) -> bool:
    return bool(control.dialog) and control.role != "menuitem"


def _has_asked(evidence: Evidence) -> bool:
    has_opened = bool(evidence.page and evidence.page.dialog)
    is_said = any(says("asks_first", line) or line.endswith("?") for line in evidence.appeared)
    return "dialog" in evidence.effects or has_opened or is_said


def _offers_bin(after: ReadPage) -> bool:
    places = (one for one in after.page.controls if one.href or one.role == "tab" or one.in_menu)
    return any(
        says("recycle_bin", one.name) and not one.pattern == after.control.pattern != "" for one in places
    )


def _is_cheap(control: Control, before: ReadPage) -> bool:
    page = before.page
    names = [control.section, rough_route(page.url), *(one.text for one in page.headings if one.level == 1)]
    is_question = any(one.text.endswith("?") and danger_in(one.text) for one in page.headings)
    is_of_form = any(one.field and one.field.kind != "checkbox" for one in page.fields_of(control.form))
    return is_question or is_of_form or any(says("cheap_to_redo", name) for name in names)


def _count(control: Control, seen: ReadPage) -> int:
    return sum(one.name == control.name and not one.disabled for one in seen.page.controls)


def _has_shrunk(before: ReadPage, after: ReadPage) -> bool:
    old, new = (sum(one.row_count for one in seen.page.collections) for seen in (before, after))
    return before.page.url == after.page.url and new == old - 1
