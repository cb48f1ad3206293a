"""Nothing has the focus, so a remote control can do nothing."""

from collections.abc import Iterable

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker_services.diagnostics.actions import about_of, healthy_audit, occasion_of
from appwalker_services.diagnostics.causes import action_key

TRAITS = Traits(export="focus_kept")


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    if (audit := healthy_audit(evidence)) and audit.has_lost_focus:
        yield Sighting(
            severity="major",
            message=f"Focus lost: nothing has the focus {occasion_of(evidence)}",
            cause=action_key(evidence),
            about=about_of(evidence),
            details=["The screen has controls, and none of the four arrow keys brings the focus back."],
        )
