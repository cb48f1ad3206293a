"""The tab's renderer died."""

from collections.abc import Iterable

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker_services.diagnostics.actions import about_of, occasion_of
from appwalker_services.diagnostics.causes import action_key

TRAITS = Traits(rank=6, export="page_responds", is_error=True, blocks_step=True, breaks_page=True)


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    if evidence.crashed:
        yield Sighting(
            severity="blocker",
            message=f"The page crashes {occasion_of(evidence)}",
            cause=action_key(evidence),
            about=about_of(evidence),
            details=["Chromium reported that the tab's renderer process ended."],
            crash_log=True,
        )
