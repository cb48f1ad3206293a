"""The walk's expectations, in rounds: side by side, the model's mends, the unmet ones alone, the proofs."""

from dataclasses import dataclass

from appwalker.missions.expectations import expectation_of, with_flows
from appwalker.missions.unmet import candidate_of
from appwalker.records.app_map import AppMap
from appwalker.records.config import WalkConfig
from appwalker.records.expectation import MAX_EXPECTATIONS, ExpectationCard, ExpectationResult
from appwalker.records.mission import MissionResult
from appwalker.records.spec import FailedExpectation, SpecQuestion, WrittenExpectation
from appwalker.runtime.messages import Message, MissionEnded, Noticed, ReadSpec, RunExpectation, SpecRead
from appwalker.text.formatting import one_line
from appwalker.text.masking import UNIQUE_TOKEN
from appwalker.views.app_map import map_as_text
from appwalker.views.steps import UNIQUE_IN_WORDS

MAX_MENDS = 2
_SEEN_CHARS = 600


@dataclass
class _Entry:
    given: ExpectationCard
    written: WrittenExpectation | None = None
    """As the model gave it."""
    result: MissionResult | None = None
    was_alone: bool = False

    @property
    def is_unmet(self) -> bool:
        return bool(self.result and self.result.failed)

    @property
    def problem(self) -> str:
        """Why it was not carried out."""
        if self.result is None:
            return self.given.problem or "The walk ended before it was checked."
        return "" if self.result.outcome == "finished" or self.is_unmet else self.result.reason


class ExpectationQueue:
    def __init__(self, config: WalkConfig) -> None:
        self._config = config
        self._entries = [_Entry(one) for one in config.expectations]
        self._map = AppMap()
        self._out: dict[str, _Entry] = {}
        self._sent = 0
        self._questions = 0
        self._has_written = False
        self._has_asked_for_proofs = False
        self.is_due = bool(config.expectations or config.spec)
        self.notes: list[str] = []

    def start(self, known: AppMap) -> list[Message]:
        """Nothing where there is nothing to run."""
        self.is_due, self._map = False, known
        for entry in self._entries:
            entry.given = with_flows(entry.given, known)
        return [self._ask([])] if self._config.spec else self._send(self._entries)

    def awaits(self, ended: MissionEnded) -> bool:
        return ended.name in self._out

    def take(self, ended: MissionEnded) -> list[Message]:
        self._out.pop(ended.name).result = ended.result
        self._has_written = self._has_written or bool(ended.tally.writes)
        return [] if self._out else self._next_round()

    def take_written(self, read: SpecRead) -> list[Message]:
        is_first = self._questions == 1
        if read.failure:
            self._questions = MAX_MENDS + 1
            self.notes.append(f"The model did not {'read the spec' if is_first else 'mend'}: {read.failure}")
        due = list(self._entries) if is_first else []
        mendable = {entry.written.that: entry for entry in self._mendable() if entry.written}
        for written in read.written:
            card = with_flows(
                expectation_of(written.card, "card", written.that, written.requirement), self._map
            )
            if is_first and len(self._entries) < MAX_EXPECTATIONS:
                self._entries.append(entry := _Entry(card, written))
                due.append(entry)
            elif mended := mendable.pop(written.that, None):
                mended.given, mended.written, mended.result = card, written, None
                due.append(mended)
        if not (is_first or due):
            self._questions = MAX_MENDS + 1
        return self._send(due) or self._next_round()

    def results(self) -> list[ExpectationResult]:
        return [self._result(entry) for entry in self._entries]

    def _next_round(self) -> list[Message]:
        if (mendable := self._mendable()) and self._questions <= MAX_MENDS:
            return [self._ask(mendable)]
        unmet = [entry for entry in self._entries if entry.is_unmet]
        # Side by side, one that writes may have moved what another counted.
        if self._has_written and self._sent > 1 and (again := [one for one in unmet if not one.was_alone]):
            return self._send(again, alone=True)
        self._has_asked_for_proofs = True
        candidates = [candidate_of(one.given.sentence, one.result) for one in unmet if one.result]
        return [Noticed(name="expectations", candidates=candidates)]

    def _mendable(self) -> list[_Entry]:
        return [entry for entry in self._entries if entry.written and entry.problem]

    def _ask(self, mendable: list[_Entry]) -> ReadSpec:
        self._questions += 1
        failed = [
            FailedExpectation(
                **dict(entry.written),
                problem=entry.problem,
                names_on_the_page=entry.result.nearest if entry.result else [],
            )
            for entry in mendable
            if entry.written
        ]
        question = SpecQuestion(map=map_as_text(self._map), not_carried_out=failed)
        return ReadSpec(name=str(self._questions), question=question)

    def _send(self, entries: list[_Entry], *, alone: bool = False) -> list[Message]:
        sent: list[Message] = []
        for entry in entries:
            if entry.given.card:
                self._sent += 1
                name, entry.was_alone = f"expectation-{self._sent}", alone
                self._out[name] = entry
                sent.append(RunExpectation(name=name, card=entry.given.card, alone=alone))
        return sent

    def _result(self, entry: _Entry) -> ExpectationResult:
        run, given = entry.result, entry.given
        result = ExpectationResult(
            sentence=given.sentence, requirement=given.requirement, outcome="not_carried_out"
        )
        result.seen = entry.problem or (run.seen if run else "")
        if entry.is_unmet and not self._has_asked_for_proofs:
            result.seen = f"It looked unmet, but the walk ended before it was replayed. {result.seen}"
        elif not entry.problem:
            result.outcome = "unmet" if entry.is_unmet else "met"
        result.seen = one_line(UNIQUE_TOKEN.sub(UNIQUE_IN_WORDS, result.seen), _SEEN_CHARS)
        if run:
            result.url, result.steps, result.screenshot = run.url, run.steps, run.screenshot
            result.page_text = UNIQUE_TOKEN.sub(UNIQUE_IN_WORDS, run.page_text)
            result.nearest, result.path = run.nearest, run.path if result.outcome == "met" else []
        return result
