"""Packs the runs that proofs ask for into as few replays as will do, and reads the answers.

A path shares a replay with a longer one that begins with it, and dead clicks on one page are made in a row.
Second runs also follow each other, since the first has shown each path from a fresh context.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from appwalker.records.expectation import UNMET, assertions_in
from appwalker.records.finding import SECOND_TRY, Sighting
from appwalker.records.step import Step
from appwalker.runtime.messages import Replay, Replayed
from appwalker.text.masking import digest
from appwalker.web.bug_paths import with_cleared, with_presses
from appwalker_services.deduper.attempt import Attempt, Outcome

MAX_WATCHED = 8
"""Steps of one replay."""
RUN_WITHOUT_SCREENSHOTS = 1
_LOAD_AND_CLICK = 2


@dataclass(frozen=True)
class Ask:
    """One run of one attempt."""

    attempt: Attempt
    run: int
    alone: bool = False
    """It shares a replay only with the very same steps."""

    @property
    def steps(self) -> list[Step]:
        return self.attempt.steps

    @property
    def sighting(self) -> Sighting:
        return self.attempt.candidate.sighting

    @property
    def may_go_on(self) -> bool:
        """More steps can follow its last one, and it is judged the same."""
        seen = self.sighting
        is_final = seen.traits.blocks_step or seen.crash_log or seen.by_model or SECOND_TRY in seen.facts
        return not (self.alone or is_final or self.steps[-1].experiment or seen.check == UNMET)

    @property
    def is_dead_click(self) -> bool:
        """It changes nothing, so the next one can follow it on the same page."""
        is_dead = self.sighting.traits.role == "no_effect" and self.steps[-1].action_type == "click"
        return is_dead and self.may_go_on

    @property
    def may_follow(self) -> bool:
        """It can be done after other paths, and once more if they have spoiled it."""
        seen, steps = self.sighting, self.steps
        if self.alone or self.run != RUN_WITHOUT_SCREENSHOTS or seen.by_model or seen.traits.blocks_step:
            return False
        changes = seen.check == UNMET or any(step.wrote or step.is_input or step.experiment for step in steps)
        return steps[0].action_type == "open_url" and not changes

    @property
    def leaves_little(self) -> bool:
        """A load, and at most the click that fails."""
        is_short = len(self.steps) <= _LOAD_AND_CLICK and not self.steps[-1].opens_popup
        return self.may_go_on and is_short


@dataclass(frozen=True)
class _Watched:
    ask: Ask
    index: int
    """Of its last step in the replay."""
    start: int = 0
    """Of its first."""


@dataclass
class ReplayBatch:
    steps: list[Step]
    watched: list[_Watched]

    @property
    def asks(self) -> list[Ask]:
        return [one.ask for one in self.watched]

    @property
    def _indexes(self) -> list[int]:
        return sorted({one.index for one in self.watched})

    def take_in(self, ask: Ask) -> bool:
        """Where it adds no step, or only one more dead click."""
        index, selector = len(ask.steps) - 1, ask.sighting.selector
        if UNMET in (one.sighting.check for one in (ask, *self.asks)):  # each has assertions of its own
            return False
        if ask.steps == self.steps[: index + 1] and (ask.may_go_on or ask.steps == self.steps):
            steps = self.steps
        elif self._is_row_for(ask):
            steps = self.steps + ask.steps[-1:] * (ask.steps[-1] not in self.steps[index:])
            index = steps.index(ask.steps[-1], index)
        else:
            return False
        # A replay photographs an element once.
        shown_at = {one.index for one in self.watched if selector and one.ask.sighting.selector == selector}
        if shown_at - {index} or len({*self._indexes, index}) > MAX_WATCHED:
            return False
        self.steps = steps
        self.watched.append(_Watched(ask, index))
        return True

    def _is_row_for(self, ask: Ask) -> bool:
        row = [one for one in self.asks if len(one.steps) >= len(ask.steps)]
        return all(one.is_dead_click and one.steps[:-1] == ask.steps[:-1] for one in [ask, *row])

    def go_on_with(self, other: "ReplayBatch") -> bool:
        """In the same context, beginning with a load."""
        fits = all(one.leaves_little for one in self.asks) and all(
            one.may_follow for one in self.asks + other.asks
        )
        if not fits or len(self._indexes) + len(other._indexes) > MAX_WATCHED:
            return False
        start, self.steps = len(self.steps), self.steps + other.steps
        self.watched += [_Watched(one.ask, start + one.index, start) for one in other.watched]
        return True

    def replay(self) -> Replay:
        first, sightings = self.asks[0], [ask.sighting for ask in self.asks]
        claims = [one.expectation() for one in sightings if one.by_model]
        screenshots = first.run != RUN_WITHOUT_SCREENSHOTS or bool(claims)
        marked = {one.ask.sighting.selector: one.index for one in self.watched if screenshots}
        shown = {selector: index for selector, index in marked.items() if selector}
        traced = [one for one in self.watched if one.ask.sighting.severity != "info"]
        trace = first.run != RUN_WITHOUT_SCREENSHOTS and bool(traced)
        last = len(self.steps) - 1
        ends = {one.index for one in traced if trace and len(one.ask.steps) - 1 == one.index < last}
        members = [ask.attempt.finding_id for ask in self.asks]
        return Replay(
            replay_id="proof-" + digest(self.steps, first.run, first.alone, first.attempt.is_guess, *members),
            asker="deduper",
            priority=1 if any(one.severity in ("blocker", "major") for one in sightings) else 2,
            steps=[*self.steps, *assertions_in(first.sighting)],
            expected=[one.expectation() for one in sightings if one.check == UNMET],
            watch=self._indexes,
            screenshots=screenshots,
            show=sorted(shown),
            show_after={selector: index for selector, index in shown.items() if index < last},
            trace=trace,
            trace_until=sorted(ends),
            locates_hangs=any(one.traits.needs_debugger for one in sightings),
            claims=claims,
        )

    def read(self, replayed: Replayed) -> Iterator[tuple[Ask, Outcome | None]]:
        """Each ask's outcome, or None where what came before it in the batch may have spoiled it."""
        outcomes = [(one, _outcome(one, replayed)) for one in self.watched]
        for own, outcome in sorted(outcomes, key=lambda pair: pair[0].index):
            earlier = [(one, seen) for one, seen in outcomes if one.index < own.index]
            row = [
                (one.index, seen) for one, seen in earlier if one.index >= own.start + len(own.ask.steps) - 1
            ]
            was_live = {index for index, _ in row} - {index for index, seen in row if seen.sighting}
            only_dead_clicks = len(row) == len(earlier) and not outcome.blocked
            is_sure = not was_live and (outcome.sighting or not earlier or only_dead_clicks)
            yield own.ask, outcome if is_sure else None


