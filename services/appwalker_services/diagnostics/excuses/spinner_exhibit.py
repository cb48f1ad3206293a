"""A gallery or a mock-up shows spinners, which wait for nothing."""

from appwalker.records.audit import Spinner
from appwalker_services.diagnostics.excuses import Case, drops
from appwalker_services.diagnostics.network import data_calls

_MANY_KINDS = 5


@drops(Spinner)
def is_exhibit(spinner: Spinner, case: Case) -> bool:
    evidence = case.evidence
    if spinner.exhibited or data_calls(evidence):
        return spinner.exhibited
    given = sum(one.from_load for one in evidence.audit.spinners) if evidence.audit else 0
    # A veil that came with the page or with a tab, over content that is there.
    with_tab = any(step.role == "tab" for step in evidence.steps[-2:])
    is_veil = spinner.over_content and (spinner.from_load or with_tab)
    return (spinner.from_load and given >= _MANY_KINDS) or (is_veil and not evidence.errors)
