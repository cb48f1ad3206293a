"""One browser context as a `Driver`."""

import base64
import contextlib
import copy
import threading
import time
from collections.abc import Collection, Mapping, Sequence
from typing import Literal

from appwalker.missions.conditions import condition_reader
from appwalker.records.audit import Audit, Violation
from appwalker.records.base import Box
from appwalker.records.collection import Collection as Listing
from appwalker.records.evidence import ControlCode, Download, OwnRow, StackFrame
from appwalker.records.exploration import FunctionsRun
from appwalker.records.inspection import FormView
from appwalker.records.login import SavedSession
from appwalker.records.page_condition import Reading
from appwalker.records.step import Step
from appwalker.records.surface import Observation
from appwalker.records.trace import FrameSnapshot
from appwalker_services.actuator import driver
from appwalker_services.actuator.drivers.chromium import script_engine, storage
from appwalker_services.actuator.drivers.chromium.browser import Browser
from appwalker_services.actuator.drivers.chromium.cdp import Json, result_of
from appwalker_services.actuator.drivers.chromium.context import BrowserContext
from appwalker_services.actuator.drivers.chromium.control_code import code_behind
from appwalker_services.actuator.drivers.chromium.downloads import last_download
from appwalker_services.actuator.drivers.chromium.frames import Frames
from appwalker_services.actuator.drivers.chromium.input import Input
from appwalker_services.actuator.drivers.chromium.interceptor import MAX_DIALOGS
from appwalker_services.actuator.drivers.chromium.navigation import Navigation
from appwalker_services.actuator.drivers.chromium.rereading import reread
from appwalker_services.actuator.drivers.chromium.settling import settle
from appwalker_services.actuator.drivers.chromium.tab import Tab, call_of, value_of
from appwalker_services.actuator.drivers.chromium.traffic import CdpExchange
from appwalker_services.actuator.page.sources import axe_source, function_source

_SCREENSHOTS: dict[str, Json] = {"jpeg": {"quality": 65}, "png": {"optimizeForSpeed": True}}
_SCREENSHOT_S = 5.0
_SNAPSHOT_S = 2.0
_DOCUMENTS_PER_COUNT = 8
_TIMINGS = "performance.getEntriesByType('navigation')[0]?.toJSON() ?? {}"
_TIMING_NAMES = {
    "responseStart": "first_byte_ms",
    "domContentLoadedEventEnd": "dom_content_loaded_ms",
    "loadEventEnd": "load_ms",
}
_METRIC_NAMES = {"Nodes": "dom_nodes", "JSEventListeners": "listeners", "JSHeapUsedSize": "js_heap_bytes"}


class ChromiumPlatform(Browser):
    capabilities = driver.Capabilities(blocks_requests=True, carries_logins=True, fails_requests=True)

    @property
    def version(self) -> str:
        return str(self.about["product"])

    def open(self, options: driver.DriverOptions) -> driver.Driver:
        return ChromiumDriver(BrowserContext(self, options), options)


