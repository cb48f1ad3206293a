"""Sends one replay for each subject of each experiment. What that shows is a candidate like any other."""

from collections.abc import Collection
from dataclasses import dataclass, field

from appwalker.records.experiment import ExperimentRun, Proposal
from appwalker.records.finding import Candidate, Place
from appwalker.records.step import Step
from appwalker.runtime.messages import Replay, Replayed, Sighted
from appwalker.text.masking import digest
from appwalker.web.urls import rough_route
from appwalker_services.deduper import keys
from appwalker_services.deduper.attempt import UNANSWERED
from appwalker_services.deduper.experiment_share import ExperimentShare

MAX_FOLLOW_UPS = 12
"""For each subject."""
PRIORITY = 1
"""In turn with new links, so that a large app does not keep experiments from their share."""


@dataclass
class _Subject:
    first: Proposal
    untold: dict[str, str] = field(default_factory=dict)
    """For each replay that was sent, why it has no result."""
    finding_ids: set[str] = field(default_factory=set)

    def record(self, proven: Collection[str]) -> ExperimentRun:
        place, reasons = self.first.place, [why.rstrip(".") for why in self.untold.values() if why]
        run = ExperimentRun(
            experiment=self.first.experiment,
            route_template=rough_route(place.url),
            subject=self.first.subject,
            target_label=place.target_label,
            outcome="passed",
        )
        if any(one in proven for one in self.finding_ids):
            run.outcome = "found"
        elif not self.untold:
            run.outcome, run.reason = "over_budget", "experiments had used their share of the walk"
        elif UNANSWERED in reasons:
            run.outcome, run.reason = "over_budget", UNANSWERED
        elif reasons or self.finding_ids:
            run.outcome, run.reason = "inconclusive", next(iter(reasons), "what it saw was not proven")
        return run


class Experimenting:
    def __init__(self, *, has_share: bool) -> None:
        self._share = ExperimentShare(is_limited=has_share)
        self._subjects: dict[tuple[str, str], _Subject] = {}
        self._sent: dict[str, tuple[_Subject, Proposal]] = {}

    def awaits(self, replayed: Replayed) -> bool:
        return replayed.replay_id in self._sent

    def start(self, sighted: Sighted) -> list[Replay]:
        """Given in the order of the expansions, the same ones run with any number of workers."""
        for proposal in sighted.proposals:
            if (proposal.experiment, proposal.subject) not in self._subjects:
                self._subjects[proposal.experiment, proposal.subject] = _Subject(proposal)
                self._share.add(proposal)
        due = self._share.release(sighted.actions)
        return [
            replay for one in due for replay in self._send(self._subjects[one.experiment, one.subject], one)
        ]

    def take(self, replayed: Replayed) -> tuple[list[Candidate], list[Replay]]:
        """What the checks see on the way is left out: an experiment may provoke it."""
        subject, proposal = self._sent[replayed.replay_id]
        steps = [*proposal.path, *proposal.steps]
        candidates = [
            Candidate(sighting=one, steps=steps[: index + 1], **_place(proposal, steps[index]).model_dump())
            for index, seen in sorted(replayed.sightings.items())
            for one in seen
            if one.check == subject.first.experiment
        ]
        subject.finding_ids.update(map(keys.finding_id, candidates))
        has_result = candidates or replayed.follow_ups
        subject.untold[replayed.replay_id] = "" if has_result else replayed.result.reason
        follow_ups = (
            one.model_copy(update={"path": one.path or proposal.path, "place": proposal.place})
            for one in replayed.follow_ups
        )
        return candidates, [replay for one in follow_ups for replay in self._send(subject, one)]

    def runs(self, proven: Collection[str]) -> list[ExperimentRun]:
        """`proven` are the ids of the walk's findings."""
        return [one.record(proven) for one in self._subjects.values()]

    def _send(self, subject: _Subject, proposal: Proposal) -> list[Replay]:
        names = [subject.first.subject, *([] if proposal is subject.first else [proposal.subject])]
        replay_id = "experiment-" + digest(subject.first.experiment, *names)
        if replay_id in self._sent or len(subject.untold) > MAX_FOLLOW_UPS:
            return []
        self._sent[replay_id], subject.untold[replay_id] = (subject, proposal), UNANSWERED
        steps = [*proposal.path, *proposal.steps]
        return [Replay(replay_id=replay_id, asker="deduper", priority=PRIORITY, steps=steps, is_trial=True)]


def _place(proposal: Proposal, step: Step) -> Place:
    """The step's own, where the experiment ended before its last."""
    if step is proposal.steps[-1]:
        return proposal.place
    url = (step.page_url or proposal.place.url).removesuffix("#")
    return Place(url=url, selector=step.selector, target_label=step.target_label)
