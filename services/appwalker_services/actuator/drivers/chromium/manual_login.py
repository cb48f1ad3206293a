"""Opens a window in which a person logs in, and reads the login that they leave behind."""

import contextlib
import threading

from appwalker.records.login import OriginStorage, SavedSession
from appwalker.settings import Settings
from appwalker_services.actuator.driver import DriverError, PlatformLost
from appwalker_services.actuator.drivers.chromium.browser import Browser
from appwalker_services.actuator.drivers.chromium.cdp import CdpSession
from appwalker_services.actuator.drivers.chromium.storage import cookie_of
from appwalker_services.actuator.drivers.web.calls import Json, result_of
from appwalker_services.actuator.page.sources import function_source

_POLL_S = 0.3
_READ_S = 3.0
_READ_STORAGE = """%s().then((indexed_db) =>
    ({origin: location.origin, local: {...localStorage}, session: {...sessionStorage}, indexed_db}))"""


class _Windows:
    """Nothing is injected and nothing is held back: the person's identity provider sees a plain browser."""

    def __init__(self) -> None:
        self.open: dict[str, CdpSession] = {}

    def attached(self, session: CdpSession, target: Json) -> None:
        if target["type"] == "page":
            self.open[session.id] = session
        session.post("Runtime.runIfWaitingForDebugger")

    def detached(self, session_id: str) -> None:
        self.open.pop(session_id, None)


def capture_login(settings: Settings, url: str, done: threading.Event) -> SavedSession:
    """Reads until `done` is set or the last window is closed, since a closed window can no longer be read."""
    windows, saved = _Windows(), SavedSession()
    origins: dict[str, OriginStorage] = {}
    read = _READ_STORAGE % function_source("databases_read.js")
    with contextlib.closing(Browser(settings)) as browser, contextlib.suppress(PlatformLost):
        context_id = browser.new_context(windows)
        browser.root.call("Target.createTarget", url=url, browserContextId=context_id, newWindow=True)
        finished = False
        while not finished:
            finished = done.wait(_POLL_S) or not windows.open
            with contextlib.suppress(DriverError):
                cookies = browser.root.call("Storage.getCookies", browserContextId=context_id)["cookies"]
                saved.cookies = [cookie_of(one) for one in cookies] or saved.cookies
                for session in list(windows.open.values()):
                    call = session.post(
                        "Runtime.evaluate", expression=read, returnByValue=True, awaitPromise=True
                    )
                    if value := result_of(call, _READ_S)["result"].get("value"):
                        if value["indexed_db"] is None:  # they did not answer this time
                            earlier = origins.get(value["origin"])
                            value["indexed_db"] = earlier.indexed_db if earlier else []
                        origins[value["origin"]] = OriginStorage.model_validate(value)
    saved.origins = [origin for origin in origins.values() if origin.size]
    return saved
