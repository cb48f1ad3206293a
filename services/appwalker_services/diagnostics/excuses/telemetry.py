"""A write that needs no feedback, since the page only reports what the user did."""

from urllib.parse import urlsplit

from appwalker.records.evidence import Request
from appwalker.text.words import says
from appwalker_services.diagnostics.actions import action_of, submitted
from appwalker_services.diagnostics.excuses import Case, drops


@drops(Request)
def is_bookkeeping(request: Request, case: Case) -> bool:
    """Not where a form was sent, or the control says that it tracks or logs something."""
    if not case.sighting.traits.is_absence or submitted(case.evidence):
        return False
    label = action_of(case.evidence).target_label or ""
    return says("bookkeeping", urlsplit(request.url).path) and not says("bookkeeping", label)