class ChromiumDriver(driver.Driver):
    def __init__(self, context: BrowserContext, options: driver.DriverOptions) -> None:
        self.cancelled = threading.Event()
        self._context = context
        self._options = options
        self._navigation = Navigation(context)
        self._time_zone = ""
        self._seed: str | None = None
        """The script that restores web storage in the next document."""
        self._counted_from = 0
        if options.locates_hangs:
            script_engine.watch_scripts(context)
        if not options.is_proof:
            script_engine.count_functions(context)

    @property
    def _frames(self) -> Frames:
        return Frames(self._context, self.cancelled, is_proof=self._options.is_proof)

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
        frames, tab = self._frames, self._context.tab
        call = tab.start(tab.id, call_of(f"({condition_reader()})", [written, remembered]), isolated=True)
        return Reading.model_validate(value_of(frames.wait(call)))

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
        frames, tab = self._frames, self._context.tab
        if not value_of(frames.wait(tab.start(tab.id, "Boolean(globalThis.axe?.run)", isolated=True))):
            value_of(frames.wait(tab.start(tab.id, axe_source(), isolated=True)))
        return [Violation.model_validate(one) for one in frames.read("violations")]

    def screenshot(self, format: Literal["jpeg", "png"] = "jpeg") -> bytes | None:
        if (tab := self._context.tab).is_alive:
            with contextlib.suppress(driver.DriverError):
                call = tab.session.post("Page.captureScreenshot", format=format, **_SCREENSHOTS[format])
                return base64.b64decode(result_of(call, _SCREENSHOT_S)["data"])
        return None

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
            self._navigation.open(frames, value or "")
            return None
        stored: int | None = frames.probe_all("begin")[0]
        if step.action_type == "time_zone":
            self._move_to(value or "")
            return stored
        documents = tab.documents
        try:
            if step.navigates:
                self._navigation.traverse(frames, step)
            elif step.action_type != "fail_requests":
                Input(frames).do(step, value, target)
        except driver.PageChanged:
            if tab.is_alive and not tab.navigating and tab.documents == documents:
                raise
        return stored

    def _move_to(self, time_zone: str) -> None:
        """With no name, back to the machine's own."""
        try:
            self._context.tabs[0].session.call("Emulation.setTimezoneOverride", timezoneId=time_zone)
        except driver.PageChanged:
            raise driver.Impossible(f'"{time_zone}" is no time zone that the browser knows') from None
        self._time_zone = time_zone

    def route(self, url: str) -> None:
        frames = self._frames
        frames.probe_all("begin")
        self._navigation.route(frames, url)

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

    def events(self, *, keep: bool = False) -> driver.Events:
        if self._context.browser.is_lost:
            raise driver.PlatformLost("Chromium has ended.")
        current = [] if keep else self._context.current_stacks()
        events = self._context.events(keep=keep)
        script_engine.add_statements(self._context, current)
        return events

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

    def bodies(
        self, exchanges: Sequence[driver.Exchange], within_s: float
    ) -> Mapping[driver.Exchange, bytes]:
        own = (one for one in exchanges if isinstance(one, CdpExchange))
        calls = {one: one.session.post("Network.getResponseBody", requestId=one.id) for one in own}
        bodies: dict[driver.Exchange, bytes] = {}
        deadline = time.monotonic() + within_s
        for exchange, call in calls.items():
            with contextlib.suppress(driver.DriverError):
                reply = result_of(call, max(deadline - time.monotonic(), 0))
                body = reply["body"]
                bodies[exchange] = base64.b64decode(body) if reply["base64Encoded"] else body.encode()
        return bodies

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

    def interrupt(self) -> list[StackFrame] | None:
        self._context.spoiled = True
        is_stuck_in_dialogs = len(self._context.interceptor.dialogs) > MAX_DIALOGS
        stack = script_engine.interrupt(self._context)
        return None if is_stuck_in_dialogs else stack

    def freeze(self) -> None:
        for window in self.windows[1:]:
            self.close_window(window)
        try:
            self._frames.probe_all("freeze")
        except driver.PageHung:
            self.interrupt()

    def reset(self, session: SavedSession | None) -> None:
        self._remove_seed()
        if self._time_zone:
            self._move_to("")
        self._navigation.forget_history()
        if self._context.origins:
            storage.clear(self._context)
        if session:
            self._seed = storage.restore(self._context, session, self._options.job.app_url)

    def close(self) -> None:
        self._context.dispose()

    def blank(self) -> None:
        self._navigation.blank(self._frames)
        documents = self._context.tab.documents
        if not self._options.is_proof and documents >= self._counted_from + _DOCUMENTS_PER_COUNT:
            self._counted_from = documents
            script_engine.count_afresh(self._context)

    def saved_session(self) -> SavedSession:
        return storage.saved_session(self._frames)

    def apply_headers(self) -> None:
        self._context.interceptor.watch(self._context.tab.session)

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
            return [Box.model_validate(box) for box in value_of(result_of(call, _SCREENSHOT_S)) or ()]
        return []

    def functions_run(self) -> list[FunctionsRun]:
        return script_engine.functions_run(self._context)

    def source_maps(self, script_urls: Collection[str]) -> Mapping[str, bytes | None]:
        return script_engine.source_maps(self._context, script_urls)

    def code_behind(self, step: Step) -> ControlCode | None:
        with contextlib.suppress(driver.PageChanged):
            target = None if step.frames else self.locate(step)
            return code_behind(self._frames, target.control.selector) if target else None
        return None

    def snapshot(self, selector: str | None) -> tuple[list[FrameSnapshot], dict[str, str]]:
        tab = self._context.tab
        if not self.is_fit or tab.navigating or not tab.url.startswith("http"):
            return [], {}
        call = tab.start(tab.id, call_of(function_source("trace_snapshot.js"), selector), isolated=True)
        found = value_of(result_of(call, _SNAPSHOT_S))
        return [FrameSnapshot.model_validate(frame) for frame in found["frames"]], found["sheets"]

    def metrics(self) -> dict[str, float]:
        frames, tab = self._frames, self._context.tab
        metrics: dict[str, float] = {}
        with contextlib.suppress(driver.PageChanged):
            timings = value_of(frames.wait(tab.start(tab.id, _TIMINGS, isolated=True)))
            metrics |= {ours: round(ms) for name, ours in _TIMING_NAMES.items() if (ms := timings.get(name))}
            frames.send("Performance.enable")
            counted = {one["name"]: one["value"] for one in frames.send("Performance.getMetrics")["metrics"]}
            metrics |= {ours: counted[name] for name, ours in _METRIC_NAMES.items() if name in counted}
        return metrics

    def _window_of(self, tab: Tab) -> driver.Window:
        status = self._context.statuses.get(tab.loader_id)
        return driver.Window(tab.id, tab.url, status, tab.documents, tab.is_alive and not tab.shows_error)

    def _remove_seed(self) -> None:
        if self._seed:
            session = self._context.tabs[0].session
            session.post("Page.removeScriptToEvaluateOnNewDocument", identifier=self._seed)
        self._seed = None
