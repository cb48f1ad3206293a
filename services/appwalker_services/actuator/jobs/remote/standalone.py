"""What stands in for a walk's files and shared state, for a browser that belongs to no walk."""

import contextlib
from collections.abc import Sequence

from appwalker.records.scenario import Scenario
from appwalker.records.walk import EndReason, Walk


class NoFiles:
    """The open browser belongs to no walk, and stores nothing."""

    def put(self, path: str, data: bytes) -> None:
        pass

    def get(self, path: str) -> bytes | None:
        return None

    def publish(self, walk: Walk, scenarios: Sequence[Scenario]) -> None:
        pass


class PrivateState:
    """Shared with no other browser."""

    def __init__(self) -> None:
        self._values: dict[str, str] = {}

    def first(self, name: str) -> bool:
        return True

    def get(self, name: str) -> str | None:
        return self._values.get(name)

    def set(self, name: str, value: str) -> None:
        self._values[name] = value

    def lock(self, name: str) -> contextlib.nullcontext[None]:
        return contextlib.nullcontext()

    def add(self, name: str, amount: int) -> int:
        total = int(self.get(f"count:{name}") or 0) + amount
        self.set(f"count:{name}", str(total))
        return total

    def limit_browsers(self, count: int) -> None:
        pass

    def halt(self, reason: EndReason) -> None:
        pass

    def linger(self) -> bool:
        return False
