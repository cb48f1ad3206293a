"""Keeps up with what a device shows, and with what becomes of the app."""

import threading
import time

from appwalker.text.masking import mask
from appwalker_services.actuator.driver import Cancelled, DeviceTrouble, Events, PageChanged, PageHung
from appwalker_services.actuator.drivers.native.device import Device
from appwalker_services.actuator.drivers.native.reader import ScreenReader

LAUNCHES_WITHIN_S = 20.0

_MOVING_S = 3.0
_LOADING_S = 8.0
_EMPTY_S = 1.0
_PROOF_EMPTY_S = 3.0
_LOG_COMES_WITHIN_S = 1.0
_POLL_S = 0.1


class ScreenWatch:
    def __init__(self, device: Device, home: str, never_came: set[str], *, is_proof: bool) -> None:
        self.cancelled = threading.Event()
        self.events = Events()
        self.reader: ScreenReader | None = None
        """Of the app's latest screen."""
        self.untouched: dict[str, str] = {}
        """By selector, what this screen's fields held before the walk typed in them."""
        self.has_crashed = False
        self.is_over = False
        """The app has crashed, hung or gone."""
        self._device = device
        self._home = home
        self._never_came = never_came
        self._empty_s = _PROOF_EMPTY_S if is_proof else _EMPTY_S

    def read(self) -> ScreenReader:
        """Whatever the device shows."""
        if self.cancelled.is_set():
            raise Cancelled
        reader = ScreenReader(self._device.screen(), self._home, self.untouched)
        if self.reader and reader.url != self.reader.url:
            self.untouched.clear()
        self.reader = reader
        return reader

    def await_launch(self) -> None:
        deadline = time.monotonic() + LAUNCHES_WITHIN_S
        while not self._has_fault() and self._device.front() != "app" and not self.read().screen.refusal:
            if time.monotonic() > deadline:
                raise DeviceTrouble(
                    f"The app did not start within {LAUNCHES_WITHIN_S:g} s. Start it by hand to see why."
                )
            self.cancelled.wait(_POLL_S)

    def settle(self) -> ScreenReader | None:
        """Until two readings agree, and show more than a spinner. None where the app is over."""
        began, last = time.monotonic(), None
        while not (self.is_over or self._has_fault()):
            reader, waited_s = self.read(), time.monotonic() - began
            if reader.screen.refusal:
                return reader
            if self._device.front() != "app":
                self._follow_leaving()
                continue
            state = mask(str(reader.state))
            if state != last and (last is None or waited_s < _MOVING_S):
                last = state
            elif self._is_awaited(reader, waited_s):
                self.cancelled.wait(_POLL_S)
            else:
                return reader
        return None

    def _is_awaited(self, reader: ScreenReader, waited_s: float) -> bool:
        if any(one.role == "progressbar" for one in reader.views) and reader.url not in self._never_came:
            if waited_s > _LOADING_S:
                self._never_came.add(reader.url)
            return True
        return not (reader.controls or reader.text) and waited_s < self._empty_s

    def _has_fault(self) -> bool:
        if not (faults := self._device.faults()):
            return False
        self.events.fault, self.is_over = faults[0], True
        self.has_crashed = not faults[0].is_hang
        if not self.has_crashed:
            raise PageHung("The app does not respond.")
        return True

    def _follow_leaving(self) -> None:
        """Nothing is done in another app: ours is called back, or else given up."""
        self.cancelled.wait(_LOG_COMES_WITHIN_S)
        if self._has_fault() or (front := self._device.front()) == "app":
            return
        if front == "other":
            self.events.effects.append("external")
            self._device.launch()
            self.cancelled.wait(_POLL_S)
        self.events.has_quit = front == "home"
        self.is_over = self._device.front() != "app"

    def present(self) -> ScreenReader:
        if self.is_over or self.reader is None:
            raise PageChanged("The app is not running.")
        return self.reader
