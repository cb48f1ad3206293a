"""How long to wait for what a page is still to get. What never comes is given less time at each wait."""

from collections.abc import Collection, Sequence

REPLY_S = (2.0, 1.0, 0.4)
"""For the reply to a socket's message. Some messages have none."""
MARK_S = (6.0, 2.0, 0.4)
"""For an attribute by which the page says that it waits for such a reply."""
SIGN_S = (5.0, 1.5, 0.3, 0.0)
"""For a skeleton, a spinner or an empty page."""


class Outstanding:
    """One kind of thing, during one wait. `memory` keeps the misses from wait to wait."""

    def __init__(self, patience_s: Sequence[float], memory: set[str]) -> None:
        self._patience_s = patience_s
        self._memory = memory
        self._since: dict[str, float] = {}
        self._given_up: set[str] = set()

    def awaits(self, names: Collection[str], now: float) -> bool:
        """Whether any of the things that are missing now has time left."""
        for name in self._since.keys() - names:
            # Only what was worth a long wait earns the next one.
            if now - self._since.pop(name) > self._patience_s[-1]:
                self._memory.difference_update(self._misses(name))
        for name in set(names) - self._given_up:
            left = [one for one in self._misses(name) if one not in self._memory]
            if now - self._since.setdefault(name, now) >= self._patience_s[-1 - len(left)]:
                self._give_up(name)
        return bool(self._since)

    def give_up(self) -> None:
        """Nothing is left that could bring them."""
        for name in list(self._since):
            self._give_up(name)

    def _give_up(self, name: str) -> None:
        del self._since[name]
        self._given_up.add(name)
        self._memory.update([one for one in self._misses(name) if one not in self._memory][:1])

    def _misses(self, name: str) -> list[str]:
        return [f"miss {number} of {name}" for number in range(1, len(self._patience_s))]
