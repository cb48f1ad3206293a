"""The emitter's memory of one walk: the shortest path to each finding that a replay has confirmed."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from appwalker.records.walk import Walk
from appwalker.runtime.messages import Assemble, AwaitVerdicts, Message, Proven, Publish, Replay, Replayed
from appwalker.text.masking import digest
from appwalker.views.steps import in_words
from appwalker_services.emitter.scenarios import (
    SCENARIO_SEVERITIES,
    scenario_for,
    scenario_of_expectation,
    scenario_of_mission,
)
from appwalker_services.emitter.shrinking import Shrink

SHRINK_PRIORITY = 2


class Emitter:
    def __init__(self) -> None:
        self._shrinks: dict[str, Shrink] = {}
        self._waiting: dict[str, list[Shrink]] = defaultdict(list)
        self._answers: dict[str, Replayed] = {}
        self._assembled = False

    def apply(self, message: Message) -> Sequence[Message]:
        if self._assembled:
            return []
        match message:
            case Proven(finding=finding) if finding.by_model or finding.rests_on_reading:
                return []
            case Proven(finding=finding) if finding.finding_id not in self._shrinks:
                shrink = self._shrinks[finding.finding_id] = Shrink(finding, message.sighting, message.missed)
                return self._advance(shrink)
            case Replayed() if message.replay_id in self._waiting:
                self._answers[message.replay_id] = message
                return [sent for one in self._waiting.pop(message.replay_id) for sent in self._advance(one)]
            case Assemble():
                self._assembled = True
                return [self._publish(message.walk.model_copy(deep=True))]
        return []

    def progress(self) -> Mapping[str, int]:
        return {"shrinking": sum(map(len, self._waiting.values()))}

    def _advance(self, shrink: Shrink) -> list[Message]:
        """Findings that try the same steps share one replay, whether it is under way or answered."""
        while steps := shrink.trying:
            if steps == shrink.missed:
                shrink.take([], {})
                continue
            replay_id = "shrink-" + digest(steps)
            if answer := self._answers.get(replay_id):
                blocked_at = answer.result.step if answer.result.outcome == "blocked" else None
                shrink.take(
                    answer.sightings.get(len(steps) - 1, []), answer.cleared, blocked_at, answer.steered
                )
                continue
            self._waiting[replay_id].append(shrink)
            if len(self._waiting[replay_id]) > 1:
                break
            return [
                Replay(
                    replay_id=replay_id,
                    asker="emitter",
                    priority=SHRINK_PRIORITY,
                    steps=steps,
                    locates_hangs=False,
                )
            ]
        return []

    def _publish(self, walk: Walk) -> AwaitVerdicts | Publish:
        scenarios = []
        for finding in walk.findings:
            if shrink := self._shrinks.get(finding.finding_id):
                finding.path = shrink.best
                finding.steps = in_words(shrink.best)
                if finding.expect and shrink.scene:
                    finding.expect.scene = shrink.scene
            # A judgement cannot be replayed with no model, and would block the run of its folder.
            if finding.severity in SCENARIO_SEVERITIES and not finding.by_model:
                scenarios.append(scenario_for(walk, finding))
                finding.scenario_id = scenarios[-1].scenario_id
        for mission in walk.missions:
            if mission.outcome == "finished":
                scenarios.append(scenario_of_mission(walk, mission))
                mission.scenario_id = scenarios[-1].scenario_id
        of_findings = {finding.finding_id: finding.scenario_id for finding in walk.findings}
        for result in walk.expectations:
            result.scenario_id = of_findings.get(result.finding_id or "")
            if result.outcome == "met":
                scenario = scenario_of_expectation(walk, result)
                scenarios += [scenario] * all(one.scenario_id != scenario.scenario_id for one in scenarios)
                result.scenario_id = scenario.scenario_id
        walk.scenario_ids = [scenario.scenario_id for scenario in scenarios]
        walk.totals.scenarios_emitted = len(scenarios)
        if scenarios and walk.config.mining_verification == "polling":
            return AwaitVerdicts(walk=walk, scenarios=scenarios)
        return Publish(walk=walk, scenarios=scenarios)
