"""One try at making a sighting happen again: two replays, and a third if one was blocked."""

from dataclasses import dataclass, field
from typing import Literal

from appwalker.records.finding import Candidate, Shot, Sighting
from appwalker.records.step import Step

RUNS = 2
UNANSWERED = "the walk ended before it was replayed"

Verdict = Literal["pending", "reproduced", "flaky", "missed", "blocked"]


@dataclass(frozen=True)
class Outcome:
    """What one replay showed. With neither a sighting nor a block it is a miss."""

    sighting: Sighting | None = None
    blocked: str = ""
    """Why the failing step was not reached."""
    before: Shot | None = None
    after: Shot | None = None
    trace: str | None = None


@dataclass(eq=False)
class Attempt:
    finding_id: str
    candidate: Candidate
    steps: list[Step]
    outcomes: list[Outcome | None] = field(default_factory=lambda: [None] * RUNS)
    """None for a replay that is not answered yet."""

    @property
    def answered(self) -> list[Outcome]:
        """The replays that reached the failing step."""
        return [outcome for outcome in self.outcomes if outcome and not outcome.blocked]

    @property
    def hits(self) -> list[Sighting]:
        return [outcome.sighting for outcome in self.answered if outcome.sighting]

    @property
    def needs_retry(self) -> bool:
        return len(self.outcomes) == RUNS and None not in self.outcomes and len(self.answered) == 1

    @property
    def verdict(self) -> Verdict:
        if None in self.outcomes:
            return "pending"
        if len(self.answered) < RUNS:
            return "blocked"
        if not self.hits:
            return "missed"
        return "reproduced" if len(self.hits) == RUNS else "flaky"

    @property
    def why_unproven(self) -> str:
        reason = next((one.blocked for one in self.outcomes if one and one.blocked), "")
        if self.hits:
            return f"it happened in one replay, and the other did not finish: {reason or 'the walk ended'}"
        return reason or UNANSWERED
