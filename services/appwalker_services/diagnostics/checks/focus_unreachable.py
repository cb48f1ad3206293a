"""No arrow key of a remote control brings the focus to a control."""

from collections.abc import Iterable

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker_services.diagnostics.actions import label_of
from appwalker_services.diagnostics.causes import control_key

TRAITS = Traits(export="control_reachable", blocks_step=True)


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    control, reach = evidence.control, evidence.reach
    if control and reach and reach.takes_no_focus and not control.guessed:
        yield Sighting(
            severity="major",
            message=f"Out of reach: the arrow keys cannot bring the focus to {label_of(evidence)}",
            cause=control_key(control),
            per_route=True,
            details=["Each arrow key was pressed on each control that the focus can reach."],
        )
