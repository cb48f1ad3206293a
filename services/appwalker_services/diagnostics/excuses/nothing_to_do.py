"""A control is wired up, and has nothing to do yet: "Clear" before any input, "Back to top" at the top."""

from appwalker.checks import Sighting
from appwalker.records.surface import Control
from appwalker.text.masking import signature_of
from appwalker.text.words import says
from appwalker_services.diagnostics.actions import gave_input
from appwalker_services.diagnostics.excuses import Case, drops, lowers

_REMARK = " There may have been nothing for it to do."


@drops(Control, "no_effect")
def goes_to_top(control: Control, case: Case) -> bool:
    """`href="#"` goes there with no script."""
    is_named_so = says("to_top", control.name) or control.name.strip() in tuple("↑⬆▲^")
    return is_named_so and not control.href and (control.placeholder or _listener(case) != "none")


@lowers(Control, "no_effect")
def is_idle(control: Control, case: Case) -> Sighting | None:
    is_heard = _listener(case) == "own" or (_listener(case) == "delegated" and not control.placeholder)
    if not is_heard or gave_input(case.evidence) or not _needs_something_first(control):
        return None
    message, details = case.sighting.message + _REMARK, case.sighting.details
    details = [*(line + _REMARK for line in details[:1]), *details[1:]]
    return case.amended(message=message, details=details, signature=signature_of(message))


def _needs_something_first(control: Control) -> bool:
    name = control.name
    if says("takes_back", name) or name in tuple("-−–‹«<←") or (not name and "scroll" in control.hints):
        return True
    return bool(control.form) and (says("uses_input", name) or (says("cancel", name) and not control.dialog))


def _listener(case: Case) -> str:
    return case.evidence.reach.listener if case.evidence.reach else "none"
