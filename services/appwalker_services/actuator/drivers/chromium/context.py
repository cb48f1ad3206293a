"""One browser context: its tabs, frames and workers, and everything that they report."""

from concurrent.futures import Future
from functools import partial

from appwalker.records.evidence import Effect, Source, StackFrame
from appwalker.web.urls import origin_of
from appwalker_services.actuator import driver
from appwalker_services.actuator.drivers.chromium.browser import Browser
from appwalker_services.actuator.drivers.chromium.cdp import CdpSession
from appwalker_services.actuator.drivers.chromium.console import error_of, line_of_call, line_of_entry
from appwalker_services.actuator.drivers.chromium.interceptor import CdpInterceptor
from appwalker_services.actuator.drivers.chromium.names import ABORTED
from appwalker_services.actuator.drivers.chromium.socket_login import SocketLogin
from appwalker_services.actuator.drivers.chromium.tab import CdpTab
from appwalker_services.actuator.drivers.chromium.traffic import take_traffic
from appwalker_services.actuator.drivers.web.calls import CALL_TIMEOUT_S, Json
from appwalker_services.actuator.drivers.web.context import MAX_TABS, BrowserContext
from appwalker_services.actuator.page.sources import (
    READER_WORLD,
    SOCKET_QUESTION,
    probe_source,
    reader_source,
    socket_gate_source,
)

_PAINTED_PX = 16
"""The page is laid out for the whole viewport, but only a screenshot has all of that painted."""

_EFFECTS: dict[str, Effect] = {
    "Page.fileChooserOpened": "file_chooser",
    "Page.downloadWillBegin": "download",
    "Page.windowOpen": "popup",
    "Page.javascriptDialogOpening": "dialog",
}
_UNAWAITED = frozenset({
    "Network.dataReceived", "Network.requestWillBeSentExtraInfo", "Network.responseReceivedExtraInfo",
    "Network.requestServedFromCache", "Network.resourceChangedPriority", "Network.policyUpdated",
    "Runtime.executionContextCreated", "Runtime.executionContextsCleared", "Runtime.consoleAPICalled",
    "Page.frameStartedNavigating", "Page.frameStartedLoading", "Debugger.scriptParsed", "Log.entryAdded",
})  # fmt: skip
"""Frequent events that end no wait, so that no thread is woken for them."""


