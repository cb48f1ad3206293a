"""The frontier service: decides what to try next, and owns the walk's life."""

from appwalker.messages import Drained, Expanded, Pursued, StartWalk, Tallied
from appwalker.records.job import WalkJob
from appwalker.service import Machine, Service
from appwalker.settings import Settings
from appwalker_services.frontier.machine import Frontier


class FrontierService(Service):
    name = "frontier"
    remembers = (StartWalk, Expanded, Tallied, Pursued, Drained)
    thinkers = 4

    def __init__(self, settings: Settings | None = None) -> None:
        self._settings = settings

    def machine(self, job: WalkJob) -> Machine:
        return Frontier(job)
