"""One Firefox, which passes each event to the user context that it belongs to."""

import threading
from typing import Protocol

import websocket

from appwalker.errors import AppWalkerError
from appwalker.settings import Settings
from appwalker_services.actuator.driver import MAX_BODY_BYTES, DriverError
from appwalker_services.actuator.drivers.firefox.bidi import BidiConnection
from appwalker_services.actuator.drivers.firefox.process import STARTS_WITHIN_S, Firefox
from appwalker_services.actuator.drivers.web.calls import Json, result_of
from appwalker_services.actuator.page.sources import (
    READER_WORLD,
    SOCKET_QUESTION,
    function_source,
    probe_source,
    reader_source,
    socket_gate_source,
)

OLDEST_VERSION = 146
"""Before it, Firefox does not show a request's body, without which the leash cannot rule."""

_EVENTS = [
    "browsingContext",
    "network",
    "log.entryAdded",
    "input.fileDialogOpened",
    "script.message",
    "script.realmCreated",
]
_PROMPTS = {"default": "ignore", "beforeUnload": "accept", "file": "dismiss"}


class EventTaker(Protocol):
    def take(self, method: str, params: Json, frame_id: str) -> None: ...


class FirefoxBrowser:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.about: Json = {}
        self._process = Firefox(settings)
        self._connection: BidiConnection | None = None
        self._connecting = threading.Lock()
        self._owners: dict[str, EventTaker] = {}
        """By user context."""
        self._user_contexts: dict[str, str] = {}
        """By tab and by frame."""

    @property
    def connection(self) -> BidiConnection:
        if not self.about:
            with self._connecting:
                self.about = self.about or self._connect()
        assert self._connection
        return self._connection

    @property
    def is_lost(self) -> bool:
        return self._connection is not None and not self._connection.is_open

    def new_context(self, owner: EventTaker, **options: object) -> str:
        id: str = self.connection.call("browser.createUserContext", **options)["userContext"]
        self._owners[id] = owner
        return id

    def dispose(self, id: str) -> None:
        removed = self.connection.post("browser.removeUserContext", userContext=id)
        removed.add_done_callback(lambda _: self._owners.pop(id, None))

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._process.stop()

    def _connect(self) -> Json:
        try:
            self._connection = connection = BidiConnection(self._process.socket_url(), self._on_event)
            wanted = {"alwaysMatch": {"unhandledPromptBehavior": _PROMPTS}}
            about: Json = result_of(connection.post("session.new", capabilities=wanted), STARTS_WITHIN_S)
            version = about["capabilities"]["browserVersion"]
            if int(version.partition(".")[0]) < OLDEST_VERSION:
                raise AppWalkerError(f"Firefox {version} is too old: {OLDEST_VERSION} or later is needed.")
            _prepare(connection)
        except (websocket.WebSocketException, OSError, DriverError) as error:
            self.close()
            raise AppWalkerError(f"The Firefox that was started does not answer ({error}).") from None
        return about

    def _on_event(self, method: str, params: Json) -> None:
        assert self._connection
        frame_id = params.get("context") or params.get("source", {}).get("context") or ""
        if method == "browsingContext.contextCreated":
            self._user_contexts[frame_id] = params["userContext"]
        user_context = self._user_contexts.get(frame_id) or params.get("userContext", "")
        if owner := self._owners.get(user_context):
            owner.take(method, params, frame_id)
        elif params.get("isBlocked"):  # no leash can rule on it
            self._connection.post("network.failRequest", request=params["request"]["request"])
        if method == "browsingContext.contextDestroyed":
            self._user_contexts.pop(frame_id, None)
            self._connection.forget(frame_id)


def _prepare(connection: BidiConnection) -> None:
    def add_script(body: str, *channels: str, **options: str) -> None:
        arguments = [{"type": "channel", "value": {"channel": name}} for name in channels]
        function = f"({', '.join(channels)}) => {{ {body} }}"
        connection.call(
            "script.addPreloadScript", functionDeclaration=function, arguments=arguments, **options
        )

    connection.call("session.subscribe", events=_EVENTS)
    connection.call("network.addIntercept", phases=["beforeRequestSent", "authRequired"])
    kept = {"dataTypes": ["request", "response"], "maxEncodedDataSize": MAX_BODY_BYTES}
    connection.call("network.addDataCollector", **kept)
    connection.call("browser.setDownloadBehavior", downloadBehavior={"type": "denied"})
    asks = f'Object.defineProperty(globalThis, "{SOCKET_QUESTION}", {{ value: socket }});'
    add_script(f"{asks} {socket_gate_source()}", "socket")
    add_script(f"{function_source('unlogged_faults.js')}(fault)", "fault")
    add_script(probe_source())
    add_script(reader_source(), sandbox=READER_WORLD)
