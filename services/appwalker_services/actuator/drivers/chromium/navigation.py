"""The address bar, and the Back and Reload buttons."""

from concurrent.futures import Future
from urllib.parse import urldefrag

from appwalker.records.step import Step
from appwalker_services.actuator.driver import Impossible, PageChanged
from appwalker_services.actuator.drivers.chromium.context import CdpContext
from appwalker_services.actuator.drivers.chromium.frames import CdpFrames
from appwalker_services.actuator.drivers.chromium.names import ABORTED
from appwalker_services.actuator.drivers.web.calls import Json
from appwalker_services.actuator.drivers.web.tab import NAVIGATION_TIMEOUT_S

_BEGINS_WITHIN_S = 3.0


class Navigation:
    def __init__(self, context: CdpContext) -> None:
        self._context = context
        self._forgotten: Future[Json] | None = None
        """The tab's history at the last reset, into which Back must not lead."""

    def forget_history(self) -> None:
        self._forgotten = self._context.tab.session.post("Page.getNavigationHistory")

    def open(self, frames: CdpFrames, url: str) -> None:
        tab = self._context.tab
        self._context.socket_login.apply(tab.session)
        if "#" in url and urldefrag(url).url == urldefrag(tab.url).url:
            self.blank(frames)  # or only the fragment would change
        documents = tab.documents
        tab.expect_navigation(NAVIGATION_TIMEOUT_S)
        try:
            error = frames.send("Page.navigate", url=url).get("errorText")
        except PageChanged as refusal:
            tab.end_navigation()
            raise Impossible(f"{url} cannot be opened: {refusal}") from None
        if error == ABORTED and tab.documents == documents:
            tab.end_navigation()

    def blank(self, frames: CdpFrames) -> None:
        tab = self._context.tab
        documents = tab.documents
        frames.send("Page.navigate", url="about:blank")
        self._context.wait_until(lambda: tab.documents != documents or not tab.is_alive, 5)

    def traverse(self, frames: CdpFrames, step: Step) -> None:
        """Go back, or reload."""
        tab, traffic = self._context.tab, self._context.traffic
        before = (tab.url, tab.documents, traffic.endings)
        if step.action_type == "reload":
            frames.send("Page.reload")
        else:
            frames.send("Page.navigateToHistoryEntry", entryId=self._previous_entry(frames))
        self._context.wait_until(
            lambda: tab.navigating or (tab.url, tab.documents, traffic.endings) != before, _BEGINS_WITHIN_S
        )

    def _previous_entry(self, frames: CdpFrames) -> int:
        history = frames.send("Page.getNavigationHistory")
        forgotten = {one["id"] for one in frames.wait(self._forgotten)["entries"]} if self._forgotten else ()
        for entry in history["entries"][: history["currentIndex"]][::-1]:
            if entry["id"] not in forgotten and entry["url"] != "about:blank":
                return int(entry["id"])
        raise Impossible("there is no page to go back to")
