"""A promise was rejected, and nothing handled it."""

from collections.abc import Iterable

from appwalker.checks import Context
from appwalker.records.evidence import Evidence
from appwalker.records.finding import Sighting
from appwalker_services.diagnostics.stacks import error_sighting


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    for error in evidence.errors:
        if error.kind == "rejection":
            yield error_sighting(
                error,
                evidence,
                context,
                check="unhandled_rejection",
                severity="major",
                title="Unhandled rejection",
            )
