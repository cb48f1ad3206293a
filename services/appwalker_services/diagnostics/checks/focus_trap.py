"""The arrow keys of a remote control lead to some controls, and not back."""

from collections.abc import Iterable

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker.text.masking import mask
from appwalker.web.urls import rough_route
from appwalker_services.diagnostics.actions import brief

TRAITS = Traits(export="focus_leaves")


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    if evidence.reach and (names := sorted(evidence.reach.focus_trap)):
        listed = ", ".join(f'"{brief(name, 40)}"' for name in names[:4])
        yield Sighting(
            severity="major",
            message=f"Focus trap: no arrow key leads back from {listed}",
            cause=mask(f"{rough_route(evidence.url_before)} {' '.join(names)}"),
            details=["Each arrow key was pressed on each of them. The Back key was not tried."],
            facts={"count": str(len(names))},
        )
