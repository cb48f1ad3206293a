"""What lies on a control is meant to: a stretched link, the next card of a stack, a "Sold out" veil."""

from appwalker.records.evidence import Reach
from appwalker_services.diagnostics.excuses import Case, lowers


@lowers(Reach)
def is_built_so(reach: Reach, case: Case) -> bool:
    return reach.cover_is_meant
