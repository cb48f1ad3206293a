"""The page's script never gave control back."""

from collections.abc import Iterable

from appwalker.checks import Context
from appwalker.records.evidence import Evidence
from appwalker.records.finding import Sighting
from appwalker_services.diagnostics.actions import about_of
from appwalker_services.diagnostics.fatal import blamed_for, occasion_of
from appwalker_services.diagnostics.stacks import source_site, stack_lines


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    if evidence.hung and not evidence.crashed:
        yield Sighting(
            check="hang",
            category="hang",
            severity="blocker",
            message=f"The page hangs {occasion_of(evidence)}{source_site(evidence.hang_stack, context)}",
            cause=blamed_for(evidence),
            about=about_of(evidence),
            details=["A script ran until it was stopped.", *stack_lines(evidence.hang_stack, context)],
        )
