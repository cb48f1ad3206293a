"""Basic auth for WebSockets, whose handshakes the browser lets nobody intercept.

The only way to add a header to them adds it for every host, so other headers cannot be sent.
"""

import base64
from collections.abc import Iterable, Mapping
from concurrent.futures import Future
from urllib.parse import quote, urlsplit

from appwalker_services.actuator.driver import LeashCallback
from appwalker_services.actuator.drivers.chromium.cdp import CdpSession
from appwalker_services.actuator.drivers.web.calls import CALL_TIMEOUT_S, Json, result_of
from appwalker_services.actuator.drivers.web.tab import call_of
from appwalker_services.actuator.page.sources import function_source


class SocketLogin:
    def __init__(self, leash: LeashCallback) -> None:
        self._leash = leash
        self._added: dict[CdpSession, tuple[str, Future[Json]]] = {}
        self._is_remembered = False

    @property
    def outlasts_login(self) -> bool:
        """The browser keeps a login that a handshake has used, and would give it to a stranger's requests."""
        return self._is_remembered and not self.source()

    def source(self) -> str:
        logins = socket_logins(self._leash.headers, self._leash.scope.origins)
        return call_of(function_source("socket_login.js"), logins) if logins else ""

    def apply(self, session: CdpSession, *, at_once: bool = False) -> None:
        """Bring the next documents of a tab or a frame up to date. Only a first call never waits."""
        source = self.source()
        old, added = self._added.pop(session, ("", None))
        if added and old != source:
            identifier = result_of(added, CALL_TIMEOUT_S)["identifier"]
            session.post("Page.removeScriptToEvaluateOnNewDocument", identifier=identifier)
        if source and old != source:
            added = session.post(
                "Page.addScriptToEvaluateOnNewDocument", source=source, runImmediately=at_once
            )
        if source and added:
            self._added[session] = (source, added)

    def take_created(self, params: Json) -> None:
        """Takes the login out of a new socket's address."""
        if "@" in (parts := urlsplit(params["url"])).netloc:
            self._is_remembered |= bool(self._added)
            params["url"] = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()


def socket_logins(headers: Mapping[str, str], origins: Iterable[str]) -> dict[str, str]:
    """For each origin, how the address of a socket that logs in begins."""
    given = next((value for name, value in headers.items() if name.lower() == "authorization"), "")
    scheme, _, encoded = given.strip().partition(" ")
    try:
        user, colon, password = base64.b64decode(encoded).partition(b":")
    except ValueError:
        return {}
    if scheme.lower() != "basic" or not colon:
        return {}
    login = f"://{quote(user, safe='')}:{quote(password, safe='')}@"
    return {
        one: one.replace("http", "ws", 1).replace("://", login)
        for one in sorted(origins)
        if one.startswith("http")
    }
