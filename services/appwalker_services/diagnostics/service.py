"""The diagnostics service: judges evidence, and decides replays."""

from collections.abc import Sequence
from functools import cached_property

from appwalker.messages import Judge, JudgeReplay, Message, Replayed, Sighted
from appwalker.records.evidence import Evidence
from appwalker.records.scenario import ScenarioResult
from appwalker.scope import Scope
from appwalker.service import Service, Work
from appwalker.settings import Settings
from appwalker_services.diagnostics.assertions import result_of, unknown_check
from appwalker_services.diagnostics.context import Context
from appwalker_services.diagnostics.judging import Judgement, candidate_of, judge
from appwalker_services.diagnostics.registry import Registry, discover
from appwalker_services.diagnostics.source_maps import SourceMaps


class DiagnosticsService(Service):
    name = "diagnostics"
    thinkers = 2

    def __init__(self, settings: Settings | None = None) -> None:
        self._settings = settings
        self._source_maps = SourceMaps()

    def handle(self, message: Message, work: Work) -> Sequence[Message]:
        if isinstance(message, Judge):
            return [self._sighted(message, work)]
        if isinstance(message, JudgeReplay):
            return [self._replayed(message, work)]
        raise TypeError(f"Diagnostics takes no {message.kind} message.")

    def give_up(self, message: Message, reason: str) -> Sequence[Message] | None:
        if isinstance(message, Judge):
            return [Sighted(seq=message.seq, notes=[f"Some actions were not judged: {reason}"])]
        if isinstance(message, JudgeReplay):
            result = ScenarioResult(outcome="blocked", reason=f"The replay was not judged: {reason}")
            return [Replayed(replay_id=message.replay.replay_id, asker=message.replay.asker, result=result)]
        return None

    @cached_property
    def _registry(self) -> Registry:
        return discover()

    def _judge(self, evidence: Evidence, work: Work, threw_before: bool = False) -> Judgement:
        original = self._source_maps.resolver(work.job.walk_id, evidence.source_maps, work.files.get)
        context = Context(Scope.of(work.job), work.job.config, original, threw_before)
        return judge(evidence, context, self._registry)

    def _sighted(self, message: Judge, work: Work) -> Sighted:
        judged = [(evidence, self._judge(evidence, work)) for evidence in message.evidence]
        return Sighted(
            seq=message.seq,
            candidates=[candidate_of(s, evidence) for evidence, result in judged for s in result.sightings],
            notes=list(dict.fromkeys(note for _, result in judged for note in result.notes)),
        )

    def _replayed(self, message: JudgeReplay, work: Work) -> Replayed:
        replay, run = message.replay, message.run
        judged: dict[int, Judgement] = {}
        threw = False
        for index, evidence in sorted(run.evidence.items()):
            threw = threw and not evidence.new_document
            judged[index] = self._judge(evidence, work, threw)
            threw = threw or bool(evidence.errors)
        result = result_of(replay.steps, run, {index: j.unfolded for index, j in judged.items()})
        if result.outcome == "passed":
            result = unknown_check(replay.steps, self._registry.checks) or result
        return Replayed(
            replay_id=replay.replay_id,
            asker=replay.asker,
            result=result,
            sightings={index: j.sightings for index, j in judged.items()},
            cleared=run.cleared,
            before=run.before,
            after=run.after,
            marks=run.marks,
            trace=run.trace,
        )
