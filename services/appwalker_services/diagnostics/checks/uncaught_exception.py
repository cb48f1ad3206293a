"""A script threw, and nothing caught it."""

from collections.abc import Iterable

from appwalker.checks import Context
from appwalker.records.evidence import Evidence
from appwalker.records.finding import Sighting
from appwalker_services.diagnostics.stacks import error_sighting


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    for error in evidence.errors:
        # Ending an endless loop raises an error of the walker's own making.
        if error.kind == "exception" and not (evidence.hung and "terminated" in error.message):
            yield error_sighting(
                error,
                evidence,
                context,
                check="uncaught_exception",
                severity="blocker",
                title="Uncaught exception",
            )
