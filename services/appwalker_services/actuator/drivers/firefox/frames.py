"""Input, and the way into a frame, over BiDi."""

import sys
from collections.abc import Sequence

from appwalker_services.actuator.driver import Impossible
from appwalker_services.actuator.drivers.firefox.context import UserContext
from appwalker_services.actuator.drivers.web.calls import Json
from appwalker_services.actuator.drivers.web.frames import Frames, PointerEvent, Position
from appwalker_services.actuator.drivers.web.tab import call_of
from appwalker_services.actuator.page.sources import function_source

_MAX_KEYED_CHARS = 80
_KEYS = {
    "Backspace": "\ue003", "Tab": "\ue004", "Enter": "\ue006", "Shift": "\ue008", "Control": "\ue009",
    "Alt": "\ue00a", "Escape": "\ue00c", "Space": " ", "PageUp": "\ue00e", "PageDown": "\ue00f",
    "End": "\ue010", "Home": "\ue011", "ArrowLeft": "\ue012", "ArrowUp": "\ue013", "ArrowRight": "\ue014",
    "ArrowDown": "\ue015", "Delete": "\ue017", "Meta": "\ue03d",
    "ControlOrMeta": "\ue03d" if sys.platform == "darwin" else "\ue009",
    **{f"F{number}": chr(0xE030 + number) for number in range(1, 13)},
}  # fmt: skip


class BidiFrames(Frames):
    context: UserContext

    def send_key(self, key: str, modifiers: Sequence[str] = ()) -> None:
        if key not in _KEYS and len(key) != 1:
            raise Impossible(f'"{key}" is no key that Firefox is sent')
        keys = [_KEYS.get(one, one) for one in (*modifiers, key)]
        downs = [{"type": "keyDown", "value": one} for one in keys]
        self._act("key", [*downs, *({"type": "keyUp", "value": one} for one in reversed(keys))])

    def send_text(self, text: str) -> None:
        """BiDi has only keys. Those for a line break or a tab would leave the field."""
        if len(text) <= _MAX_KEYED_CHARS and text.isascii() and text.isprintable():
            self._act("key", [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")])
        else:
            tab, call = self.context.tab, call_of(function_source("insert_text.js"), text)
            self.gather([tab.start(frame, call, isolated=True) for frame in self.app_frames()])

    def send_pointer(self, event: PointerEvent, point: Position, *, is_right: bool = False) -> None:
        move = {"type": "pointerMove", "x": int(point[0]), "y": int(point[1])}
        down, up = ({"type": kind, "button": 2 if is_right else 0} for kind in ("pointerDown", "pointerUp"))
        actions: dict[PointerEvent, list[Json]] = {
            "move": [move],
            "drag": [move],
            "down": [move, down],
            "up": [up],
        }
        self._act("pointer", actions[event])

    def send_double_click(self, point: Position) -> None:
        """Firefox counts clicks by itself, and only within one call."""
        self.send_pointer("move", point)
        self._act("pointer", [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp") * 2])

    def _act(self, kind: str, actions: list[Json]) -> None:
        source = {"type": kind, "id": kind, "actions": actions}
        self.wait(
            self.context.connection.post(
                "input.performActions", context=self.context.tab.id, actions=[source]
            )
        )

    def _frame_at(self, selector: str, parent: str) -> str | None:
        call = call_of("reader", "element", selector) + "?.contentWindow"
        found = self.wait(self.context.tab.start(parent, call, isolated=True)).get("result", {})
        return str(found["value"]["context"]) if found.get("type") == "window" else None
