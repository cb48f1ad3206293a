"""The deduper as a service."""

from appwalker.messages import Conclude, Replayed, Sighted
from appwalker.records.job import WalkJob
from appwalker.service import Machine, Service
from appwalker_services.deduper.machine import Deduper


class DeduperService(Service):
    name = "deduper"
    remembers = (Sighted, Replayed, Conclude)

    def machine(self, job: WalkJob) -> Machine:
        return Deduper(job.config.ignore)
