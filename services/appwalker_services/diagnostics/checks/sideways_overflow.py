"""The page is wider than its window."""

from collections.abc import Iterable

from appwalker.checks import Context, Evidence, Sighting, Traits
from appwalker_services.diagnostics.actions import healthy_audit
from appwalker_services.diagnostics.causes import spot_key
from appwalker_services.diagnostics.spots import spot_sighting

TRAITS = Traits(role="layout", export="page_fits", measures=("cut_off", "misaligned"))

_GUTTER_PX = 17
"""A scroll bar beside `100vw`, or a grid's negative margin, hides nothing."""


def check(evidence: Evidence, context: Context) -> Iterable[Sighting]:
    audit = healthy_audit(evidence)
    overflow = audit.overflow if audit else None
    if overflow and overflow.page_width - overflow.window_width > _GUTTER_PX:
        yield spot_sighting(
            overflow,
            "minor",
            f"Sideways overflow: {overflow.selector} makes the page wider than the window",
            cause=spot_key(overflow),
            details=[
                f"The page is {overflow.page_width:.0f} px wide in a window of {overflow.window_width:.0f}."
            ],
        )
