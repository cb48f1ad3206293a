"""Keeps experiments to their share of a walk. It counts steps, so that timing decides nothing."""

from collections import Counter
from collections.abc import Iterator

from appwalker.records.experiment import Proposal

FIRST_STEPS = 250
"""Granted at the start, so that an app of a few pages is tested too."""
STEPS_PER_ACTION = 1.5
"""Earned by each action of exploration, which takes as long as four to six steps. Proofs take the rest."""
STEPS_PER_LOAD = 4


class ExperimentShare:
    def __init__(self, *, is_limited: bool) -> None:
        self._steps_left = FIRST_STEPS if is_limited else float("inf")
        self._waiting: list[Proposal] = []
        self._runs: Counter[str] = Counter()

    def add(self, proposal: Proposal) -> None:
        self._waiting.append(proposal)

    def release(self, actions: int) -> Iterator[Proposal]:
        """What these further actions pay for. The experiment that has run least goes first.

        One that has not run yet may overdraw, or those whose forms are met late would never run.
        """
        self._steps_left += actions * STEPS_PER_ACTION
        while self._waiting:
            proposal = min(self._waiting, key=lambda one: self._runs[one.experiment])
            if (cost := _cost(proposal)) > self._steps_left and self._runs[proposal.experiment]:
                return
            self._waiting.remove(proposal)
            self._steps_left -= cost
            self._runs[proposal.experiment] += 1
            yield proposal


def _cost(proposal: Proposal) -> int:
    steps = [*proposal.path, *proposal.steps]
    return sum(STEPS_PER_LOAD if step.action_type in ("open_url", "reload") else 1 for step in steps)