def batches(asks: Iterable[Ask]) -> Iterator[ReplayBatch]:
    """They follow from the asks and their order alone."""
    groups: dict[tuple[int, bool], list[Ask]] = defaultdict(list)
    for ask in asks:
        groups[ask.run, ask.alone].append(ask)
    for group in groups.values():
        yield from _chained(_by_path(group))


def _by_path(asks: list[Ask]) -> list[ReplayBatch]:
    made: list[ReplayBatch] = []
    for ask in sorted(asks, key=lambda one: -len(one.steps)):
        if not any(batch.take_in(ask) for batch in made):
            made.append(ReplayBatch(ask.steps, [_Watched(ask, len(ask.steps) - 1)]))
    return made


def _chained(parts: list[ReplayBatch]) -> list[ReplayBatch]:
    made: list[ReplayBatch] = []
    for part in sorted(parts, key=lambda one: not all(ask.leaves_little for ask in one.asks)):
        if not any(batch.go_on_with(part) for batch in made):
            made.append(part)
    return made


def _outcome(watched: _Watched, replayed: Replayed) -> Outcome:
    wanted, result, index = watched.ask.sighting, replayed.result, watched.index
    shots = Outcome(
        before=replayed.before.get(index),
        after=replayed.marks.get(wanted.selector or "") or replayed.after.get(index),
        trace=replayed.traces.get(index, replayed.trace),
        follows_others=watched.start > 0,
    )
    # A covered control, a hang and a crash block the very step that shows them.
    seen = replayed.sightings.get(index, [])
    if alike := [one for one in seen if (one.check, one.cause) == (wanted.check, wanted.cause)]:
        sighting = next((one for one in alike if one.site == wanted.site), alike[0])
        cleared = {at - watched.start: steps for at, steps in replayed.cleared.items() if at <= index}
        steered = {at - watched.start: step for at, step in replayed.steered.items()}
        path = with_cleared(with_presses(watched.ask.steps, steered), cleared)
        return replace(shots, sighting=sighting, path=path)
    if result.outcome == "blocked" and (result.step is None or result.step <= index):
        return Outcome(blocked=result.reason or "a step could not be carried out")
    return shots
