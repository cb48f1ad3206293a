"""The tab's renderer died, or a device's app did."""

from collections.abc import Iterable

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker.text.masking import mask
from appwalker_services.diagnostics.actions import about_of, brief, occasion_of, without_typed
from appwalker_services.diagnostics.causes import action_key

TRAITS = Traits(rank=6, export="page_responds", is_error=True, blocks_step=True, breaks_page=True)


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    if evidence.crashed and (fault := evidence.fault):
        summary = brief(without_typed(fault.summary, evidence))
        yield Sighting(
            severity="blocker",
            message=f"The app crashes {occasion_of(evidence)}: {summary}",
            cause=mask(fault.place) or action_key(evidence),
            details=fault.log,
            crash_log=True,
        )
    elif evidence.crashed:
        yield Sighting(
            severity="blocker",
            message=f"The page crashes {occasion_of(evidence)}",
            cause=action_key(evidence),
            about=about_of(evidence),
            details=["The browser reported that the tab's renderer process ended."],
            crash_log=True,
        )
