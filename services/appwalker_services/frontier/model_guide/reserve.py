"""The last of a walk's actions and states, which are kept for the way to its goal."""

from appwalker.records.config import WalkConfig
from appwalker_services.frontier.planning.agenda import Slice
from appwalker_services.frontier.planning.explorer import Explorer
from appwalker_services.frontier.planning.nodes import Priority

ACTIONS_PER_LEVEL = 5
STATES_PER_LEVEL = 2


def dips_into_reserve(part: Slice, explorer: Explorer, config: WalkConfig) -> bool:
    """At worst, every offer that is out leads to a state of its own."""
    agenda, states_left = explorer.agenda, config.max_states - len(explorer.graph.states)
    actions_left = agenda.actions_left
    if actions_left is not None and actions_left - part.most_inputs < ACTIONS_PER_LEVEL * config.max_depth:
        return True
    spare = states_left - sum(map(_may_find, (part, *agenda.out.values())))
    return states_left > 0 and _may_find(part) > 0 and spare < STATES_PER_LEVEL * config.max_depth


def _may_find(part: Slice) -> int:
    return 0 if part.offers[0].priority in (Priority.REPEATED_LINK, Priority.VARIATION) else len(part.offers)
