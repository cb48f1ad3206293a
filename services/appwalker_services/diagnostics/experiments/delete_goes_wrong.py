"""A record that is deleted is gone, and only that one.

Exploration has made a record and deleted it. That is done again only where it looked wrong. The control is
the list before the deletion.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from appwalker.checks import Context, Evidence, Inconclusive, Proposal, Sighting, Traits
from appwalker.records.evidence import RecordStage
from appwalker.text.masking import UNIQUE, mask
from appwalker.web.own_rows import rows_like, selector_of_own
from appwalker_services.diagnostics.actions import action_of, brief
from appwalker_services.diagnostics.reading.other_rows import assertion_on_rows, row_lost
from appwalker_services.diagnostics.reading.read_page import ReadPage
from appwalker_services.diagnostics.reading.sent_form import SentForm
from appwalker_services.diagnostics.reading.stages import on_to, read_at, record_kind, sending, view_of

WRITES = True

_AFTER: tuple[RecordStage, ...] = ("deleted", "deleted_and_loaded")


def propose(evidence: Evidence, context: Context) -> Iterator[Proposal]:
    form = SentForm.of(evidence)
    if not (form and (before := view_of(form, "to_delete")) and before.own_rows):
        return
    for index, stage in enumerate(_AFTER, 1):
        if (after := view_of(form, stage)) and (_stays(before, after) or row_lost(before, after)):
            steps = on_to(sending(form.filling(), form.submit), form, "to_delete", *_AFTER[:index])
            yield Proposal(subject=record_kind(form), path=form.path, steps=steps)
            return


def judge(run: Sequence[Evidence], context: Context) -> Iterator[Sighting]:
    before, deleted, last = read_at(run, "to_delete"), read_at(run, "deleted"), ReadPage(run[-1])
    if not (before and before.own_rows and deleted):
        raise Inconclusive("the list did not show the record before it was deleted")
    acts = run[run.index(before.evidence) + 1 :]
    if deleted.page.dialog or deleted.bad_news(before) or not last.is_whole or any(one.held for one in acts):
        raise Inconclusive("the app did not go through with the deletion")
    if last.page.url != before.page.url:
        raise Inconclusive("the list did not come back")
    is_loaded, title = last.evidence is not deleted.evidence, row_lost(before, last)
    fault: dict[str, Any]
    if _stays(before, last):
        is_taken = any(action_of(one).wrote or "storage" in one.effects for one in acts)
        if not (is_taken or title or deleted.good_news(before)):
            raise Inconclusive("nothing showed that the app took the deletion")
        when = " once the list is loaded again" if is_loaded else ""
        fault = {
            "message": f"Deleted record is still listed{when}"
            + ", and another is gone in its place" * bool(title),
            "cause": "deleted record stays",
            "expected": f"The record's row is gone{when}: the app took the deletion without a complaint.",
            "actual": "The row is there as it was." + f' The row "{brief(title, 80)}" is gone.' * bool(title),
            "selector": selector_of_own(before.own_rows[0]),
            "facts": {"text": UNIQUE},
            "traits": Traits(export="text_absent"),
        }
    elif title:
        fault = {
            "message": "Deleting a record takes another one with it",
            "cause": "another record is deleted",
            "expected": "The other rows of the list stay as they were before the deletion.",
            "actual": f'The row "{brief(title, 80)}" is gone too.',
            **assertion_on_rows(before, [action_of(one) for one in run], "to_delete"),
        }
    else:
        return
    yield Sighting(category="wrong_behaviour", severity="major", per_route=True, **fault)


def _stays(before: ReadPage, after: ReadPage) -> bool:
    """A row that has changed may say that it is deleted, and one in another place may lie in a bin."""
    old = before.own_rows[0]
    same = [one for one in after.own_rows if rows_like(one) == rows_like(old)]
    is_same = any([*map(mask, one.cells)] == [*map(mask, old.cells)] for one in same)
    return is_same and len(after.own_rows) >= len(before.own_rows) and before.view() == after.view()
