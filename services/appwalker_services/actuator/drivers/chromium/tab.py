"""One tab, as CDP tells of it."""

from concurrent.futures import Future, wait
from typing import Any

from appwalker_services.actuator.driver import PageChanged, PageUnreadable
from appwalker_services.actuator.drivers.chromium.cdp import CdpSession
from appwalker_services.actuator.drivers.web.calls import Json
from appwalker_services.actuator.drivers.web.tab import INTERRUPT_S, NAVIGATION_TIMEOUT_S, Tab
from appwalker_services.actuator.page.sources import READER_WORLD


class CdpTab(Tab):
    def __init__(self, session: CdpSession, target_id: str) -> None:
        super().__init__(target_id)
        self.session = session
        self._worlds: dict[tuple[str, bool], tuple[CdpSession, str]] = {}

    @property
    def is_alive(self) -> bool:
        return super().is_alive and self.session.connection.is_open

    def take(self, session: CdpSession, method: str, params: Json) -> None:
        if method.startswith("Runtime.executionContext"):
            self._take_world(session, method, params)
        elif method == "Page.frameNavigated" and params["frame"]["id"] == self.id:
            frame = params["frame"]
            url = frame.get("unreachableUrl") or frame["url"] + frame.get("urlFragment", "")
            self.commit(url, frame["loaderId"], shows_error="unreachableUrl" in frame)
        elif method == "Page.domContentEventFired" and session == self.session:
            self.parsing = False
        elif method == "Page.loadEventFired" and session == self.session:
            self.parsing = self.loading = False
        elif params.get("frameId") == self.id:
            self._take_progress(method, params)

    def has_frame(self, frame_id: str) -> bool:
        return (frame_id, True) in self._worlds

    def start(self, frame_id: str, expression: str, *, isolated: bool, by_value: bool = True) -> Future[Json]:
        if not (world := self._worlds.get((frame_id, isolated))):
            raise PageChanged("The frame has no document.")
        session, context = world
        return session.post(
            "Runtime.evaluate",
            expression=expression,
            uniqueContextId=context,
            awaitPromise=True,
            returnByValue=by_value,
            silent=False,
        )

    def session_of(self, frame_id: str) -> CdpSession:
        return self._worlds.get((frame_id, True), (self.session, ""))[0]

    def value_of(self, reply: Json) -> Any:
        if thrown := reply.get("exceptionDetails"):
            raise PageUnreadable(thrown.get("exception", {}).get("description", thrown["text"])[:400])
        return reply["result"].get("value")

    def stop_loading(self) -> None:
        self.session.post("Page.stopLoading")

    def _ping(self) -> Future[Json]:
        return self.session.post("Runtime.evaluate", expression="1")

    def _runs_script(self, answer: Future[Json]) -> bool:
        """The engine interrupts a script for this call, and not the layout of a huge page."""
        answered, _ = wait([self.session.post("Performance.getMetrics")], INTERRUPT_S)
        return bool(answered) and not wait([answer], INTERRUPT_S)[0]

    def _take_progress(self, method: str, params: Json) -> None:
        if method == "Page.frameRequestedNavigation":
            if params["disposition"] == "currentTab" and params["url"].startswith("http"):
                self.expect_navigation()
        elif method == "Network.requestWillBeSent" and params.get("type") == "Document":
            self.expect_navigation(NAVIGATION_TIMEOUT_S)
        elif method == "Page.navigatedWithinDocument":
            self.move_within(params["url"])
        elif method == "Page.frameStoppedLoading":
            self.parsing = self.loading = False
        elif method == "Page.downloadWillBegin":
            self.end_navigation()

    def _take_world(self, session: CdpSession, method: str, params: Json) -> None:
        if method == "Runtime.executionContextCreated":
            context, about = params["context"], params["context"].get("auxData", {})
            if about.get("isDefault"):
                self.frame_origins[about["frameId"]] = context["origin"]
            if about.get("isDefault") or context["name"] == READER_WORLD:
                self._worlds[about["frameId"], not about["isDefault"]] = (session, context["uniqueId"])
            return
        gone = params.get("executionContextUniqueId")
        for key, (owner, context_id) in list(self._worlds.items()):
            if owner == session and gone in (None, context_id):
                del self._worlds[key]
                if not key[1]:
                    self.frame_origins.pop(key[0], None)
