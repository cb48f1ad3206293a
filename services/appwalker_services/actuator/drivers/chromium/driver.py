"""One browser context as a `Driver`."""

import base64
import contextlib
import time
from collections.abc import Collection, Mapping, Sequence
from typing import Literal

from appwalker.records.evidence import ControlCode, StackFrame
from appwalker.records.exploration import FunctionsRun
from appwalker.records.login import SavedSession
from appwalker.records.step import Step
from appwalker_services.actuator import driver
from appwalker_services.actuator.drivers.chromium import script_engine, storage
from appwalker_services.actuator.drivers.chromium.browser import Browser
from appwalker_services.actuator.drivers.chromium.context import CdpContext
from appwalker_services.actuator.drivers.chromium.control_code import code_behind
from appwalker_services.actuator.drivers.chromium.frames import CdpFrames
from appwalker_services.actuator.drivers.chromium.navigation import Navigation
from appwalker_services.actuator.drivers.chromium.traffic import CdpExchange
from appwalker_services.actuator.drivers.web.calls import Json, result_of
from appwalker_services.actuator.drivers.web.driver import SCREENSHOT_S, PageDriver
from appwalker_services.actuator.drivers.web.interceptor import MAX_DIALOGS

_SCREENSHOTS: dict[str, Json] = {"jpeg": {"quality": 65}, "png": {"optimizeForSpeed": True}}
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
        return ChromiumDriver(CdpContext(self, options), options)


class ChromiumDriver(PageDriver):
    _context: CdpContext

    def __init__(self, context: CdpContext, options: driver.DriverOptions) -> None:
        super().__init__(context, options)
        self._navigation = Navigation(context)
        self._time_zone = ""
        self._seed: str | None = None
        self._counted_from = 0
        if options.locates_hangs:
            script_engine.watch_scripts(context)
        if not options.is_proof:
            script_engine.count_functions(context)

    @property
    def _frames(self) -> CdpFrames:
        return CdpFrames(self._context, self.cancelled, is_proof=self._options.is_proof)

    def screenshot(self, format: Literal["jpeg", "png"] = "jpeg") -> bytes | None:
        if (tab := self._context.tab).is_alive:
            with contextlib.suppress(driver.DriverError):
                call = tab.session.post("Page.captureScreenshot", format=format, **_SCREENSHOTS[format])
                return base64.b64decode(result_of(call, SCREENSHOT_S)["data"])
        return None

    def _open(self, url: str) -> None:
        self._navigation.open(self._frames, url)

    def _traverse(self, step: Step) -> None:
        self._navigation.traverse(self._frames, step)

    def _move_to(self, time_zone: str) -> None:
        try:
            self._context.tabs[0].session.call("Emulation.setTimezoneOverride", timezoneId=time_zone)
        except driver.PageChanged:
            raise driver.Impossible(f'"{time_zone}" is no time zone that the browser knows') from None
        self._time_zone = time_zone

    def events(self, *, keep: bool = False) -> driver.Events:
        if self._context.browser.is_lost:
            raise driver.PlatformLost("Chromium has ended.")
        current = [] if keep else self._context.current_stacks()
        events = self._context.events(keep=keep)
        script_engine.add_statements(self._context, current)
        return events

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

    def interrupt(self) -> list[StackFrame] | None:
        self._context.spoiled = True
        is_stuck_in_dialogs = len(self._context.interceptor.dialogs) > MAX_DIALOGS
        stack = script_engine.interrupt(self._context)
        return None if is_stuck_in_dialogs else stack

    def reset(self, session: SavedSession | None) -> None:
        self._remove_seed()
        if self._time_zone:
            self._move_to("")
        self._navigation.forget_history()
        if self._context.origins:
            storage.clear(self._context)
        if session:
            self._seed = storage.restore(self._context, session, self._options.job.app_url)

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

    def functions_run(self) -> list[FunctionsRun]:
        return script_engine.functions_run(self._context)

    def source_maps(self, script_urls: Collection[str]) -> Mapping[str, bytes | None]:
        return script_engine.source_maps(self._context, script_urls)

    def code_behind(self, step: Step) -> ControlCode | None:
        with contextlib.suppress(driver.PageChanged):
            target = None if step.frames else self.locate(step)
            return code_behind(self._frames, target.control.selector) if target else None
        return None

    def metrics(self) -> dict[str, float]:
        frames = self._frames
        metrics: dict[str, float] = {}
        with contextlib.suppress(driver.PageChanged):
            timings = frames.run(_TIMINGS)
            metrics |= {ours: round(ms) for name, ours in _TIMING_NAMES.items() if (ms := timings.get(name))}
            frames.send("Performance.enable")
            counted = {one["name"]: one["value"] for one in frames.send("Performance.getMetrics")["metrics"]}
            metrics |= {ours: counted[name] for name, ours in _METRIC_NAMES.items() if name in counted}
        return metrics

    def _remove_seed(self) -> None:
        if self._seed:
            session = self._context.tabs[0].session
            session.post("Page.removeScriptToEvaluateOnNewDocument", identifier=self._seed)
        self._seed = None
