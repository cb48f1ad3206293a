"""Takes the focus to a control with the arrow keys, and learns each screen's focus graph on the way."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from appwalker.text.masking import mask
from appwalker_services.actuator.driver import Impossible
from appwalker_services.actuator.drivers.native.device import Direction, Position
from appwalker_services.actuator.drivers.native.focus_graph import DIRECTIONS, FocusGraph
from appwalker_services.actuator.drivers.native.reader import ScreenReader
from appwalker_services.actuator.drivers.native.views import NativeView

MAX_PRESSES = 200
"""For one control."""
_WAYS: dict[Direction, Position] = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
_PX_PER_PRESS = 30
"""A key that is worth trying is tried near by first."""


@dataclass
class Journey:
    presses: list[Direction] | None
    """The shortest way that is known. None where every key was tried in every place, in vain."""
    trap: list[str] = field(default_factory=list)
    """The names of the controls among which the focus is now caught."""


class RemoteControl:
    """For one journey."""

    def __init__(
        self, reader: ScreenReader, graphs: dict[str, FocusGraph], press: Callable[[Direction], ScreenReader]
    ) -> None:
        self._reader = reader
        self._press = press
        self._screen = _screen_of(reader)
        self._places: dict[str, Position] = {}
        self._pressed: set[tuple[str, Direction]] = set()
        self._count = 0
        if not self._here:
            raise Impossible("nothing has the focus")
        self._graph = graphs.setdefault(self._screen, FocusGraph(self._here))

    def go_to(self, view: NativeView, guess: Sequence[Direction] = ()) -> Journey:
        """`guess` is the way that an earlier run took."""
        graph, start, goal = self._graph, self._here, _key_of(self._reader, view)
        for direction in guess if goal not in graph.routes(start, goal) else ():
            self._move(direction)
        if not self._seek(goal, lambda: self._here == goal):
            if self._trap():
                raise Impossible("the focus was caught on the way to it")
            return Journey(None)
        presses = graph.routes(start, goal).get(goal, [])
        has_way_back = self._seek(graph.entry, lambda: self._is_free(goal))
        trap = [] if has_way_back else self._trap()
        if not self._seek(goal, lambda: self._here == goal):
            raise Impossible("the focus does not come back to it")
        return Journey(presses, trap)

    @property
    def _here(self) -> str:
        view = self._reader.focused
        return _key_of(self._reader, view) if view else ""

    def _is_free(self, place: str) -> bool:
        """A screen whose first control has gone says nothing of a way back."""
        has_entry = any(_key_of(self._reader, one) == self._graph.entry for one in self._reader.controls)
        return not has_entry or self._graph.entry in self._graph.routes(place)

    def _trap(self) -> list[str]:
        """A few controls, that is, from which no key leads back to the rest."""
        caught, controls = self._graph.routes(self._here), self._reader.controls
        names = [one.name for view, one in controls.items() if _key_of(self._reader, view) in caught]
        if self._is_free(self._here) or 2 * len(names) > len(controls):
            return []
        self._graph.traps |= caught.keys()
        return names

    def _seek(self, goal: str, is_there: Callable[[], bool]) -> bool:
        """It gives up only on presses of its own, since the screen may have changed since the others."""
        while not is_there():
            self._places |= {_key_of(self._reader, one): one.middle for one in self._reader.controls}
            routes = self._graph.routes(self._here, goal)
            untried = [
                (place, way) for place in routes for way in DIRECTIONS if (place, way) not in self._pressed
            ]
            if route := routes.get(goal):
                self._move(route[0])
            elif untried:
                place, way = min(
                    untried, key=lambda one: self._cost(one[0], one[1], goal, len(routes[one[0]]))
                )
                for direction in [*routes[place], way]:
                    expected = self._graph.moves.get((self._here, direction))
                    if self._move(direction) != expected:
                        break
            else:
                return False
        return True

    def _cost(self, place: str, way: Direction, goal: str, presses: int) -> tuple[bool, bool, float]:
        """First the keys that were never tried, and of those the ones that point at the goal."""
        (x, y), (to_x, to_y) = self._places.get(place, (0, 0)), self._places.get(goal, (0, 0))
        gain = (to_x - x) * _WAYS[way][0] + (to_y - y) * _WAYS[way][1]
        distance = math.hypot(to_x - x, to_y - y)
        return (place, way) in self._graph.moves, gain <= 0, distance - gain / 100 + presses * _PX_PER_PRESS

    def _move(self, direction: Direction) -> str:
        self._count += 1
        if self._count > MAX_PRESSES:
            raise Impossible(f"the focus did not get there in {MAX_PRESSES} presses")
        before, self._reader = self._here, self._press(direction)
        if _screen_of(self._reader) != self._screen or not self._here:
            # So that the next journey goes another way.
            self._graph.moves[before, direction] = before
            raise Impossible("an arrow key took the focus off the screen")
        self._graph.moves[before, direction] = self._here
        self._pressed.add((before, direction))
        return self._here


def _screen_of(reader: ScreenReader) -> str:
    return f"{reader.url} {bool(reader.dialog)}"


def _key_of(reader: ScreenReader, view: NativeView) -> str:
    """A row keeps it while its list scrolls."""
    control = reader.controls.get(view)
    if (
        control
        and control.name
        and not control.selector.startswith("#")
        and (control.record or not control.namesakes)
    ):
        return f"{control.name} | {control.record}" if control.record else mask(control.name)
    return reader.selectors.best(view)
