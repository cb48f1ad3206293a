"""A spinner moves. A progress bar or a shape that stands still keeps nobody waiting."""

from appwalker.records.audit import Spinner
from appwalker_services.diagnostics.excuses import Case, drops


@drops(Spinner)
def stands_still(spinner: Spinner, case: Case) -> bool:
    return spinner.still
