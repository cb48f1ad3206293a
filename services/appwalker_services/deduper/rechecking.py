"""Replays a baseline's findings and important scenarios around a walk.

Those that only read go first, and exploring starts when they are answered. Those that write would change what
the walk then sees, so they wait until it is over, and a finding that the walk saw again needs none.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from appwalker.records.baseline import Baseline
from appwalker.records.diff import Recheck
from appwalker.records.finding import Finding
from appwalker.records.job import WalkJob
from appwalker.records.scenario import ScenarioResult
from appwalker.records.step import Step
from appwalker.releases.matching import seen_again
from appwalker.releases.rechecks import moved, overall, result_for, runs_for, steps_for
from appwalker.releases.scenes import staged
from appwalker.runtime.messages import BEFORE_THE_CLOCK, Message, Replay, Replayed, StartWalk
from appwalker_services.deduper.attempt import UNANSWERED

_UNANSWERED = ScenarioResult(outcome="blocked", reason=UNANSWERED)
_NO_LOGIN = ScenarioResult(outcome="blocked", reason="it needs a login, and this walk has none")


@dataclass(eq=False)
class _Case:
    about: Recheck
    steps: list[Step]
    runs: int = 1
    finding: Finding | None = None
    gets_in: bool = False
    results: list[ScenarioResult] = field(default_factory=list)

    @property
    def writes(self) -> bool:
        return any(step.wrote for step in self.steps)

    @property
    def is_settled(self) -> bool:
        return len(self.results) == self.runs or any(one.outcome != "passed" for one in self.results)

    def recheck(self) -> Recheck:
        return self.about.model_copy(update=dict(overall(self.results) if self.is_settled else _UNANSWERED))


class Rechecking:
    def __init__(self, baseline: Baseline, job: WalkJob) -> None:
        self.known = baseline.findings
        self._cases: list[_Case] = []
        self._awaited: dict[str, _Case] = {}
        self._last: list[_Case] = []
        self._exploring = False
        for scenario in baseline.scenarios:
            title = scenario.title or scenario.name or scenario.scenario_id
            about = Recheck(outcome="blocked", scenario_id=scenario.scenario_id, title=title)
            case = _Case(about, moved(scenario.steps, scenario.app_url, job.app_url))
            case.gets_in = scenario.needs_login and scenario.got_in_by is not None
            self._add(case, scenario.needs_login, job)
        for finding in baseline.findings:
            about = Recheck(outcome="blocked", cause_key=finding.cause_key)
            steps = steps_for(staged(finding, baseline.findings, baseline.screens), baseline.app_url)
            steps = moved(steps, baseline.app_url, job.app_url)
            case = _Case(about, steps, runs_for(finding), finding, gets_in=baseline.got_in_by is not None)
            self._add(case, baseline.logged_in, job)

    @property
    def waiting(self) -> int:
        return len(self._awaited) + len(self._last)

    def start(self) -> list[Message]:
        # An important scenario goes first even if it writes: a time limit must not cost its answer.
        return self._send(case for case in self._cases if not (case.writes and case.finding)) + self._go_on()

    def finish(self, found: Sequence[Finding]) -> list[Message]:
        seen = [self.known[position] for position in seen_again(self.known, found)]
        self._last = [case for case in self._cases if not case.is_settled and case.finding not in seen]
        return self._go_on()

    def awaits(self, replayed: Replayed) -> bool:
        return replayed.replay_id in self._awaited

    def take(self, replayed: Replayed) -> list[Message]:
        case = self._awaited.pop(replayed.replay_id)
        case.results.append(result_for(replayed) if case.finding else replayed.result)
        return self._send([case]) + self._go_on()

    def rechecks(self) -> list[Recheck]:
        return [case.recheck() for case in self._cases]

    def _add(self, case: _Case, needs_login: bool, job: WalkJob) -> None:
        # Logged out, the steps would end on a login page, which shows no bug and would pass.
        if needs_login and job.login_profile is None and not case.gets_in:
            case.results.append(_NO_LOGIN)
        self._cases.append(case)

    def _go_on(self) -> list[Message]:
        if self._awaited:
            return []
        if not self._exploring:
            self._exploring = True
            return [StartWalk()]
        return self._send([self._last.pop(0)]) if self._last else []

    def _send(self, cases: Iterable[_Case]) -> list[Message]:
        sent: list[Message] = []
        for case in cases:
            if not case.is_settled:
                replay_id = f"recheck-{self._cases.index(case)}-{len(case.results)}"
                self._awaited[replay_id] = case
                sent.append(
                    Replay(
                        replay_id=replay_id,
                        asker="deduper",
                        priority=BEFORE_THE_CLOCK,
                        steps=case.steps,
                        gets_in=case.gets_in,
                    )
                )
        return sent
