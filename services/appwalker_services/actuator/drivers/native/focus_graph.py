"""Where each arrow key takes the focus on one screen, as far as that has been seen."""

from collections import deque
from dataclasses import dataclass, field

from appwalker_services.actuator.drivers.native.device import Direction

DIRECTIONS: tuple[Direction, ...] = ("down", "right", "up", "left")


@dataclass
class FocusGraph:
    entry: str
    """What had the focus when the screen was first seen."""
    moves: dict[tuple[str, Direction], str] = field(default_factory=dict)
    traps: set[str] = field(default_factory=set)
    """From these the focus was seen to have no way back."""

    def routes(self, start: str, goal: str = "") -> dict[str, list[Direction]]:
        """The fewest presses to each place that can be reached. They enter no trap but the goal's."""
        avoided = set() if {start, goal} & self.traps else self.traps
        found: dict[str, list[Direction]] = {start: []}
        waiting = deque([start])
        while waiting:
            here = waiting.popleft()
            for direction in DIRECTIONS:
                there = self.moves.get((here, direction))
                if there and there not in found and there not in avoided:
                    found[there] = [*found[here], direction]
                    waiting.append(there)
        return found
