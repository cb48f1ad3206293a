"""Carries out a step on a device, by touch or with a remote control."""

from typing import Literal

from appwalker.records.evidence import Reach
from appwalker.records.step import Step
from appwalker_services.actuator.driver import Impossible, PageChanged, Target
from appwalker_services.actuator.drivers.native.device import Device, Direction, Key
from appwalker_services.actuator.drivers.native.focus_graph import DIRECTIONS, FocusGraph
from appwalker_services.actuator.drivers.native.reader import ScreenReader, value_of
from appwalker_services.actuator.drivers.native.remote_control import Journey, RemoteControl
from appwalker_services.actuator.drivers.native.views import NativeView, shared_area
from appwalker_services.actuator.drivers.native.watch import ScreenWatch

MAX_SWIPES = 8
_KEYS: dict[str, Key] = {"ArrowUp": "up", "ArrowDown": "down", "ArrowLeft": "left", "ArrowRight": "right"}


class DeviceInput:
    def __init__(
        self,
        device: Device,
        watch: ScreenWatch,
        kind: Literal["touch", "dpad"],
        graphs: dict[str, FocusGraph],
    ) -> None:
        self.is_touch = kind == "touch"
        self._device = device
        self._watch = watch
        self._graphs = graphs
        self._out_of_reach: set[tuple[str, str]] = set()

    def aim(self, step: Step, target: Target) -> None:
        view, keyboard = self._view_of(target), self._watch.present().screen.keyboard
        # Nothing tells whether the app listens. What a second try shows decides.
        target.box, target.reach = view.box, Reach(listener="unknown", handler="page")
        if target.control.obscured:
            target.obstacle = "it is behind a dialog"
        elif self.is_touch and keyboard and all(shared_area(view.box, keyboard)):
            target.obstacle = "it is behind the keyboard"
        elif self.is_touch:
            target.point = view.middle
        else:
            self._focus(step, target, view)

    def do(self, step: Step, value: str | None, target: Target | None) -> None:
        action = step.action_type
        if action == "back" or step.key == "Escape":
            self._press("back")
        elif action == "scroll":
            self._scroll()
        elif action == "press" and step.key in _KEYS:
            self._press(_KEYS[step.key])
        elif target is None or action not in (
            "click",
            "long_press",
            "check",
            "uncheck",
            "fill",
            "press",
            "focus",
        ):
            raise Impossible(f"a device has no {action.replace('_', ' ')}")
        else:
            if target.point is None:
                self.aim(step, target)
            self._use(step, value or "", target)

    def deny(self, prompt: ScreenReader) -> None:
        """The one thing that is ever pressed outside the app."""
        button = prompt.screen.refusal
        assert button
        if self.is_touch:
            self._device.tap(button.middle)
        elif RemoteControl(prompt, {}, self._arrow).go_to(button).presses is not None:
            self._device.press("select")

    def has_lost_focus(self) -> bool:
        """A screen may give the focus only at the first key."""
        reader = self._watch.present()
        is_usable = any(not (one.disabled or one.obscured) for one in reader.controls.values())
        if self.is_touch or reader.focused or not is_usable:
            return False
        return not any(self._guarded_arrow(direction).focused for direction in DIRECTIONS)

    def _use(self, step: Step, value: str, target: Target) -> None:
        view, action = self._view_of(target), step.action_type
        if target.point is None:
            raise Impossible(target.obstacle)
        if action == "focus" or (action.endswith("check") and view.is_checked == (action == "check")):
            return
        if action == "press" and step.key != "Enter":
            raise Impossible(f"a device has no key {step.key}")
        if action == "long_press" and not self.is_touch:
            raise Impossible("a key cannot be held")
        self._check_front()
        if self.is_touch:
            self._device.tap(target.point, is_held=action == "long_press")
        elif view.role != "textbox":
            self._device.press("select")
        if view.role != "textbox":
            return
        self._check_front()
        if action == "fill":
            self._watch.untouched.setdefault(target.control.selector, value_of(view))
            self._device.type(value, replacing=len(view.text))
        elif action == "press":
            self._device.press("enter")
        self._device.hide_keyboard()

    def _focus(self, step: Step, target: Target, view: NativeView) -> None:
        assert target.reach
        reader = self._watch.present()
        place, journey = (reader.url, target.control.selector), Journey(None)
        if place not in self._out_of_reach:
            journey = RemoteControl(reader, self._graphs, self._guarded_arrow).go_to(view, step.presses or ())
        if journey.presses is None:
            self._out_of_reach.add(place)
            target.reach.takes_no_focus, target.obstacle = True, "the arrow keys cannot bring the focus to it"
            return
        reader = self._watch.present()
        assert reader.focused
        step.presses, target.reach.focus_trap = journey.presses, journey.trap
        target.handle, target.point = [reader.selectors.paths[reader.focused]], reader.focused.middle
        target.box = reader.focused.box

    def _scroll(self) -> None:
        """With a remote control, a list follows the focus."""
        reader = self._watch.present()
        scrolling = [one.box for one in reader.views if one.scrolls]
        if not (self.is_touch and scrolling):
            raise Impossible("there is nothing to swipe")
        box = max(scrolling, key=lambda one: one.width * one.height)
        x = box.x + box.width / 2
        for _ in range(MAX_SWIPES):
            self._check_front()
            self._device.swipe((x, box.y + box.height * 0.75), (x, box.y + box.height * 0.25))
            before, reader = reader.state, self._watch.read()
            if reader.state == before:
                return

    def _view_of(self, target: Target) -> NativeView:
        if not (found := self._watch.present().selectors.select(target.handle[0])):
            raise PageChanged("The control is gone.")
        return found[0]

    def _press(self, key: Key) -> None:
        self._check_front()
        self._device.press(key)

    def _arrow(self, direction: Direction) -> ScreenReader:
        self._device.press(direction)
        return self._watch.read()

    def _guarded_arrow(self, direction: Direction) -> ScreenReader:
        """A focus that seems not to have moved may still be on its way."""
        before = self._watch.present()
        self._press(direction)
        after = self._watch.read()
        has_stayed = (before.focused and before.focused.box) == (after.focused and after.focused.box)
        return self._watch.read() if has_stayed else after

    def _check_front(self) -> None:
        if self._device.front() != "app":
            self._watch.is_over = True
            raise PageChanged("Another app has come to the front.")
