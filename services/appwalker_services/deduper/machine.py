"""The deduper's memory of one walk: sightings in, replays out, and findings once they stand."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from appwalker.records.base import SEVERITIES
from appwalker.records.finding import Candidate
from appwalker.records.job import WalkJob
from appwalker.releases.ignoring import is_ignored
from appwalker.runtime.messages import (
    Conclude,
    ExplorationIdle,
    LoadBaseline,
    Message,
    Noticed,
    Proven,
    RecordHistory,
    Replayed,
    Sighted,
)
from appwalker_services.deduper import keys
from appwalker_services.deduper.attempt import RUNS
from appwalker_services.deduper.batching import Ask, ReplayBatch, batches
from appwalker_services.deduper.cause import Cause
from appwalker_services.deduper.conclusion import conclude
from appwalker_services.deduper.experimenting import Experimenting
from appwalker_services.deduper.rechecking import Rechecking

COUNTERS = ("candidates", "proving", "reproduced", "flaky", "dropped", "blocked", *SEVERITIES)


class Deduper:
    TAKES = (LoadBaseline, Noticed, Sighted, Replayed, ExplorationIdle, Conclude)

    def __init__(self, job: WalkJob) -> None:
        self._job = job
        self._rules = job.config.ignore
        self._rechecking: Rechecking | None = None
        self._experimenting = Experimenting(has_share="all" in job.config.experiments)
        self._checks: set[str] = set()
        self._about: dict[str, str] = {}
        self._error: str | None = None
        self._early: dict[int, Sighted] = {}
        self._next_seq = 0
        self._causes: dict[str, Cause] = {}
        self._ignored: set[str] = set()
        self._excused: dict[str, set[str]] = defaultdict(set)
        self._notes: list[str] = []
        self._awaited: dict[str, ReplayBatch] = {}
        self._severities: Counter[str] = Counter()
        self._concluded = False

    def apply(self, message: Message) -> Sequence[Message]:
        if self._concluded:
            return []
        match message:
            case Sighted():
                return self._take_in_order(message)
            case Noticed():
                return self._send(self._take(message))
            case LoadBaseline():
                self._rechecking = Rechecking(message.baseline, self._job)
                return self._rechecking.start()
            case ExplorationIdle() if self._rechecking:
                return self._rechecking.finish([one for c in self._causes.values() if (one := c.finding())])
            case Replayed() if self._rechecking and self._rechecking.awaits(message):
                return self._rechecking.take(message)
            case Replayed() if self._experimenting.awaits(message):
                candidates, follow_ups = self._experimenting.take(message)
                return [*self._send(self._add(candidates)), *follow_ups]
            case Replayed() if message.replay_id in self._awaited:
                return self._take_answer(message)
            case Conclude():
                return [self._conclude(message)]
        return []

    def progress(self) -> Mapping[str, int]:
        counts = Counter[str](cause.standing for cause in self._causes.values()) + self._severities
        counts["candidates"] = len(self._causes)
        rechecking = {"rechecking": self._rechecking.waiting} if self._rechecking else {}
        return {name: counts[name] for name in COUNTERS} | rechecking

    def _take_in_order(self, sighted: Sighted) -> list[Message]:
        """Which sighting of a cause is the first must not depend on which browser was quicker."""
        if sighted.seq >= self._next_seq:
            self._early[sighted.seq] = sighted
        for rule, names in sighted.excused.items():
            self._excused[rule].update(names)
        self._checks.update(sighted.checks)
        self._about |= sighted.about_checks
        self._error = self._error or sighted.error
        sent: list[Message] = []
        while self._next_seq in self._early:
            due = self._early.pop(self._next_seq)
            sent += [*self._send(self._take(due)), *self._experimenting.start(due)]
            self._next_seq += 1
        return sent

    def _take(self, sighted: Sighted | Noticed) -> list[Ask]:
        self._notes += sighted.notes
        return self._add(sighted.candidates)

    def _add(self, candidates: Iterable[Candidate]) -> list[Ask]:
        asks = []
        for candidate in candidates:
            finding_id = keys.finding_id(candidate)
            if is_ignored(self._rules, candidate):
                self._ignored.add(finding_id)
                continue
            cause = self._causes.setdefault(finding_id, Cause(finding_id))
            cause.add(candidate)
            asks += _next_asks(cause)
        return asks

    def _take_answer(self, replayed: Replayed) -> list[Message]:
        asks: list[Ask] = []
        proven: list[Message] = []
        for ask, outcome in self._awaited.pop(replayed.replay_id).read(replayed):
            attempt, cause = ask.attempt, self._causes[ask.attempt.finding_id]
            asks += [Ask(attempt, run) for run in attempt.take(ask.run, outcome)]
            if attempt.verdict != "pending":
                proven += self._announce(cause)
                asks += _next_asks(cause)
        # Which answer brought them depends on timing, so they are batched with no other path.
        return proven + self._send(replace(ask, alone=True) for ask in asks)

    def _announce(self, cause: Cause) -> list[Message]:
        finding = cause.finding()
        if finding is None or is_ignored(self._rules, cause.witness):
            return []
        self._severities[finding.severity] += 1
        return [Proven(finding=finding, sighting=cause.witness.sighting, missed=cause.missed_guess)]

    def _send(self, asks: Iterable[Ask]) -> list[Message]:
        replays = [(batch.replay(), batch) for batch in batches(asks) if not _hold_back(batch)]
        self._awaited |= {replay.replay_id: batch for replay, batch in replays}
        return [replay for replay, _ in replays]

    def _conclude(self, message: Conclude) -> RecordHistory:
        self._concluded = True
        for seq in sorted(self._early):
            self._take(self._early[seq])
            self._experimenting.start(self._early[seq])
        # Users write rules from the report, whose message is the replay's.
        wanted = {key: c for key, c in self._causes.items() if not is_ignored(self._rules, c.witness)}
        ignored = (self._ignored | self._causes.keys()) - wanted.keys()
        walk = conclude(message, list(wanted.values()), ignored=len(ignored), notes=self._notes)
        walk.coverage.excused = {rule: len(names) for rule, names in sorted(self._excused.items())}
        walk.checks = sorted(self._checks)
        walk.about_checks = {one.check: self._about.get(one.check, "") for one in walk.findings}
        proven = {key for key, cause in self._causes.items() if cause.finding()}
        walk.experiments = self._experimenting.runs(proven | self._ignored)
        if self._error:
            walk.status, walk.error = "error", self._error
        self._severities = Counter(finding.severity for finding in walk.findings)
        if self._rechecking is None:
            return RecordHistory(walk=walk)
        walk.rechecks = self._rechecking.rechecks()
        return RecordHistory(walk=walk, known=self._rechecking.known)


def _hold_back(batch: ReplayBatch) -> bool:
    """A guess may miss, so a second run that would cost a replay of its own waits for the first."""
    steps = batch.steps
    waits = all(a.attempt.is_guess and a.run == 1 and a.steps == steps and not a.alone for a in batch.asks)
    for ask in batch.asks if waits else ():
        ask.attempt.holds_second_run = True
    return waits


def _next_asks(cause: Cause) -> list[Ask]:
    attempt = cause.next_attempt()
    return [Ask(attempt, run) for run in range(RUNS)] if attempt else []
