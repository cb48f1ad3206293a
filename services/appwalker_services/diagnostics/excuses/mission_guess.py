"""A mission guessed an address that no link named, or clicked where there may be nothing to do."""

from appwalker.checks import Sighting
from appwalker_services.diagnostics.excuses import Case, drops


@drops(Sighting, "missing_page", "no_effect")
def was_guessed(sighting: Sighting, case: Case) -> bool:
    return case.evidence.speculative
