"""One browser, which passes each new page and worker to the context that owns it."""

from functools import cached_property
from typing import Protocol

import websocket

from appwalker.errors import AppWalkerError
from appwalker.settings import Settings
from appwalker_services.actuator.drivers.chromium.cdp import CdpSession, Connection
from appwalker_services.actuator.drivers.chromium.process import Chromium, remote_socket_url
from appwalker_services.actuator.drivers.web.calls import Json


class Owner(Protocol):
    def attached(self, session: CdpSession, target: Json) -> None: ...

    def detached(self, session_id: str) -> None: ...


class Browser:
    def __init__(self, settings: Settings, process: Chromium | None = None) -> None:
        self.settings = settings
        self._process = None if settings.cdp_url else process or Chromium(settings)
        self._owners: dict[str, Owner] = {}
        self._connection: Connection | None = None

    @cached_property
    def root(self) -> CdpSession:
        url = self._process.socket_url() if self._process else remote_socket_url(self.settings.cdp_url or "")
        try:
            self._connection = Connection(url)
        except (websocket.WebSocketException, OSError, ValueError) as error:
            which = "that was started" if self._process else "at --cdp-url"
            raise AppWalkerError(f"The browser {which} does not answer ({type(error).__name__}).") from None
        self._connection.listen("", self._on_event)
        root = CdpSession(self._connection)
        root.call("Target.setAutoAttach", autoAttach=True, waitForDebuggerOnStart=True, flatten=True)
        return root

    @cached_property
    def about(self) -> Json:
        return self.root.call("Browser.getVersion")

    @property
    def is_lost(self) -> bool:
        return self._connection is not None and not self._connection.is_open

    def new_context(self, owner: Owner, **options: object) -> str:
        created = self.root.call("Target.createBrowserContext", disposeOnDetach=True, **options)
        context_id: str = created["browserContextId"]
        self._owners[context_id] = owner
        self.root.post("Browser.setDownloadBehavior", behavior="deny", browserContextId=context_id)
        return context_id

    def dispose(self, context_id: str) -> None:
        disposed = self.root.post("Target.disposeBrowserContext", browserContextId=context_id)
        disposed.add_done_callback(lambda _: self._owners.pop(context_id, None))

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        if self._process:
            self._process.stop()

    def _on_event(self, method: str, params: Json) -> None:
        assert self._connection
        if method == "Target.attachedToTarget":
            session = CdpSession(self._connection, params["sessionId"])
            if owner := self._owners.get(params["targetInfo"].get("browserContextId", "")):
                owner.attached(session, params["targetInfo"])
            else:  # one of the user's own tabs
                session.post("Runtime.runIfWaitingForDebugger")
                CdpSession(self._connection).post("Target.detachFromTarget", sessionId=session.id)
        elif method == "Target.detachedFromTarget":
            for owner in list(self._owners.values()):
                owner.detached(params["sessionId"])
            self._connection.forget(params["sessionId"])
