"""The page's script never gave control back, or a device's app does not respond."""

from collections.abc import Iterable

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker.text.masking import signature_of
from appwalker_services.diagnostics.actions import about_of, occasion_of
from appwalker_services.diagnostics.causes import action_key
from appwalker_services.diagnostics.stacks import source_site, stack_lines

TRAITS = Traits(
    rank=5, export="page_responds", is_error=True, blocks_step=True, breaks_page=True, needs_debugger=True
)


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    if evidence.hung and (fault := evidence.fault):
        yield Sighting(
            severity="blocker",
            message=f"The app does not respond {occasion_of(evidence)}",
            cause=action_key(evidence),
            details=fault.log,
        )
    elif evidence.hung and not evidence.crashed:
        yield Sighting(
            severity="blocker",
            message=f"The page hangs {occasion_of(evidence)}{source_site(evidence.hang_stack, context)}",
            cause=action_key(evidence),
            signature=signature_of(f"The page hangs {occasion_of(evidence)}"),
            about=about_of(evidence),
            details=["A script ran until it was stopped.", *stack_lines(evidence.hang_stack, context)],
        )
