"""The deduper as a service."""

from collections.abc import Sequence

from appwalker.records.job import WalkJob
from appwalker.releases import history
from appwalker.releases.journal import enter_in_history
from appwalker.runtime.messages import Assemble, Message, RecordHistory
from appwalker.runtime.service import Machine, Service, Work
from appwalker_services.deduper.machine import Deduper


class DeduperService(Service):
    name = "deduper"
    remembers = Deduper.TAKES

    def machine(self, job: WalkJob) -> Machine:
        return Deduper(job)

    def handle(self, message: Message, work: Work) -> Sequence[Message]:
        assert isinstance(message, RecordHistory) and work.store
        return [Assemble(walk=enter_in_history(work.store, message.walk, message.known))]

    def give_up(self, message: Message, reason: str) -> Sequence[Message] | None:
        """A history that cannot be read must not cost the walk."""
        if not isinstance(message, RecordHistory):
            return None
        walk = history.with_totals(message.walk)
        walk.coverage.notes.insert(0, f"The app's history and verdicts were not applied: {reason}")
        return [Assemble(walk=walk)]
