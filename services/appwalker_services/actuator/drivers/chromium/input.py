"""Mouse and keyboard input, through the browser's own input pipeline."""

import base64
import mimetypes
from typing import Any

from appwalker.forms import sample_file
from appwalker.records.base import Box, Point
from appwalker.records.evidence import Reach
from appwalker.records.step import Step
from appwalker.records.surface import Control, Observation
from appwalker_services.actuator.driver import Impossible, Patience, Target
from appwalker_services.actuator.drivers.chromium.frames import Frames
from appwalker_services.actuator.drivers.chromium.settling import settle

LONG_PRESS_S = 0.8

_DRAWN_BY_BROWSER = ("date", "time", "datetime-local", "month", "week", "color", "range")
_KEY_CODES = {
    "Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, "Space": 32, "PageUp": 33, "PageDown": 34, "End": 35,
    "Home": 36, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Delete": 46,
    "Shift": 16, "Control": 17, "Alt": 18, "Meta": 91,
    **{f"F{number}": 111 + number for number in range(1, 13)},
}  # fmt: skip
_MODIFIERS = {"Alt": 1, "Control": 2, "ControlOrMeta": 2, "Meta": 4, "Shift": 8}
_FOUND_BY = {"action_type", "selector", "alternatives", "target_label", "role", "namesakes", "spot", "point"}


class Input:
    def __init__(self, frames: Frames) -> None:
        self._frames = frames

    def locate(self, step: Step) -> Target | None:
        """A step that has only a point of the page is pinned to the element under it."""
        chain = self._frames.enter(step.frames)
        wanted = step.model_dump(include=_FOUND_BY)
        found = self._frames.read("locate", wanted, frame=chain[-1]) if chain else None
        if not chain or not found:
            return None
        target = Target(Observation.model_validate(found), chain)
        target.control.frames = step.frames
        if found["offset"]:
            step.selector, step.alternatives = target.control.selector, target.control.alternatives
            step.point = Point.model_validate(found["offset"])
        return target

    def aim(self, step: Step, target: Target) -> None:
        """Scroll to the target, and find a point at which the pointer meets it."""
        selectors, offset = target.control.frames, step.point and step.point.model_dump()
        found = self._read(target, "aim", bool(selectors), step.action_type == "hover", offset)
        left, top = self._frames.offset(selectors, target.handle)
        point, box = found["point"], found["box"]
        target.point = (point["x"] + left, point["y"] + top) if point else None
        target.scrolled = found["scrolled"]
        target.box = Box.model_validate(box | {"x": box["x"] + left, "y": box["y"] + top})
        target.reach = Reach.model_validate(found["reach"])
        dismisser = found["dismisser"]
        target.dismisser = Control.model_validate(dismisser | {"frames": selectors}) if dismisser else None

    def move(self, point: tuple[float, float]) -> None:
        self._mouse("mouseMoved", x=point[0], y=point[1])

    def do(self, step: Step, value: str | None, target: Target | None) -> None:
        """`value` is the step's, with its placeholders filled in."""
        action = step.action_type
        if action == "scroll":
            self._frames.read("scrollToEnd", target is None, frame=target.handle[-1] if target else None)
        elif action == "press":
            if target:
                self._read(target, "focus", False)
            self._press_chord(value or "Enter", step.key or "Enter")
        elif target is None:
            raise Impossible("the step names no control")
        elif action == "focus":
            self._read(target, "focus", False)
        elif action == "fill":
            self._fill(target, value or "")
        elif action == "select":
            self._select(target, step, value)
        elif action in ("check", "uncheck"):
            if self._read(target, "isChecked") != (action == "check"):
                self._point(target, "click")
        elif action == "upload":
            self._upload(target, value or "sample.txt")
        else:
            self._point(target, action)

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

    def _press_chord(self, chord: str, key: str) -> None:
        names = [name for name in chord.removesuffix(key).split("+") if name]
        if unknown := next((name for name in names if name not in _MODIFIERS), None):
            raise Impossible(f'"{unknown}" is none of {", ".join(_MODIFIERS)}')
        self.press(key, sum({_MODIFIERS[name] for name in names}))

    def _point(self, target: Target, gesture: str) -> None:
        if target.point is None:
            # A styled checkbox often lies under its own picture.
            key = "Space" if target.control.field else "Enter" if target.takes_enter else None
            if key is None:
                raise Impossible("the pointer cannot reach it")
            if not self._read(target, "focus", False) and key == "Enter":
                raise Impossible("neither the pointer nor the keyboard can reach it")
            self.press(key)
        elif gesture == "hover":
            self.move(target.point)
        else:
            button, buttons = ("right", 2) if gesture == "right_click" else ("left", 1)
            for count in (1, 2) if gesture == "double_click" else (1,):
                event = {"x": target.point[0], "y": target.point[1], "button": button, "clickCount": count}
                self._mouse("mousePressed", buttons=buttons, **event)
                if gesture == "long_press":
                    self._frames.cancelled.wait(LONG_PRESS_S)
                self._mouse("mouseReleased", buttons=0, **event)

    def _read(self, target: Target, name: str, *arguments: object) -> Any:
        return self._frames.read(name, *arguments, frame=target.handle[-1])

    def _mouse(self, kind: str, **event: object) -> None:
        self._frames.context.tab.has_pointer = True
        self._frames.send("Input.dispatchMouseEvent", type=kind, **event)

    def _fill(self, target: Target, text: str) -> None:
        field = target.control.field
        kind = field.kind if field else "text"
        if kind in _DRAWN_BY_BROWSER:
            self._read(target, "setValue", text)
            return
        self._read(target, "focus", kind != "code")
        if kind == "code":
            self.press("a", _MODIFIERS["Control"], ("selectAll",))
        # The last character is a real key, for pages that listen to keys and not to input.
        one_by_one = bool(field and field.max_length == 1)
        keys = text if one_by_one else text[-1:] if text[-1:].isascii() and text[-1:].isalnum() else ""
        if pasted := text[: len(text) - len(keys)]:
            self._frames.send("Input.insertText", text=pasted)
        for key in keys if text else ["Delete"]:
            self.press(key)

    def _select(self, target: Target, step: Step, label: str | None) -> None:
        if target.control.tag == "select":
            if not self._read(target, "choose", label):
                raise Impossible(f'it has no option "{step.value}"' if step.value else "it has no option")
            return
        self.aim(step, target)
        self._point(target, "click")
        settle(self._frames, Patience())
        chosen = self._read(target, "findOption", label)
        if chosen is None and target.control.tag == "input":
            self._fill(target, label or "a")
            settle(self._frames, Patience())
            chosen = self._read(target, "findOption", label)
        if chosen is not None:
            step.value = chosen
            self.aim(step, target)
            self._point(target, "click")
        elif target.control.tag != "input":
            self.press("Escape")
            raise Impossible("its list did not open")

    def _upload(self, target: Target, name: str) -> None:
        """Made in the page, so that a browser on another machine needs no file."""
        content = base64.b64encode(sample_file(name)).decode()
        self._read(target, "setFile", name, mimetypes.guess_type(name)[0] or "", content)
