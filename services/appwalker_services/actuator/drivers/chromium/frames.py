"""Input, and the way into a frame, over CDP."""

from collections.abc import Sequence
from typing import Any

from appwalker_services.actuator.drivers.chromium.context import CdpContext
from appwalker_services.actuator.drivers.web.calls import Json
from appwalker_services.actuator.drivers.web.frames import Frames, PointerEvent, Position
from appwalker_services.actuator.drivers.web.tab import call_of

_KEY_CODES = {
    "Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, "Space": 32, "PageUp": 33, "PageDown": 34, "End": 35,
    "Home": 36, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Delete": 46,
    "Shift": 16, "Control": 17, "Alt": 18, "Meta": 91,
    **{f"F{number}": 111 + number for number in range(1, 13)},
}  # fmt: skip
_MODIFIERS = {"Alt": 1, "Control": 2, "ControlOrMeta": 2, "Meta": 4, "Shift": 8}
_POINTER_EVENTS = {"move": "mouseMoved", "drag": "mouseMoved", "down": "mousePressed", "up": "mouseReleased"}


class CdpFrames(Frames):
    context: CdpContext

    def send(self, method: str, **params: Any) -> Json:
        return self.wait(self.context.tab.session.post(method, **params))

    def send_key(self, key: str, modifiers: Sequence[str] = (), commands: Sequence[str] = ()) -> None:
        held = sum({_MODIFIERS[name] for name in modifiers})
        text = {"Enter": "\r", "Space": " "}.get(key, key if len(key) == 1 else "")
        code = _KEY_CODES.get(key) or (ord(key.upper()) if len(key) == 1 and key.isalnum() else 0)
        name = key if len(key) > 1 else f"Digit{key}" if key.isdigit() else f"Key{key.upper()}"
        event = {"key": " " if key == "Space" else key, "code": name, "windowsVirtualKeyCode": code}
        event["modifiers"] = held
        is_typed = text and held in (0, _MODIFIERS["Shift"])
        typed = {"type": "keyDown", "text": text} if is_typed else {"type": "rawKeyDown"}
        self.send("Input.dispatchKeyEvent", **event, **typed, commands=commands)
        self.send("Input.dispatchKeyEvent", **event, type="keyUp")

    def select_all(self) -> None:
        self.send_key("a", ["Control"], ["selectAll"])

    def send_text(self, text: str) -> None:
        self.send("Input.insertText", text=text)

    def send_pointer(
        self, event: PointerEvent, point: Position, *, is_right: bool = False, count: int = 1
    ) -> None:
        button, held = ("right", 2) if is_right else ("left", 1)
        fields: Json = {} if event == "move" else {"button": button, "buttons": 0 if event == "up" else held}
        if event in ("down", "up"):
            fields["clickCount"] = count
        self.context.tab.has_pointer = True
        self.send("Input.dispatchMouseEvent", type=_POINTER_EVENTS[event], x=point[0], y=point[1], **fields)

    def send_double_click(self, point: Position) -> None:
        for count in (1, 2):
            self.send_pointer("down", point, count=count)
            self.send_pointer("up", point, count=count)

    def _frame_at(self, selector: str, parent: str) -> str | None:
        tab = self.context.tab
        call = tab.start(parent, call_of("reader", "element", selector), isolated=True, by_value=False)
        if not (handle := self.wait(call)["result"].get("objectId")):
            return None
        node = self.wait(tab.session_of(parent).post("DOM.describeNode", objectId=handle))["node"]
        frame: str = node.get("frameId", "")
        return frame if tab.has_frame(frame) else None
