"""The part of a browser's `Driver` that is done by the page scripts."""

import contextlib
import copy
import threading
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

from appwalker.missions.conditions import condition_reader
from appwalker.records.audit import Audit, Violation
from appwalker.records.base import Box
from appwalker.records.collection import Collection as Listing
from appwalker.records.evidence import Download, OwnRow
from appwalker.records.inspection import FormView
from appwalker.records.page_condition import Reading
from appwalker.records.step import Step
from appwalker.records.surface import Observation
from appwalker.records.trace import FrameSnapshot
from appwalker_services.actuator import driver
from appwalker_services.actuator.drivers.web.calls import result_of
from appwalker_services.actuator.drivers.web.context import BrowserContext
from appwalker_services.actuator.drivers.web.downloads import last_download
from appwalker_services.actuator.drivers.web.frames import Frames
from appwalker_services.actuator.drivers.web.input import Input
from appwalker_services.actuator.drivers.web.rereading import reread
from appwalker_services.actuator.drivers.web.settling import settle
from appwalker_services.actuator.drivers.web.tab import Tab, call_of
from appwalker_services.actuator.page.sources import axe_source, function_source

SCREENSHOT_S = 5.0
_SNAPSHOT_S = 2.0


class PageDriver(driver.Driver):
    def __init__(self, context: BrowserContext[Any], options: driver.DriverOptions) -> None:
        self.cancelled = threading.Event()
        self._context = context
        self._options = options

    @property
    @abstractmethod
    def _frames(self) -> Frames: ...

    @abstractmethod
    def _open(self, url: str) -> None: ...

    @abstractmethod
    def _traverse(self, step: Step) -> None:
        """Go back, or reload."""

    @abstractmethod
    def _move_to(self, time_zone: str) -> None:
        """With no name, back to the machine's own."""

    @abstractmethod
    def _remove_seed(self) -> None:
        """The script that restores web storage in the next document."""

    @property
    def window(self) -> driver.Window:
        return self._window_of(self._context.tab)

    @property
    def windows(self) -> list[driver.Window]:
        return [self._window_of(tab) for tab in self._context.tabs if not tab.closed]

    @property
    def is_fit(self) -> bool:
        return self._context.is_fit

    def observe(self) -> Observation:
        return self._frames.observe()

    def glance(self) -> Observation:
        return Observation.model_validate_json(self._frames.read_json("glance"))

    def audit(self) -> Audit:
        return Audit.model_validate_json(self._frames.read_json("audit"))

    def inspect(self) -> tuple[Observation, Audit]:
        return self._frames.inspect()

    def text(self) -> str:
        return "\n".join(self._frames.read("text", frame=one) for one in self._frames.app_frames())

    def rows_with(self, word: str, *, or_section: bool = False) -> list[OwnRow]:
        return [OwnRow(**one) for one in self._frames.read("rowsWith", word.lower(), or_section)]

    def read_condition(self, written: str, remembered: Mapping[str, str]) -> Reading:
        call = call_of(f"({condition_reader()})", [written, remembered])
        return Reading.model_validate(self._frames.run(call))

    def form_state(self) -> FormView:
        views = [FormView(**self._frames.read("formState", frame=one)) for one in self._frames.app_frames()]
        return FormView(
            text="\n".join(view.text for view in views),
            values={selector: text for view in views for selector, text in view.values.items()},
            notices=[notice for view in views for notice in view.notices],
        )

    def collections(self) -> list[Listing]:
        return [Listing.model_validate(one) for one in self._frames.read("collections")]

    def violations(self) -> list[Violation]:
        frames = self._frames
        if not frames.run("Boolean(globalThis.axe?.run)"):
            frames.run(axe_source())
        return [Violation.model_validate(one) for one in frames.read("violations")]

    def show(self, selector: str) -> Box | None:
        box = self._frames.read("show", selector)
        return Box.model_validate(box) if box else None

    def locate(self, step: Step) -> driver.Target | None:
        return Input(self._frames).locate(step)

    def aim(self, step: Step, target: driver.Target) -> None:
        Input(self._frames).aim(step, target)

    def blur(self, target: driver.Target) -> None:
        self._frames.read("blur", frame=target.handle[-1])

    def point_at(self, target: driver.Target) -> None:
        if target.point:
            Input(self._frames).move(target.point)

    def perform(self, step: Step, value: str | None, target: driver.Target | None) -> int | None:
        frames, tab = self._frames, self._context.tab
        if step.action_type == "open_url":
            self._open(value or "")
            return None
        stored: int | None = frames.probe_all("begin")[0]
        if step.action_type == "time_zone":
            self._move_to(value or "")
            return stored
        documents = tab.documents
        try:
            if step.navigates:
                self._traverse(step)
            elif step.action_type != "fail_requests":
                Input(frames).do(step, value, target)
        except driver.PageChanged:
            if tab.is_alive and not tab.navigating and tab.documents == documents:
                raise
        return stored

    def route(self, url: str) -> None:
        frames = self._frames
        frames.probe_all("begin")
        frames.run(call_of(function_source("route_to.js"), url))

    def settle(self, patience: driver.Patience) -> bool:
        return settle(self._frames, patience)

    def changes(self) -> driver.Changes:
        reports = self._frames.probe_all("report")
        changes = driver.Changes(storage=reports[0]["stored"] if reports[0] else None)
        for report in filter(None, reports):
            changes.effects += report["effects"]
            changes.appeared += filter(None, report["appeared"])
            changes.mutations += report["mutations"]
            self._context.cut_off |= bool(report.get("flooded"))
        return changes

    def end_action(self) -> None:
        polled = [url for urls in self._frames.probe_all("end") for url in urls or ()]
        with self._context.changed:
            self._context.traffic.mark_ambient(polled)
        self._remove_seed()

    def resume_action(self) -> None:
        self._frames.probe_all("resume")

    def await_answers(self, exchanges: Sequence[driver.Exchange], within_s: float) -> bool:
        def is_over() -> bool:
            return all(one.finished or one.answered_at for one in exchanges) or not self.is_fit

        return self._context.wait_until(is_over, within_s) and self.is_fit

    def download(self, *, may_ask_again: bool) -> Download | None:
        return last_download(self._frames, may_ask_again=may_ask_again)

    def stored_read(self) -> Mapping[str, str | None] | None:
        top, *inner = self._frames.probe_all("storedRead")
        return top if all(one == {} for one in inner) else None

    def reread(self, urls: Sequence[str], keys: Sequence[str]) -> list[str | None] | None:
        with contextlib.suppress(driver.DriverError):
            return reread(self._frames, urls, keys)
        return None

    def has_crashed(self, within_s: float = 0) -> bool:
        crashed = self._context.wait_until(lambda: self._context.tab.crashed, within_s)
        self._context.spoiled |= crashed
        return crashed

    def freeze(self) -> None:
        for window in self.windows[1:]:
            self.close_window(window)
        try:
            self._frames.probe_all("freeze")
        except driver.PageHung:
            self.interrupt()

    def close(self) -> None:
        self._context.dispose()

    def close_window(self, window: driver.Window) -> None:
        for tab in self._context.tabs:
            if tab.id == window.id:
                self._context.close_tab(tab)

    def facing(self, window: driver.Window) -> driver.Driver:
        facing = copy.copy(self)
        facing._context = copy.copy(self._context)
        facing._context.tabs = [tab for tab in self._context.tabs if tab.id == window.id]
        return facing

    def volatile_regions(self) -> list[Box]:
        tab = self._context.tab
        with contextlib.suppress(driver.DriverError, TypeError, ValueError):
            call = tab.start(tab.id, "window.__appwalker?.restless()", isolated=False)
            return [Box.model_validate(box) for box in tab.value_of(result_of(call, SCREENSHOT_S)) or ()]
        return []

    def snapshot(self, selector: str | None) -> tuple[list[FrameSnapshot], dict[str, str]]:
        tab = self._context.tab
        if not self.is_fit or tab.navigating or not tab.url.startswith("http"):
            return [], {}
        call = tab.start(tab.id, call_of(function_source("trace_snapshot.js"), selector), isolated=True)
        found = tab.value_of(result_of(call, _SNAPSHOT_S))
        return [FrameSnapshot.model_validate(frame) for frame in found["frames"]], found["sheets"]

    def _window_of(self, tab: Tab) -> driver.Window:
        status = self._context.statuses.get(tab.loader_id)
        return driver.Window(tab.id, tab.url, status, tab.documents, tab.is_alive and not tab.shows_error)
