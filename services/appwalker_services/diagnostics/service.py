"""The diagnostics service: judges evidence, and decides replays."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from appwalker.checks import Context
from appwalker.model import Model, model_for
from appwalker.records.evidence import Evidence
from appwalker.records.expectation import UNMET
from appwalker.records.finding import ACCESSIBILITY, VISUAL_JUDGE
from appwalker.records.scenario import ScenarioResult
from appwalker.runtime import messages
from appwalker.runtime.messages import Message, Noticed, Replayed, Sighted
from appwalker.runtime.service import Service, Work
from appwalker.settings import Settings
from appwalker.web.scope import Scope
from appwalker_services.diagnostics.assertions import result_of, unknown_check, unmet_again
from appwalker_services.diagnostics.experimenting import judge_experiments, proposals_for
from appwalker_services.diagnostics.judging import CheckResults, candidate_of, judge
from appwalker_services.diagnostics.missions import with_errors
from appwalker_services.diagnostics.new_faults import new_fault, with_scenes
from appwalker_services.diagnostics.registry import Registry, discover
from appwalker_services.diagnostics.source_maps import SourceMaps
from appwalker_services.diagnostics.source_places import placed
from appwalker_services.diagnostics.visual_judge.replays import NO_MODEL, judge_replay, needs_judge, unjudged
from appwalker_services.diagnostics.visual_judge.screens import judge_screen, screens_to_judge


class DiagnosticsService(Service):
    name = "diagnostics"
    model_threads = 2

    def __init__(self, settings: Settings | None = None) -> None:
        self._settings = settings
        self._source_maps = SourceMaps()

    def handle(self, message: Message, work: Work) -> Sequence[Message]:
        match message:
            case messages.CheckEvidence():
                model = self._model(work)
                sighted = self._sighted(message, work)
                return [sighted, *(screens_to_judge(message.evidence, model, work) if model else ())]
            case messages.CheckReplay(replay=replay):
                replayed = self._replayed(message, work)
                if not needs_judge(replay, replayed):
                    return [replayed]
                if work.job.config.mode == "mechanical":
                    return [unjudged(replay, replayed, NO_MODEL)]
                return [messages.RejudgeScreenshot(replay=replay, replayed=replayed)]
            case messages.CheckMission():
                return self._mission_checked(message, work)
            case messages.JudgeScreenshot():
                seen = self._judge(message.evidence, work).unfolded
                measured = {kind for one in seen for kind in one.traits.measures}
                return [judge_screen(message, measured, self._model(work), work)]
            case messages.RejudgeScreenshot():
                return [judge_replay(message, self._model(work), work)]
        raise TypeError(f"Diagnostics takes no {message.kind} message.")

    def give_up(self, message: Message, reason: str) -> Sequence[Message] | None:
        if isinstance(message, messages.CheckEvidence):
            return [Sighted(seq=message.seq, notes=[f"Some actions were not judged: {reason}"])]
        if isinstance(message, messages.CheckReplay):
            result = ScenarioResult(outcome="blocked", reason=f"The replay was not judged: {reason}")
            return [Replayed(replay_id=message.replay.replay_id, asker=message.replay.asker, result=result)]
        if isinstance(message, messages.RejudgeScreenshot):
            return [unjudged(message.replay, message.replayed, f"the model did not judge it again: {reason}")]
        if isinstance(message, messages.CheckMission) and message.pursued:
            unchecked = {"outcome": "not_run", "end": "error", "reason": f"It was not judged: {reason}"}
            not_run = message.pursued.result.model_copy(update=unchecked)
            return [message.pursued.model_copy(update={"result": not_run})]
        if isinstance(message, messages.JudgeScreenshot | messages.CheckMission):
            return [Noticed(name=message.item_id, notes=[f"A page was not judged: {reason}"])]
        return None

    def _model(self, work: Work) -> Model | None:
        return model_for(self._settings, work) if self._settings else None

    @cached_property
    def _registry(self) -> Registry:
        return discover()

    def _judge(self, evidence: Evidence, work: Work, threw_before: bool = False) -> CheckResults:
        return judge(evidence, self._context(evidence, work, threw_before), self._registry)

    def _context(self, evidence: Evidence, work: Work, threw_before: bool = False) -> Context:
        original = self._source_maps.resolver(work.job.walk_id, evidence.source_maps, work.files.get)
        return Context(Scope.of(work.job), work.job.config, original, threw_before)

    def _sighted(self, message: messages.CheckEvidence, work: Work) -> Sighted:
        judged = [(evidence, self._judge(evidence, work)) for evidence in message.evidence]
        excused = defaultdict(list)
        for rule, name in sorted({one for _, result in judged for one in result.excused}):
            excused[rule].append(name)
        job, registry = work.job, self._registry
        context = Context(Scope.of(job), job.config)
        proposals, notes = proposals_for(message.evidence, context, registry, may_write=job.may_write)
        # Only here is it known what is installed.
        if unknown := registry.unknown_experiment(job.config.experiments):
            work.board.halt("internal_error")
        checks = [name for name in registry.checks if name != ACCESSIBILITY or job.config.accessibility]
        expects = bool(job.config.expectations or job.config.spec)
        return Sighted(
            seq=message.seq,
            candidates=[candidate_of(s, evidence) for evidence, result in judged for s in result.sightings],
            notes=list(dict.fromkeys([*(note for _, result in judged for note in result.notes), *notes])),
            checks=[*checks, VISUAL_JUDGE, *[UNMET] * expects, *registry.chosen(job.config.experiments)],
            about_checks={} if message.seq else registry.about_all,
            proposals=proposals,
            actions=message.actions,
            error=unknown and f"experiments: {unknown}.",
            excused=excused,
        )

    def _judge_in_a_row(self, run: Mapping[int, Evidence], work: Work) -> dict[int, CheckResults]:
        judged: dict[int, CheckResults] = {}
        threw = False
        for index, evidence in sorted(run.items()):
            threw = threw and not evidence.new_document
            judged[index] = self._judge(evidence, work, threw)
            threw = threw or bool(evidence.errors)
        return judged

    def _mission_checked(self, message: messages.CheckMission, work: Work) -> list[Message]:
        evidence = message.evidence
        for at in message.excused:
            evidence[at].speculative = True
        judged = self._judge_in_a_row(dict(enumerate(evidence)), work)
        candidates = [candidate_of(one, evidence[at]) for at in judged for one in judged[at].sightings]
        notes = list(dict.fromkeys(note for result in judged.values() for note in result.notes))
        answers: list[Message] = [Noticed(name=message.item_id, candidates=candidates, notes=notes)]
        if message.pursued and message.card:
            seen = [(len(evidence[at].steps), one) for at in judged for one in judged[at].unfolded]
            result = with_errors(message.pursued.result, message.card, seen)
            answers.append(message.pursued.model_copy(update={"result": result}))
        return answers

    def _replayed(self, message: messages.CheckReplay, work: Work) -> Replayed:
        replay, run, context = message.replay, message.run, Context(Scope.of(work.job), work.job.config)
        by_experiments = judge_experiments(replay.steps, run, context, self._registry)
        judged = self._judge_in_a_row(run.evidence, work)
        unmet = unmet_again(replay.expected, run, {index: j.unfolded for index, j in judged.items()})
        for index, seen in [*by_experiments.sightings.items(), *([(max(judged), unmet)] if unmet else [])]:
            own = judged[index]
            judged[index] = replace(own, unfolded=own.unfolded + seen, sightings=own.sightings + seen)
        for index, own in judged.items():
            evidence = run.evidence[index]
            mapped = self._context(evidence, work)
            judged[index] = replace(own, sightings=[placed(one, evidence, mapped) for one in own.sightings])
        result = result_of(replay.steps, run, {index: j.unfolded for index, j in judged.items()})
        if by_experiments.has_passed and result.outcome == "blocked":
            result = ScenarioResult(outcome="passed")
        if result.outcome == "passed":
            # An experiment judges only its own steps, so without them it could never fail.
            present = filter(None, (replay.steps[index].experiment for index in by_experiments.sightings))
            result = unknown_check(replay.steps, [*self._registry.checks, VISUAL_JUDGE, *present]) or result
        if result.outcome == "passed":
            result = new_fault(replay, run, judged, work.job.config.ignore) or result
        return Replayed(
            replay_id=replay.replay_id,
            asker=replay.asker,
            result=result,
            sightings=with_scenes(run, judged),
            follow_ups=by_experiments.follow_ups,
            cleared=run.cleared,
            steered=run.steered,
            before=run.before,
            after=run.after,
            marks=run.marks,
            trace=run.trace,
            traces=run.traces,
        )
