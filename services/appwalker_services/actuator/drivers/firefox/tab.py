"""One tab, as BiDi tells of it."""

from concurrent.futures import Future
from typing import Any

from appwalker_services.actuator.driver import PageUnreadable
from appwalker_services.actuator.drivers.firefox.bidi import BidiConnection, plain
from appwalker_services.actuator.drivers.web.calls import Json
from appwalker_services.actuator.drivers.web.tab import Tab
from appwalker_services.actuator.page.sources import READER_WORLD


class BidiTab(Tab):
    def __init__(self, connection: BidiConnection, id: str) -> None:
        super().__init__(id)
        self.connection = connection

    @property
    def is_alive(self) -> bool:
        return super().is_alive and self.connection.is_open

    def take(self, event: str, params: Json) -> None:
        """An event of its top frame."""
        url = params.get("url", "")
        if url.startswith("about:tabcrashed"):
            self.crashed = True
        elif event == "navigationStarted" and url.startswith("http"):
            self.expect_navigation()
        elif event == "navigationCommitted" and params["navigation"] != self.loader_id:
            if self.documents or url != "about:blank":
                self.commit(url, params["navigation"])
        elif event in ("fragmentNavigated", "historyUpdated"):
            self.move_within(url)
        elif event == "domContentLoaded":
            self.parsing = False
        elif event == "load":
            self.parsing = self.loading = False
        elif event == "downloadWillBegin":
            self.end_navigation()

    def start(self, frame_id: str, expression: str, *, isolated: bool) -> Future[Json]:
        target = {"context": frame_id} | ({"sandbox": READER_WORLD} if isolated else {})
        return self.connection.post(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )

    def value_of(self, reply: Json) -> Any:
        if reply["type"] == "exception":
            raise PageUnreadable(reply["exceptionDetails"]["text"][:400])
        return plain(reply["result"])

    def stop_loading(self) -> None:
        self.start(self.id, "window.stop()", isolated=True)

    def _ping(self) -> Future[Json]:
        return self.start(self.id, "1", isolated=True)
