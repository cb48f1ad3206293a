"""What lies on a control is meant to: a stretched link, the next card of a stack, a "Sold out" veil."""

from appwalker.records.evidence import Reach
from appwalker_services.diagnostics.excuses import Case, lowers

_SHAPE_TAGS = ("g", "path", "line", "polyline")


@lowers(Reach)
def is_built_so(reach: Reach, case: Case) -> bool:
    return reach.cover_is_meant


@lowers(Reach)
def is_line_of_drawing(reach: Reach, case: Case) -> bool:
    """The edges of a diagram run beneath its nodes, and fill little of their own box."""
    control = case.evidence.control
    return bool(reach.covered_by and control and control.tag in _SHAPE_TAGS)
