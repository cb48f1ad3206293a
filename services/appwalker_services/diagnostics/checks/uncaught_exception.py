"""A script threw, and nothing caught it."""

from collections.abc import Iterable

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker_services.diagnostics.stacks import error_sighting

TRAITS = Traits(role="exception", export="no_error_thrown", is_error=True, measures=("error_shown", "blank"))


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    for error in evidence.errors:
        # Ending an endless loop raises an error of the walker's own making.
        if error.kind == "exception" and not (evidence.hung and "terminated" in error.message):
            yield error_sighting(error, evidence, context, severity="blocker", title="Uncaught exception")
