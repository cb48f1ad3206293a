"""The frontier service: decides what to try next, and owns the walk's life."""

from collections.abc import Sequence

from appwalker.records.guidance import Advice
from appwalker.records.job import WalkJob
from appwalker.runtime.messages import (
    Advised,
    AskModel,
    CleanedUp,
    Drained,
    Expanded,
    Message,
    MissionEnded,
    ReadSpec,
    SpecRead,
    StartWalk,
    TakeMore,
    Tallied,
    Withdraw,
)
from appwalker.runtime.service import Machine, Service, Work
from appwalker.settings import Settings
from appwalker_services.frontier.machine import Frontier


class FrontierService(Service):
    name = "frontier"
    remembers = (StartWalk, Expanded, TakeMore, Tallied, Advised, MissionEnded, SpecRead, Drained, CleanedUp)
    model_threads = 5
    """As many as one walk has open at once."""

    def __init__(self, settings: Settings | None = None) -> None:
        self._settings = settings
        self.model_name = settings.model if settings else None

    def machine(self, job: WalkJob) -> Machine:
        return Frontier(job)

    def handle(self, message: Message, work: Work) -> Sequence[Message]:
        from appwalker_services.frontier.model_guide.asking import advice_on, read_spec, withdraw

        if isinstance(message, ReadSpec):
            return [read_spec(message, self._settings or Settings(), work)]
        if isinstance(message, Withdraw):
            withdraw(message.name, work)
            return []
        assert isinstance(message, AskModel)
        return [Advised(name=message.name, advice=advice_on(message, self._settings or Settings(), work))]

    def give_up(self, message: Message, reason: str) -> Sequence[Message] | None:
        if isinstance(message, ReadSpec):
            return [SpecRead(name=message.name, failure=reason)]
        if isinstance(message, AskModel):
            return [Advised(name=message.name, advice=Advice(lack="broken"))]
        return [] if isinstance(message, Withdraw) else None
