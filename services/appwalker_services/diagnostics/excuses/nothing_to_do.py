"""A control is wired up, and had nothing to do: the tab that is shown, "Add" beside an empty field."""

from appwalker.checks import Sighting
from appwalker.records.evidence import Evidence
from appwalker.records.surface import Control
from appwalker.text.masking import signature_of
from appwalker.text.words import says
from appwalker_services.diagnostics.excuses import Case, drops, lowers

_REMARK = " There may have been nothing for it to do."


@drops(Control, "no_effect")
def stands_for_the_present_state(control: Control, case: Case) -> bool:
    second = case.evidence.second_try
    return second is not None and (second.responded or second.went_away)


@drops(Control, "no_effect")
def goes_to_top(control: Control, case: Case) -> bool:
    """`href="#"` goes there with no script."""
    is_named_so = says("to_top", control.name) or control.name.strip() in tuple("↑⬆▲^")
    return is_named_so and not control.href and (control.placeholder or case.evidence.may_be_handled)


@lowers(Control, "no_effect")
def is_unsettled(control: Control, case: Case) -> Sighting | None:
    evidence = case.evidence
    is_for_clicks = evidence.reach is None or evidence.reach.invites == "click"
    if is_for_clicks and (not evidence.may_be_handled or _had_something_to_do(control, evidence)):
        return None
    message, details = case.sighting.message + _REMARK, case.sighting.details
    details = [*(line + _REMARK for line in details[:1]), *details[1:]]
    return case.amended(message=message, details=details, signature=signature_of(message))


def _had_something_to_do(control: Control, evidence: Evidence) -> bool:
    moved = evidence.second_try.moved if evidence.second_try else None
    handler = evidence.reach.handler if evidence.reach else "none"
    if handler == "reactive":
        # It is just as silent where it keeps a value that the page does not show, or one that it had.
        return moved == "choice" or (moved == "fields" and says("create", control.name))
    if moved in ("choice", "fields"):
        return True
    return (moved == "sibling" or handler == "page") and not _needs_something_first(control)


def _needs_something_first(control: Control) -> bool:
    name = control.name
    if says("takes_back", name) or name in tuple("-−–‹«<←") or (not name and "scroll" in control.hints):
        return True
    return bool(control.form) and (says("uses_input", name) or (says("cancel", name) and not control.dialog))
