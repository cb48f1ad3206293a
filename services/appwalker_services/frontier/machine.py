"""The frontier's memory of one walk. It takes results in the order in which it sent the work."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from appwalker.records.job import WalkJob
from appwalker.records.snapshot import Snapshot
from appwalker.runtime import messages
from appwalker_services.frontier.expectation_queue import ExpectationQueue
from appwalker_services.frontier.mission_queue import MissionQueue
from appwalker_services.frontier.planning.agenda import Slice
from appwalker_services.frontier.planning.explorer import Explorer
from appwalker_services.frontier.record import conclude, map_of
from appwalker_services.frontier.tallies import Tallies

if TYPE_CHECKING:
    from appwalker_services.frontier.model_guide.guide import Guide

MOST_SENT_AT_ONCE = 48
"""One slow answer may have held up hundreds, and a fleet idles while they are taken."""


class Frontier:
    def __init__(self, job: WalkJob) -> None:
        self._job = job
        self._explorer = Explorer(job)
        self._tallies = Tallies()
        self._mission_queue = MissionQueue(job.config.missions)
        self._expectations = ExpectationQueue(job.config)
        self._guide = _guide_for(job, self._explorer)
        self._early: dict[int, messages.Expanded] = {}
        self._drained: messages.Drained | None = None
        self._next_seq = 0
        self._actions = 0

    def apply(self, message: messages.Message) -> Sequence[messages.Message]:
        match message:
            case messages.StartWalk():
                return self._release()
            case messages.Expanded():
                return self._take_in_order(message)
            case messages.TakeMore():
                return self._take_due()
            case messages.Tallied():
                self._tallies.add(message.tally)
            case messages.MissionEnded() if self._expectations.awaits(message):
                self._tallies.add(message.tally)
                return self._expectations.take(message)
            case messages.SpecRead():
                return self._expectations.take_written(message)
            case messages.MissionEnded() if self._mission_queue.take(message):
                self._tallies.add(message.tally)
            case messages.Advised() if self._guide:
                self._guide.take(message)
                return self._release()
            case messages.Drained():
                for seq in sorted(self._early):  # those before them were called off
                    self._take(self._early.pop(seq))
                self._drained = message
                return self._check(message) or [self._clean_up(message) or self._conclude(message)]
            case messages.CleanedUp() if self._drained:
                self._tallies.left_behind.take(message)
                self._tallies.add(message.tally)
                return [self._conclude(self._drained)]
        return []

    def progress(self) -> Mapping[str, int]:
        graph = self._explorer.graph
        own = {"states": len(graph.states), "transitions": graph.transition_count, "actions": self._actions}
        return own | self._guide.counters() if self._guide else own

    def snapshot(self) -> Snapshot:
        """For whoever watches the walk. Taking one changes nothing."""
        graph = self._explorer.graph.final()
        untried = self._explorer.coverage.untried(graph.ids, graph.routes)
        guided = self._guide.state() if self._guide else None
        return Snapshot(
            notes=guided.notes if guided else [],
            ai_state=guided.model_dump(mode="json") if guided else None,
            states=graph.states,
            transitions=graph.transitions,
            untried=untried,
            state_ids=graph.ids,
            missions=self._mission_queue.so_far(),
        )

    def _check(self, drained: messages.Drained) -> list[messages.Message]:
        start = self._explorer.start
        is_sound = drained.halted in (None, "time_limit") and not (drained.fatal or self._tallies.fatal)
        if not (self._expectations.is_due and is_sound and start and start.result == "done"):
            return []
        return self._expectations.start(map_of(self._explorer, self._explorer.graph.final()))

    def _clean_up(self, drained: messages.Drained) -> messages.CleanUp | None:
        left_behind = self._tallies.left_behind
        if not (self._job.config.clean_up and left_behind.records()):
            return None
        if drained.halted in (None, "time_limit") and not (drained.fatal or self._tallies.fatal):
            return left_behind.clean_up()
        ending = "was stopped" if drained.halted == "stopped" else "failed"
        left_behind.skip_clean_up(f"the walk {ending} before its clean-up")
        return None

    def _conclude(self, drained: messages.Drained) -> messages.Conclude:
        ending = conclude(self._job, drained, self._explorer, self._tallies, self._actions)
        ending.walk.missions = self._mission_queue.results()
        ending.walk.expectations = self._expectations.results()
        ending.walk.coverage.notes[:0] = self._expectations.notes
        if self._guide:
            self._guide.enter_in(ending.walk)
        return ending

    def _take_in_order(self, message: messages.Expanded) -> list[messages.Message]:
        if message.seq not in self._explorer.agenda.out or message.seq in self._early:
            return []
        self._early[message.seq] = message
        self._tallies.add(message.tally)
        self._tallies.left_behind.note_pages(message.trials)
        self._actions += sum(trial.actions for trial in message.trials)
        if message.tester:
            self._tallies.testers[message.tester] += 1
        return self._take_due() if message.seq == self._next_seq else []

    def _take_due(self) -> list[messages.Message]:
        sent: list[messages.Message] = []
        while self._next_seq in self._early:
            if len(sent) >= MOST_SENT_AT_ONCE:
                return [*sent, messages.TakeMore(seq=self._next_seq)]
            self._take(self._early.pop(self._next_seq))
            self._next_seq += 1
            sent += self._release()
        return sent

    def _take(self, message: messages.Expanded) -> None:
        part = self._explorer.agenda.close(message.seq, sum(trial.actions for trial in message.trials))
        arrivals = self._explorer.take(part, message.trials)
        if self._guide:
            self._guide.took(part, message.trials, arrivals)

    def _release(self) -> list[messages.Message]:
        if self._tallies.fatal:
            return self._guide.halt() if self._guide else []
        agenda = self._explorer.agenda
        parts, questions = self._guide.release() if self._guide else (list(agenda.release()), [])
        sent = [*(self._expand(seq, part) for seq, part in parts), *questions]
        start = self._explorer.start
        return [*sent, *self._mission_queue.send()] if start and start.result == "done" else sent

    def _expand(self, seq: int, part: Slice) -> messages.Expand:
        node = part.node
        only_links = all(offer.action.href for offer in part.offers)
        revisits = self._explorer.revisits
        pages = {} if only_links else revisits.near(node.url, self._explorer.flows.count)
        expand = messages.Expand(
            seq=seq,
            state_id=node.state.id if node.state else None,
            look=node.fingerprint,
            url=node.url,
            path=node.path,
            shortcut=node.short if node.short != node.path else [],
            actions=[offer.action for offer in part.offers],
            budget=part.budget,
            bad_ways=self._explorer.ways_back.bad,
            revisit=pages,
            routed=[url for url in pages if url in revisits.routed],
        )
        expand.priority -= part.urgency
        return expand


def _guide_for(job: WalkJob, explorer: Explorer) -> "Guide | None":
    if job.config.mode == "mechanical":
        return None
    from appwalker_services.frontier.model_guide.guide import Guide

    return Guide(job, explorer)
