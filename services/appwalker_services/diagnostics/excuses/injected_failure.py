"""It follows from a request that an experiment made fail. That experiment judges what the page then does."""

from appwalker.checks import Sighting
from appwalker_services.diagnostics.actions import action_of
from appwalker_services.diagnostics.excuses import Case, drops


@drops(Sighting)
def follows(sighting: Sighting, case: Case) -> bool:
    return bool(action_of(case.evidence).experiment) and case.evidence.met_injected_failure
