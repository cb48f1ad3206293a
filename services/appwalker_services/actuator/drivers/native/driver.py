"""One run of an app on a device, as a `Driver`."""

import contextlib
import threading
from dataclasses import replace
from typing import Literal

from PIL.Image import Image

from appwalker.records.audit import Audit
from appwalker.records.base import Box
from appwalker.records.collection import Collection
from appwalker.records.evidence import OwnRow
from appwalker.records.inspection import FormView, Notice
from appwalker.records.login import SavedSession
from appwalker.records.step import Step
from appwalker.records.surface import Observation
from appwalker.web.urls import device_home
from appwalker_services.actuator import driver
from appwalker_services.actuator.drivers.native import pictures
from appwalker_services.actuator.drivers.native.audit import audit_of
from appwalker_services.actuator.drivers.native.device import Device
from appwalker_services.actuator.drivers.native.focus_graph import FocusGraph
from appwalker_services.actuator.drivers.native.input import DeviceInput
from appwalker_services.actuator.drivers.native.reader import ScreenReader, value_of
from appwalker_services.actuator.drivers.native.watch import ScreenWatch

_MAX_PROMPTS = 5
_TOAST_SHOWS_S = 0.25
_DENIED = "The system asked for a permission for the app, and the walk denied it."
_NOT_CLEARED = "This device cannot clear an app's data, so proofs began with a restart. See --install."


class DeviceDriver(driver.Driver):
    def __init__(
        self, device: Device, graphs: dict[str, FocusGraph], options: driver.DriverOptions, *, may_clear: bool
    ) -> None:
        kind = options.job.config.input or device.inputs[0]
        if kind not in device.inputs:
            raise driver.DeviceTrouble(f"This device takes no --input {kind}; it takes {device.inputs[0]}.")
        self._device = device
        self._is_proof = options.is_proof
        self._may_clear = may_clear
        self._home = device_home(options.job.app_url)
        self._watch = ScreenWatch(device, self._home, options.slow_endpoints, is_proof=options.is_proof)
        self._input = DeviceInput(device, self._watch, kind, graphs)
        self._launches = 0
        self._is_closed = False
        self._before: ScreenReader | None = None
        """The screen as the action began."""
        self._is_redrawn = False
        self._has_lost_focus = False
        self._watch.events.notes += device.notes

    @property
    def cancelled(self) -> threading.Event:
        return self._watch.cancelled

    @cancelled.setter
    def cancelled(self, event: threading.Event) -> None:
        self._watch.cancelled = event

    @property
    def window(self) -> driver.Window:
        reader, is_running = self._watch.reader, not self._watch.is_over
        url = reader.url if reader and is_running else self._before.url if self._before else self._home
        return driver.Window("app", url, None, self._launches, is_running and reader is not None)

    @property
    def windows(self) -> list[driver.Window]:
        return [self.window]

    @property
    def is_fit(self) -> bool:
        return not (self._watch.is_over or self._is_closed)

    def observe(self) -> Observation:
        page = self._watch.present().page()
        page.scrolls &= self._input.is_touch
        for control in page.controls if not self._input.is_touch else ():
            control.gestures = [one for one in control.gestures if one == "click"]
        return page

    def audit(self) -> Audit:
        return audit_of(self._watch.present()).model_copy(update={"has_lost_focus": self._has_lost_focus})

    def text(self) -> str:
        return self._watch.present().text

    def form_state(self) -> FormView:
        reader = self._watch.present()
        return FormView(
            text=reader.text,
            values={
                one.selector: value_of(view)
                for view, one in reader.controls.items()
                if view.role == "textbox"
            },
            notices=[Notice(text=text, tone="bad", is_marked=True) for text in reader.complaints],
        )

    def rows_with(self, word: str, *, or_section: bool = False) -> list[OwnRow]:
        return self._watch.present().rows_with(word)

    def collections(self) -> list[Collection]:
        return self._watch.present().collections()

    def screenshot(self, format: Literal["jpeg", "png"] = "jpeg") -> bytes | None:
        picture = self._picture()
        return pictures.encoded(picture, format) if picture else None

    def show(self, selector: str) -> Box | None:
        return next((view.box for view in self._watch.present().selectors.select(selector)), None)

    def locate(self, step: Step) -> driver.Target | None:
        reader = self._watch.present()
        if (view := reader.find(step)) is None:
            return None
        page, at = self.observe(), list(reader.controls).index(view)
        control = page.controls.pop(at)
        page.controls = [control, *(one for one in page.controls if one.form and one.form == control.form)]
        return driver.Target(page, [reader.selectors.paths[view]])

    def aim(self, step: Step, target: driver.Target) -> None:
        self._input.aim(step, target)

    def perform(self, step: Step, value: str | None, target: driver.Target | None) -> int | None:
        self._is_redrawn = False
        if step.action_type == "open_url":
            self._restart(value or "")
            return None
        self._before = self._watch.present()
        # A toast is in no tree, and a button that shows only that is not dead.
        picture = self._picture() if self._is_proof and step.action_type == "click" else None
        self._input.do(step, value, target)
        if picture and target and target.box:
            self.cancelled.wait(_TOAST_SHOWS_S)
            self._is_redrawn = pictures.differ(picture, self._picture() or picture, target.box)
        return None

    def settle(self, patience: driver.Patience) -> bool:
        for _ in range(_MAX_PROMPTS):
            reader = self._watch.settle()
            if reader is None or reader.screen.refusal is None:
                self._has_lost_focus = reader is not None and self._input.has_lost_focus()
                return False
            self._input.deny(reader)
            self._watch.events.effects.append("dialog")
            self._watch.events.notes.append(_DENIED)
        raise driver.DeviceTrouble(
            "A permission prompt does not go away. Answer it on the device, and walk again."
        )

    def changes(self) -> driver.Changes:
        before, after, changes = self._before, self._watch.reader, driver.Changes()
        if self._watch.is_over or after is None or before is None:
            changes.effects.append("navigation")
            return changes
        if after.url != before.url:
            changes.effects.append("navigation")
        if after.state != before.state:
            changes.effects.append("dom")
        elif self._is_redrawn:
            changes.effects.append("canvas")
        old = set(before.text.splitlines())
        changes.appeared = [line for line in after.text.splitlines() if line not in old][:40]
        return changes

    def events(self, *, keep: bool = False) -> driver.Events:
        events = self._watch.events
        if not keep:
            self._watch.events = driver.Events()
        return replace(events)

    def has_crashed(self, within_s: float = 0) -> bool:
        return self._watch.has_crashed

    def freeze(self) -> None:
        return

    def reset(self, session: SavedSession | None) -> None:
        self._device.stop()
        self._watch.reader = self._before = None
        if self._may_clear and not self._device.clear_data(may_install=self._is_proof) and self._is_proof:
            self._watch.events.notes.append(_NOT_CLEARED)

    def close(self) -> None:
        self._is_closed = True

    def _restart(self, url: str) -> None:
        if url.rstrip("/") != self._home:
            raise driver.Impossible("a screen of a device has no address to open")
        if self._watch.reader:
            self._device.stop()
        self._device.faults()  # those of an earlier run
        self._watch.reader = self._before = None
        self._watch.untouched.clear()
        self._launches += 1
        self._device.launch()
        self._watch.await_launch()

    def _picture(self) -> Image | None:
        reader = self._watch.reader
        with contextlib.suppress(driver.DriverError):
            return pictures.picture_of(
                self._device.screenshot(), reader.screen.root.box.width if reader else 0
            )
        return None
