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
    path: list[Step] = field(default_factory=list)
    """The steps that showed the sighting, with what the replay did to get a banner out of their way."""
    follows_others: bool = False
    """Other paths were replayed before it in the same context."""


@dataclass(eq=False)
class Attempt:
    finding_id: str
    candidate: Candidate
    steps: list[Step]
    is_guess: bool = False
    """Its steps are a cut of those that were seen. Unless both replays hit, it says nothing of the bug."""
    outcomes: list[Outcome | None] = field(default_factory=lambda: [None] * RUNS)
    """None for a replay that is not answered yet."""
    holds_second_run: bool = False
    """It is sent only if the first one hits."""

    @property
    def answered(self) -> list[Outcome]:
        """The replays that reached the failing step."""
        return [outcome for outcome in self.outcomes if outcome and not outcome.blocked]

    @property
    def hits(self) -> list[Sighting]:
        return [outcome.sighting for outcome in self.answered if outcome.sighting]

    @property
    def path(self) -> list[Step]:
        is_steered = any(step.presses is not None for step in self.steps)
        shown = (one.path for one in self.answered if one.sighting and (self.is_guess or is_steered))
        return next(shown, self.steps)

    def take(self, run: int, outcome: Outcome | None) -> list[int]:
        """Returns the runs to ask for next. None stands for a run that its batch may have spoiled."""
        if self.is_guess:
            self.outcomes[run] = outcome or Outcome()
            was_held, self.holds_second_run = self.holds_second_run, False
            if was_held and not self.hits:
                self.outcomes[1] = Outcome()
            return [1] * (was_held and bool(self.hits))
        self.outcomes[run] = outcome
        if outcome is None:
            return [run]
        if None in self.outcomes:
            return []
        # What the paths before it left behind must not be all that a finding rests on.
        shown = {at: one for at, one in enumerate(self.outcomes) if one and one.sighting}
        if shown and all(one.follows_others for one in shown.values()):
            self.outcomes = [None if at in shown else one for at, one in enumerate(self.outcomes)]
            return list(shown)
        if len(self.outcomes) == RUNS and len(self.answered) == 1:
            self.outcomes.append(None)
            return [RUNS]
        return []

    @property
    def verdict(self) -> Verdict:
        if None in self.outcomes:
            return "pending"
        if self.is_guess and len(self.hits) < RUNS:
            return "missed"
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
