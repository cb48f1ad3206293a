"""Carries out a step on its control."""

import base64
import mimetypes
from typing import Any

from appwalker.forms import sample_file
from appwalker.forms.rules import number_in
from appwalker.forms.samples import sample_names
from appwalker.records.base import Box, Point
from appwalker.records.evidence import Reach
from appwalker.records.step import Step
from appwalker.records.surface import Control, Observation
from appwalker.text.danger import is_harmless_choice
from appwalker.web.descriptions import description_of_drop
from appwalker_services.actuator.driver import Impossible, Patience, Target
from appwalker_services.actuator.drivers.web.frames import Frames
from appwalker_services.actuator.drivers.web.mouse_and_keyboard import Keyboard, Mouse
from appwalker_services.actuator.drivers.web.settling import settle
from appwalker_services.actuator.drivers.web.tab import call_of
from appwalker_services.actuator.drivers.web.widgets import WidgetInput
from appwalker_services.actuator.page.sources import function_source

_DRAWN_BY_BROWSER = ("date", "time", "datetime-local", "month", "week", "color", "range")
_CHOOSER = "window.__appwalkerChooser"


class Input:
    def __init__(self, frames: Frames) -> None:
        self._frames = frames
        self._keyboard = Keyboard(frames)
        self._mouse = Mouse(frames)

    def locate(self, step: Step) -> Target | None:
        """A step that has only a point of the page is pinned to the element under it."""
        chain = self._frames.enter(step.frames)
        found = self._frames.locate(step, chain[-1]) if chain else None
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
        self._mouse.move(point)

    def do(self, step: Step, value: str | None, target: Target | None) -> None:
        """`value` is the step's, with its placeholders filled in."""
        action = step.action_type
        if action == "scroll":
            self._frames.read("scrollToEnd", target is None, frame=target.handle[-1] if target else None)
        elif action == "translate":
            self._frames.read("translate")
        elif action == "press":
            if target:
                self._read(target, "focus", False)
            self._keyboard.press_chord(value or "Enter", step.key or "Enter")
        elif target is None:
            raise Impossible("the step names no control")
        elif action == "focus":
            self._read(target, "focus", False)
        elif action == "fill" and target.control.widget not in ("", "dropdown", "listbox"):
            WidgetInput(self._frames, step, target).fill(value or "")
        elif action == "fill":
            self._fill(target, value or "", is_given=step.is_given)
        elif action == "select":
            self._select(target, step, value)
        elif action in ("check", "uncheck"):
            if self._read(target, "isChecked") != (action == "check"):
                self._point(target, "click")
        elif action == "upload":
            self._upload(target, step, value)
        elif action == "drag":
            self._drag(target, step)
        else:
            self._point(target, action)

    def _point(self, target: Target, gesture: str) -> None:
        if target.point is None:
            # A styled checkbox often lies under its own picture.
            key = "Space" if target.control.field else "Enter" if target.takes_enter else None
            if key is None:
                raise Impossible("the pointer cannot reach it")
            if not self._read(target, "focus", False) and key == "Enter":
                raise Impossible("neither the pointer nor the keyboard can reach it")
            self._keyboard.press(key)
        elif gesture == "hover":
            self.move(target.point)
        else:
            if gesture == "double_click" and target.control.role == "button":
                self._read(target, "keepSecondClick")
            self._mouse.click(target.point, gesture)

    def _drag(self, target: Target, step: Step) -> None:
        drop = self._read(target, "drop", step.value)
        if not (drop and target.point):
            raise Impossible("there is no place to drop it")
        if not is_harmless_choice(drop["title"]):
            raise Impossible(f'to drop it on "{drop["title"]}" may destroy data')
        box, (left, top) = Box.model_validate(drop["box"]), self._frames.offset(step.frames, target.handle)
        step.value = drop["selector"]
        step.drop_description = step.drop_description or description_of_drop(drop["title"], drop["text"])
        # Past the middle, where a neighbour gives way.
        down = 0.75 if top + box.y > target.point[1] else 0.25
        self._mouse.drag(target.point, (left + box.x + box.width / 2, top + box.y + box.height * down))

    def _read(self, target: Target, name: str, *arguments: object) -> Any:
        return self._frames.read(name, *arguments, frame=target.handle[-1])

    def _fill(self, target: Target, text: str, *, is_given: bool) -> None:
        field = target.control.field
        kind = field.kind if field else "text"
        if is_given and field and kind == "range":
            least, most, wanted = (number_in(one) for one in (field.min or "0", field.max or "100", text))
            if least is None or most is None or wanted is None or not least <= wanted <= most:
                raise Impossible(f"it goes from {field.min or 0} to {field.max or 100}")
        if kind in _DRAWN_BY_BROWSER:
            self._read(target, "setValue", text)
            return
        self._read(target, "focus", kind != "code")
        if kind == "code":
            self._keyboard.select_all()
        self._keyboard.type(text, one_by_one=bool(field and field.max_length == 1))

    def _select(self, target: Target, step: Step, label: str | None) -> None:
        if target.control.tag != "select":
            WidgetInput(self._frames, step, target).choose(label)
        elif not self._read(target, "choose", label):
            raise Impossible(f'it has no option "{step.value}"' if step.value else "it has no option")

    def _upload(self, target: Target, step: Step, name: str | None) -> None:
        """The file is made in the page, so that a browser on another machine needs none."""
        if target.control.tag == "input" and target.control.field:
            self._read(target, "setFile", *_file(name or "sample.txt"))
            return
        self.aim(step, target)
        self._run(target, f"void ({_CHOOSER} = {function_source('file_chooser.js')}())")
        try:
            self._point(target, "click")
            settle(self._frames, Patience())
        finally:
            accept = self._run(target, f"{_CHOOSER}.end()")
        if accept is None:
            raise Impossible("it opens no file chooser")
        step.value = step.value or sample_names(accept, target.control.name)[0]
        self._run(target, call_of(f"{_CHOOSER}.give", *_file(name or step.value)))

    def _run(self, target: Target, expression: str) -> Any:
        """In the page's own world."""
        call = self._frames.context.tab.start(target.handle[-1], expression, isolated=False)
        return self._frames.gather([call])[0]


def _file(name: str) -> tuple[str, str, str]:
    return name, mimetypes.guess_type(name)[0] or "", base64.b64encode(sample_file(name)).decode()
