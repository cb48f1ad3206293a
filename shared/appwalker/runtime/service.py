"""What a service implements, and what the worker that runs it provides."""

import threading
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from appwalker.records.job import WalkJob
from appwalker.records.login import Login
from appwalker.records.scenario import Scenario
from appwalker.records.walk import EndReason, Walk
from appwalker.runtime.messages import Message, ServiceName
from appwalker.storage.stores import Store

if TYPE_CHECKING:
    from appwalker.runtime.checkpoints import Checkpoints
    from appwalker.runtime.ledger import Ledger
    from appwalker.runtime.remote_calls import CallQueue


class Files(Protocol):
    """One walk's folder in the object store."""

    def put(self, path: str, data: bytes) -> None: ...

    def get(self, path: str) -> bytes | None: ...

    def publish(self, walk: Walk, scenarios: Sequence[Scenario]) -> None:
        """Store `walk.json` and make the walk and its scenarios findable by id."""


class SharedState(Protocol):
    """What the workers of one walk share while it runs. Values are encrypted where a vault key is set."""

    def first(self, name: str) -> bool:
        """True for the first caller with this name."""

    def get(self, name: str) -> str | None: ...

    def set(self, name: str, value: str) -> None: ...

    def add(self, name: str, amount: int) -> int:
        """Add to a counter that starts at 0, and return its new value."""

    def lock(self, name: str) -> AbstractContextManager[object]: ...

    def limit_browsers(self, count: int) -> None: ...

    def halt(self, reason: EndReason) -> None:
        """Call off the walk's browser work."""

    def linger(self) -> bool:
        """Keep the walk waiting for called-off work for a few seconds. False where it is not to wait."""


@dataclass(frozen=True)
class Work:
    job: WalkJob
    attempt: int
    """From 1."""
    files: Files
    board: SharedState
    login: Login | None
    """Given to the actuator only."""
    cancelled: threading.Event
    """Set when the item is called off or its lease is lost: return what there is, at once."""
    alone: bool = False
    """The item has failed before and has the worker to itself, so a failure now is its own doing."""
    checkpoints: "Checkpoints | None" = None
    store: Store | None = None
    """For what outlasts the walk."""


class Machine(Protocol):
    """A service's memory of one walk: a pure function of the messages that it has taken.

    The ledger keeps those messages in order, so any worker can build the machine again.
    """

    def apply(self, message: Message) -> Sequence[Message]: ...

    def progress(self) -> Mapping[str, int]:
        """Counters for whoever watches the walk."""


class Service:
    name: ServiceName
    remembers: tuple[type[Message], ...] = ()
    """The messages that go to the walk's `machine`. All others go to `handle`."""
    model_threads: int = 0
    """How many messages that wait for a model it handles at once, beside its other work."""
    drives: Sequence[str] = ("chromium",)
    """An actuator's browsers and devices."""
    takes_any_job: bool = True
    """False for a fleet's tester with no Chromium. It takes those that were given to it by its name."""

    def machine(self, job: WalkJob) -> Machine:
        raise NotImplementedError

    def handle(self, message: Message, work: Work) -> Sequence[Message]:
        """Do the work and return what follows from it. It may run twice, and on several threads at once."""
        raise NotImplementedError

    def give_up(self, message: Message, reason: str) -> Sequence[Message] | None:
        """What follows from a message that failed every attempt. None ends the walk with an error."""
        return None

    def attend(self, line: "CallQueue", ledger: "Ledger") -> None:
        """An actuator takes the next call to its open browsers. The worker calls this again and again."""
        line.next()

    def allowance(self, busy: int) -> int | None:
        """How many of the worker's threads may be at work, asked again and again. None: always all."""
        return None

    def close(self) -> None:
        """Release what the service holds."""
