"""What is out of view may only start to load once it is scrolled to, but seldom on a short page."""

from appwalker.checks import Sighting
from appwalker.records.audit import Spinner
from appwalker.text.words import says
from appwalker_services.diagnostics.excuses import Case, drops, lowers
from appwalker_services.diagnostics.network import data_calls, went_wrong

_SHORT_PAGE_WORDS = 150


@drops(Spinner)
def loads_next_page(spinner: Spinner, case: Case) -> bool:
    return _may_wait(spinner, case) and says("next_page", spinner.text or spinner.caption)


@lowers(Spinner)
def may_load_later(spinner: Spinner, case: Case) -> Sighting | None:
    audit = case.evidence.audit
    is_due = audit and audit.prose_words <= _SHORT_PAGE_WORDS and data_calls(case.evidence)
    return case.set_apart() if _may_wait(spinner, case) and not is_due else None


def _may_wait(spinner: Spinner, case: Case) -> bool:
    return not spinner.in_view and not went_wrong(case.evidence) and case.sighting.about == "page"
