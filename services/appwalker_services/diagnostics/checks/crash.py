"""The tab's renderer died."""

from collections.abc import Iterable

from appwalker.checks import Context
from appwalker.records.evidence import Evidence
from appwalker.records.finding import Sighting
from appwalker_services.diagnostics.actions import about_of
from appwalker_services.diagnostics.fatal import blamed_for, occasion_of


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    if evidence.crashed:
        yield Sighting(
            check="crash",
            category="crash",
            severity="blocker",
            message=f"The page crashes {occasion_of(evidence)}",
            cause=blamed_for(evidence),
            about=about_of(evidence),
            details=["Chromium reported that the tab's renderer process ended."],
            crash_log=True,
        )