class CdpContext(BrowserContext[CdpTab]):
    interceptor: CdpInterceptor

    def __init__(self, browser: Browser, options: driver.DriverOptions) -> None:
        config, interceptor = options.job.config, CdpInterceptor(options)
        super().__init__(options, interceptor)
        self.browser = browser
        self.socket_login = SocketLogin(options.leash)
        self._stacks: list[tuple[str, list[StackFrame]]] = []
        """Of the errors and lines, each with the loader of the tab's document at its time."""
        self.debugging = False
        self.scripts: dict[str, Json] = {}
        """By id, while the debugger is on."""
        self.paused_at: list[Json] = []
        self._user_agent = config.viewport.user_agent or browser.about["userAgent"].replace("Headless", "")
        proxy = interceptor.guard.context_options(browser, interceptor.app_url) if interceptor.guard else {}
        self.id = browser.new_context(self, **proxy)
        browser.root.call("Target.createTarget", url="about:blank", browserContextId=self.id)
        if not self.wait_until(lambda: bool(self.tabs), CALL_TIMEOUT_S):
            raise driver.PageHung("Chromium opened no tab.")
        self.tab.session.call("Page.getFrameTree")  # a navigation would overtake the tab's set-up

    @property
    def is_fit(self) -> bool:
        return super().is_fit and not self.socket_login.outlasts_login

    def current_stacks(self) -> list[list[StackFrame]]:
        """Of the errors that the document which is shown has thrown or logged since the last `events`."""
        with self.changed:
            return [stack for loader_id, stack in self._stacks if loader_id == self.tab.loader_id]

    def events(self, *, keep: bool) -> driver.Events:
        with self.changed:
            self._stacks = self._stacks if keep else []
            return super().events(keep=keep)

    def close_tab(self, tab: CdpTab) -> None:
        super().close_tab(tab)
        self.browser.root.post("Target.closeTarget", targetId=tab.id)

    def dispose(self) -> None:
        self.spoiled = True
        self.browser.dispose(self.id)
        if self.interceptor.guard:
            self.interceptor.guard.close()

    def attached(self, session: CdpSession, target: Json, tab: CdpTab | None = None) -> None:
        kind = target["type"]
        with self.changed:
            source: Source = "frame" if kind == "iframe" else "worker"
            if kind == "page":
                tab, source = CdpTab(session, target["targetId"]), "popup" if self.tabs else "page"
                self.add_tab(tab)
            elif (
                kind == "iframe" and tab
            ):  # the pointer finds another process's frame only where it is painted
                size = {"width": self.config.viewport.width, "height": self.config.viewport.height}
                tab.session.post("Emulation.setVisibleSize", **size)
            session.connection.listen(session.id, partial(self._take, session, tab, source, target["url"]))
            self._prepare(session, kind, is_blank=source == "page")
            if tab and len(self.tabs) > MAX_TABS and kind == "page":
                self.close_tab(tab)
            self.changed.notify_all()

    def detached(self, session_id: str) -> None:
        with self.changed:
            for tab in self.tabs:
                if tab.session.id == session_id:
                    tab.closed = True
                    self.traffic.abandon([tab.id])
            self.changed.notify_all()

    def _prepare(self, session: CdpSession, kind: str, *, is_blank: bool) -> None:
        """The blank page that a context starts with needs no scripts."""
        session.post("Runtime.enable")
        session.post("Runtime.addBinding", name=SOCKET_QUESTION)
        session.post("Log.enable")
        if kind != "service_worker":
            session.post("Network.enable", maxResourceBufferSize=driver.MAX_BODY_BYTES)
        if kind != "worker":  # a page's interceptor covers its own workers
            self.interceptor.watch(session)
        if kind in ("page", "iframe"):
            session.post("Page.enable")
            add_script = partial(
                session.post, "Page.addScriptToEvaluateOnNewDocument", runImmediately=not is_blank
            )
            self.socket_login.apply(session, at_once=not is_blank)
            add_script(source=socket_gate_source())
            add_script(source=probe_source())
            add_script(source=reader_source(), worldName=READER_WORLD)
            session.post("Page.setInterceptFileChooserDialog", enabled=True)
            nested = {"flatten": True, "filter": [{"type": "iframe"}, {"type": "worker"}]}
            session.post("Target.setAutoAttach", autoAttach=True, waitForDebuggerOnStart=True, **nested)
        else:
            for source in filter(None, (self.socket_login.source(), socket_gate_source())):
                session.post("Runtime.evaluate", expression=source, silent=True)
        if kind == "page":
            self._emulate(session)
            session.post("Page.getFrameTree").add_done_callback(partial(self._catch_up, session))
        session.post("Runtime.runIfWaitingForDebugger")

    def _catch_up(self, session: CdpSession, tree: Future[Json]) -> None:
        """A popup's first document may commit before its events are switched on."""
        frame = None if tree.exception() else tree.result()["frameTree"]["frame"]
        if frame and frame["url"].startswith("http"):
            for tab in self.tabs:
                if tab.session == session and not tab.documents:
                    self._take(session, tab, "popup", "", "Page.frameNavigated", {"frame": frame})

    def _emulate(self, session: CdpSession) -> None:
        viewport, locale = self.config.viewport, self.config.locale
        session.post("Inspector.enable")
        session.post("Emulation.setFocusEmulationEnabled", enabled=True)
        screen = {"width": viewport.width, "height": viewport.height, "mobile": viewport.mobile}
        is_seen = self.browser.settings.headed or bool(self.browser.settings.cdp_url)
        session.post(
            "Emulation.setDeviceMetricsOverride",
            **screen,
            deviceScaleFactor=1,
            dontSetVisibleSize=not is_seen,
        )
        if not is_seen:
            session.post("Emulation.setVisibleSize", width=_PAINTED_PX, height=_PAINTED_PX)
        agent = {"userAgent": self._user_agent, "acceptLanguage": locale or ""}
        session.post("Emulation.setUserAgentOverride", **agent)
        if viewport.mobile:
            session.post("Emulation.setTouchEmulationEnabled", enabled=True)
        if locale:
            session.post("Emulation.setLocaleOverride", locale=locale)
        if self.config.insecure:
            session.post("Security.setIgnoreCertificateErrors", ignore=True)

    def _take(
        self, session: CdpSession, tab: CdpTab | None, source: Source, own_url: str, method: str, params: Json
    ) -> None:
        take_again = partial(self._take, session, tab, source, own_url, method, params)
        if (guard := self.interceptor.guard) and guard.postpones_event(method, params, take_again):
            return
        with self.changed:
            if tab and source != "worker":
                tab.take(session, method, params)
            url = tab.url if tab and source in ("page", "popup") else own_url
            page_url = url if source == "frame" or not self.tabs else (tab or self.tab).url
            if page_url == "about:blank" and tab:  # a request that was sent on leaving may be seen late
                page_url = tab.left_url or page_url
            if method.startswith("Network."):
                self._take_traffic(session, tab, source, method, params)
            elif method == "Fetch.requestPaused":
                is_page = params["resourceType"] == "Document" and params["frameId"] == (tab and tab.id)
                self.interceptor.take_request(session, params, is_page=is_page, page_url=page_url)
            elif method == "Runtime.bindingCalled":
                self.interceptor.take_message(session, params, page_url=page_url)
            elif method.startswith(("Runtime.", "Log.")):
                self._take_output(session, source, url, method, params)
            elif method.startswith("Page.") and tab:
                self._take_page(session, tab, method, params)
            else:
                self._take_target(session, tab, method, params)
            if method not in _UNAWAITED:
                self.changed.notify_all()

    def _take_traffic(
        self, session: CdpSession, tab: CdpTab | None, source: Source, method: str, params: Json
    ) -> None:
        if method == "Network.webSocketCreated":
            self.socket_login.take_created(params)
        ended = take_traffic(self.traffic, session, method, params, source, tab.id if tab else "")
        if tab and method == "Network.responseReceived" and params["type"] == "Document":
            self.statuses[params["loaderId"]] = params["response"]["status"]
        # Any other failure is followed by an error page, which ends the navigation.
        aborted = ended and ended.request.is_page and ended.request.error == ABORTED
        others = (one for one in self.traffic.recent if one.request.is_page and one.answered_at is None)
        if tab and aborted and all(one.finished for one in others):
            tab.end_navigation()

    def _take_output(self, session: CdpSession, source: Source, url: str, method: str, params: Json) -> None:
        line = None
        if method == "Runtime.exceptionThrown":
            details = params["exceptionDetails"]
            if len(self.errors) < driver.MAX_LINES:
                self.errors[session.id, details["exceptionId"]] = error = error_of(details, source, url)
                self._stacks.append((self.tab.loader_id, error.stack))
        elif method == "Runtime.exceptionRevoked":
            self.errors.pop((session.id, params["exceptionId"]), None)
        elif method == "Runtime.consoleAPICalled":
            line = line_of_call(params, source, url)
        elif method == "Log.entryAdded":
            line = line_of_entry(params["entry"], source, url)
        if line and self.add_line(line) and line.level == "error" and line.channel == "console":
            self._stacks.append((self.tab.loader_id, line.stack))

    def _take_page(self, session: CdpSession, tab: CdpTab, method: str, params: Json) -> None:
        if effect := _EFFECTS.get(method):
            self.effects.add(effect)
        if method == "Page.javascriptDialogOpening":
            self.interceptor.take_dialog(session, params)
        elif method == "Page.downloadWillBegin":
            self.download = params["suggestedFilename"], params["url"]
        elif method == "Page.frameNavigated":
            frame = params["frame"]
            self.origins.add(origin_of(frame["url"]))
            if frame["id"] == tab.id and tab.has_pointer:  # or what comes to lie under it would be hovered
                tab.has_pointer = False
                session.post("Input.dispatchMouseEvent", type="mouseMoved", x=-1, y=-1)
            self.traffic.abandon([frame["id"]], but_loader=frame["loaderId"])
        elif method == "Page.frameDetached" and params.get("reason") != "swap":
            self.traffic.abandon([params["frameId"]])
        elif method == "Page.frameRequestedNavigation":
            if not params["url"].startswith(("http", "javascript:", "about:")):
                self.effects.add("external")
            elif params["disposition"] != "currentTab":
                self.effects.add("popup")

    def _take_target(self, session: CdpSession, tab: CdpTab | None, method: str, params: Json) -> None:
        if method == "Target.attachedToTarget":
            self.attached(CdpSession(session.connection, params["sessionId"]), params["targetInfo"], tab)
        elif method == "Target.detachedFromTarget":
            session.connection.forget(params["sessionId"])
        elif method == "Inspector.targetCrashed" and tab and session == tab.session:
            tab.crashed = True
        elif method == "Debugger.scriptParsed" and params["url"]:
            self.scripts[params["scriptId"]] = params
        elif method == "Debugger.paused":
            self.paused_at = params["callFrames"]
