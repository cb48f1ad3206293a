"""A promise was rejected, and nothing handled it."""

from collections.abc import Iterable

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker_services.diagnostics.stacks import error_sighting

TRAITS = Traits(role="rejection", export="no_error_thrown", is_error=True, measures=("error_shown", "blank"))


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    for error in evidence.errors:
        if error.kind == "rejection":
            yield error_sighting(error, evidence, context, severity="major", title="Unhandled rejection")
