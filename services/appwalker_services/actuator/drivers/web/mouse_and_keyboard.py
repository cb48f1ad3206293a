"""The mouse and the keyboard, through the browser's own input pipeline."""

import math

from appwalker_services.actuator.driver import Impossible
from appwalker_services.actuator.drivers.web.frames import Frames, Position

LONG_PRESS_S = 0.8

_MODIFIERS = ("Alt", "Control", "ControlOrMeta", "Meta", "Shift")
_DRAG_MOVES = 8
_FIRST_MOVE_PX = 8


class Keyboard:
    def __init__(self, frames: Frames) -> None:
        self._frames = frames

    def press(self, key: str) -> None:
        self._frames.send_key(key)

    def press_chord(self, chord: str, key: str) -> None:
        names = [name for name in chord.removesuffix(key).split("+") if name]
        if unknown := next((name for name in names if name not in _MODIFIERS), None):
            raise Impossible(f'"{unknown}" is none of {", ".join(_MODIFIERS)}')
        self._frames.send_key(key, names)

    def select_all(self) -> None:
        self._frames.select_all()

    def type(self, text: str, *, one_by_one: bool = False) -> None:
        """The last character is a real key, for pages that listen to keys and not to input."""
        keys = text if one_by_one else text[-1:] if text[-1:].isascii() and text[-1:].isalnum() else ""
        if pasted := text[: len(text) - len(keys)]:
            self._frames.send_text(pasted)
        for key in keys if text else ["Delete"]:
            self.press(key)


class Mouse:
    def __init__(self, frames: Frames) -> None:
        self._frames = frames

    def move(self, point: Position) -> None:
        self._frames.send_pointer("move", point)

    def click(self, point: Position, gesture: str = "click") -> None:
        if gesture == "double_click":
            self._frames.send_double_click(point)
            return
        self._frames.send_pointer("down", point, is_right=gesture == "right_click")
        if gesture == "long_press":
            self._frames.cancelled.wait(LONG_PRESS_S)
        self._frames.send_pointer("up", point, is_right=gesture == "right_click")

    def drag(self, start: Position, end: Position) -> None:
        """In several moves, a frame apart, since libraries follow the pointer once a frame."""
        self._frames.send_pointer("down", start)
        # A library starts to drag after a few pixels, and measures from there.
        first = _FIRST_MOVE_PX / max(math.dist(start, end), _FIRST_MOVE_PX * _DRAG_MOVES)
        for part in (first, *(move / _DRAG_MOVES for move in range(1, _DRAG_MOVES + 1)), 1, 1):
            point = (start[0] + (end[0] - start[0]) * part, start[1] + (end[1] - start[1]) * part)
            self._frames.send_pointer("drag", point)
            self._frames.read("afterFrame")
        self._frames.send_pointer("up", end)
