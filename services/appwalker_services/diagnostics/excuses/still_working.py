"""Work is under way: a job that runs or a feed that listens may take as long as it likes."""

from appwalker.records.audit import Spinner
from appwalker.records.evidence import Reach
from appwalker.text.words import says
from appwalker_services.diagnostics.excuses import Case, drops
from appwalker_services.diagnostics.network import data_calls


@drops(Spinner)
def is_status(spinner: Spinner, case: Case) -> bool:
    text = f"{spinner.text} {spinner.caption}".strip()
    if any(request.pending for request in data_calls(case.evidence)):
        return False
    if says("lasting_state", text) and not says("starts_loading", text):
        return True
    return spinner.in_row and not spinner.in_button and bool(text) and not says("loading", text)


@drops(Reach)
def covers_while_loading(reach: Reach, case: Case) -> bool:
    """A veil that is only named so, and shows nothing, was left behind."""
    audit = case.evidence.audit
    is_busy = bool(audit and audit.is_busy) or any(request.pending for request in case.evidence.requests)
    return says("busy_cover", f"{reach.covered_by if is_busy else ''} {reach.cover_text}")
