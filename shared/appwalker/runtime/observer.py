"""What a worker tells whoever keeps its metrics."""

from collections.abc import Mapping
from typing import Literal

from appwalker.runtime.messages import Message

ItemOutcome = Literal["done", "failed", "given_up", "lost"]


class Observer:
    """This one keeps none."""

    def attempted(self, kind: str, outcome: ItemOutcome, attempt: int, seconds: float) -> None:
        pass

    def completed(self, message: Message, gained: Mapping[str, int]) -> None:
        """Once for each item. `gained` is how far it moved its machine's counters."""

    def walk_broke(self) -> None:
        pass

    def job_taken(self, *, accepted: bool) -> None:
        pass
