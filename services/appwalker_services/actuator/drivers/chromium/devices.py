"""The mouse and the keyboard, through the browser's own input pipeline."""

import math

from appwalker_services.actuator.driver import Impossible
from appwalker_services.actuator.drivers.chromium.frames import Frames

LONG_PRESS_S = 0.8

Position = tuple[float, float]

_KEY_CODES = {
    "Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, "Space": 32, "PageUp": 33, "PageDown": 34, "End": 35,
    "Home": 36, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Delete": 46,
    "Shift": 16, "Control": 17, "Alt": 18, "Meta": 91,
    **{f"F{number}": 111 + number for number in range(1, 13)},
}  # fmt: skip
_MODIFIERS = {"Alt": 1, "Control": 2, "ControlOrMeta": 2, "Meta": 4, "Shift": 8}
_DRAG_MOVES = 8
_FIRST_MOVE_PX = 8


class Keyboard:
    def __init__(self, frames: Frames) -> None:
        self._frames = frames

    def press(self, key: str, modifiers: int = 0, commands: tuple[str, ...] = ()) -> None:
        text = {"Enter": "\r", "Space": " "}.get(key, key if len(key) == 1 else "")
        code = _KEY_CODES.get(key) or (ord(key.upper()) if len(key) == 1 and key.isalnum() else 0)
        name = key if len(key) > 1 else f"Digit{key}" if key.isdigit() else f"Key{key.upper()}"
        event = {"key": " " if key == "Space" else key, "code": name, "windowsVirtualKeyCode": code}
        event["modifiers"] = modifiers
        is_typed = text and modifiers in (0, _MODIFIERS["Shift"])
        typed = {"type": "keyDown", "text": text} if is_typed else {"type": "rawKeyDown"}
        self._frames.send("Input.dispatchKeyEvent", **event, **typed, commands=commands)
        self._frames.send("Input.dispatchKeyEvent", **event, type="keyUp")

    def press_chord(self, chord: str, key: str) -> None:
        names = [name for name in chord.removesuffix(key).split("+") if name]
        if unknown := next((name for name in names if name not in _MODIFIERS), None):
            raise Impossible(f'"{unknown}" is none of {", ".join(_MODIFIERS)}')
        self.press(key, sum({_MODIFIERS[name] for name in names}))

    def select_all(self) -> None:
        self.press("a", _MODIFIERS["Control"], ("selectAll",))

    def type(self, text: str, *, one_by_one: bool = False) -> None:
        """The last character is a real key, for pages that listen to keys and not to input."""
        keys = text if one_by_one else text[-1:] if text[-1:].isascii() and text[-1:].isalnum() else ""
        if pasted := text[: len(text) - len(keys)]:
            self._frames.send("Input.insertText", text=pasted)
        for key in keys if text else ["Delete"]:
            self.press(key)


class Mouse:
    def __init__(self, frames: Frames) -> None:
        self._frames = frames

    def move(self, point: Position) -> None:
        self._send("mouseMoved", point)

    def click(self, point: Position, gesture: str = "click") -> None:
        button, buttons = ("right", 2) if gesture == "right_click" else ("left", 1)
        for count in (1, 2) if gesture == "double_click" else (1,):
            self._send("mousePressed", point, button=button, buttons=buttons, clickCount=count)
            if gesture == "long_press":
                self._frames.cancelled.wait(LONG_PRESS_S)
            self._send("mouseReleased", point, button=button, buttons=0, clickCount=count)

    def drag(self, start: Position, end: Position) -> None:
        """In several moves, a frame apart, since libraries follow the pointer once a frame."""
        self._send("mousePressed", start, button="left", buttons=1, clickCount=1)
        # A library starts to drag after a few pixels, and measures from there.
        first = _FIRST_MOVE_PX / max(math.dist(start, end), _FIRST_MOVE_PX * _DRAG_MOVES)
        for part in (first, *(move / _DRAG_MOVES for move in range(1, _DRAG_MOVES + 1)), 1, 1):
            point = (start[0] + (end[0] - start[0]) * part, start[1] + (end[1] - start[1]) * part)
            self._send("mouseMoved", point, button="left", buttons=1)
            self._frames.read("afterFrame")
        self._send("mouseReleased", end, button="left", buttons=0, clickCount=1)

    def _send(self, kind: str, point: Position, **event: object) -> None:
        self._frames.context.tab.has_pointer = True
        self._frames.send("Input.dispatchMouseEvent", type=kind, x=point[0], y=point[1], **event)
