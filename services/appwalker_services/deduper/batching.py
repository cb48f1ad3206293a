"""Packs the runs that proofs ask for into as few replays as will do, and reads the answers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from appwalker.records.finding import SECOND_TRY
from appwalker.records.step import Step
from appwalker.runtime.messages import Replay, Replayed
from appwalker.text.masking import digest
from appwalker_services.deduper.attempt import Attempt, Outcome

MAX_BATCH_CLICKS = 8
RUN_WITHOUT_SCREENSHOTS = 1


@dataclass(frozen=True)
class Ask:
    """One run of one attempt."""

    attempt: Attempt
    run: int
    alone: bool = False
    """A batch could not answer it."""

    @property
    def may_batch(self) -> bool:
        """A dead click changes nothing, so the next one can follow it on the same page."""
        sighting = self.attempt.candidate.sighting
        is_dead = sighting.traits.role == "no_effect" and SECOND_TRY not in sighting.facts
        return is_dead and self.attempt.steps[-1].action_type == "click" and not self.alone


@dataclass(frozen=True)
class ReplayBatch:
    """Asks whose steps are the same up to the last one. The replay does those last steps in a row."""

    asks: list[Ask]

    @property
    def _prefix(self) -> list[Step]:
        return self.asks[0].attempt.steps[:-1]

    @property
    def _last_steps(self) -> list[Step]:
        distinct = {repr(ask.attempt.steps[-1]): ask.attempt.steps[-1] for ask in self.asks}
        return list(distinct.values())

    def replay(self) -> Replay:
        first = self.asks[0]
        steps = self._prefix + self._last_steps
        sightings = [ask.attempt.candidate.sighting for ask in self.asks]
        claims = [one.expectation() for one in sightings if one.by_model]
        screenshots = first.run != RUN_WITHOUT_SCREENSHOTS or bool(claims)
        members = [ask.attempt.finding_id for ask in self.asks]
        return Replay(
            replay_id="proof-" + digest(steps, first.run, first.alone, *members),
            asker="deduper",
            priority=1 if any(one.severity in ("blocker", "major") for one in sightings) else 2,
            steps=steps,
            watch=list(range(len(self._prefix), len(steps))),
            screenshots=screenshots,
            show=sorted({one.selector for one in sightings if one.selector and screenshots}),
            trace=first.run != RUN_WITHOUT_SCREENSHOTS,
            locates_hangs=any(one.traits.needs_debugger for one in sightings),
            claims=claims,
        )

    def read(self, replayed: Replayed) -> Iterator[tuple[Ask, Outcome | None]]:
        """Each ask's outcome, or None where an earlier click of the batch may have spoiled it."""
        spoiled = False
        for position, step in enumerate(self._last_steps):
            asks = [ask for ask in self.asks if ask.attempt.steps[-1] == step]
            outcomes = [_outcome(ask.attempt, replayed, len(self._prefix) + position) for ask in asks]
            for ask, outcome in zip(asks, outcomes, strict=True):
                yield ask, None if spoiled or (position and outcome.blocked) else outcome
            spoiled = spoiled or not any(outcome.sighting for outcome in outcomes)


def batches(asks: Iterable[Ask]) -> Iterator[ReplayBatch]:
    groups: dict[tuple[str, int, bool, bool], list[Ask]] = defaultdict(list)
    for ask in asks:
        shared = ask.attempt.steps[:-1] if ask.may_batch else ask.attempt.steps
        groups[repr(shared), ask.run, ask.may_batch, ask.alone].append(ask)
    for group in groups.values():
        size = MAX_BATCH_CLICKS if group[0].may_batch else len(group)
        for start in range(0, len(group), size):
            yield ReplayBatch(group[start : start + size])


def _outcome(attempt: Attempt, replayed: Replayed, index: int) -> Outcome:
    wanted, result = attempt.candidate.sighting, replayed.result
    shots = Outcome(
        before=replayed.before.get(index),
        after=replayed.marks.get(wanted.selector or "") or replayed.after.get(index),
        trace=replayed.trace,
    )
    # A covered control, a hang and a crash block the very step that shows them.
    seen = replayed.sightings.get(index, [])
    if alike := [one for one in seen if (one.check, one.cause) == (wanted.check, wanted.cause)]:
        return replace(shots, sighting=next((one for one in alike if one.site == wanted.site), alike[0]))
    if result.outcome == "blocked" and (result.step is None or result.step <= index):
        return Outcome(blocked=result.reason or "a step could not be carried out")
    return shots
