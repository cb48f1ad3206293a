"""A session of the W3C WebDriver protocol."""

import base64
import contextlib
from collections.abc import Mapping
from typing import Any

import httpx

from appwalker.records.address_rule import is_loopback
from appwalker.text.formatting import one_line
from appwalker.web.urls import origin_of
from appwalker_services.actuator.driver import DeviceTrouble, DriverError, PageChanged
from appwalker_services.actuator.drivers.native.device import Position

_STARTS_WITHIN_S = 600.0
"""A device cloud may queue a session, and a first one on iOS builds its agent."""
_ANSWERS_WITHIN_S = 120.0
_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"


class CommandRefused(PageChanged):
    """The server has answered with an error, and the session goes on."""


class WebDriverSession:
    def __init__(self, url: str) -> None:
        """A user and a password in the URL are sent as basic authentication, and never shown."""
        self._shown = origin_of(url)
        self._http = httpx.Client(base_url=url, timeout=_ANSWERS_WITHIN_S, trust_env=not is_loopback(url))
        self._path = ""

    def status(self) -> Any:
        return self._send("GET", "status", None, timeout=5)

    def start(self, capabilities: Mapping[str, object]) -> None:
        wanted = {"capabilities": {"alwaysMatch": capabilities, "firstMatch": [{}]}}
        try:
            self._path = (
                f"session/{self._send('POST', 'session', wanted, timeout=_STARTS_WITHIN_S)['sessionId']}"
            )
        except CommandRefused as refusal:
            raise DeviceTrouble(
                f"Appium at {self._shown} started no session ({refusal}). Check --device and --capability."
            ) from None

    def get(self, path: str) -> Any:
        return self._send("GET", f"{self._path}/{path}", None)

    def post(self, path: str, **body: object) -> Any:
        return self._send("POST", f"{self._path}/{path}", body)

    def execute(self, script: str, **arguments: object) -> Any:
        return self.post("execute/sync", script=script, args=[arguments])

    def touch(self, start: Position, end: Position | None = None, *, for_ms: int = 50) -> None:
        def move(point: Position, duration: int) -> dict[str, object]:
            return {"type": "pointerMove", "x": round(point[0]), "y": round(point[1]), "duration": duration}

        between = move(end, for_ms) if end else {"type": "pause", "duration": for_ms}
        actions = [
            move(start, 0),
            {"type": "pointerDown", "button": 0},
            between,
            {"type": "pointerUp", "button": 0},
        ]
        finger = {
            "type": "pointer",
            "id": "finger",
            "parameters": {"pointerType": "touch"},
            "actions": actions,
        }
        self.post("actions", actions=[finger])

    def type(self, text: str, *, clears: bool) -> None:
        """Into the element that has the focus."""
        element = f"element/{self.get('element/active')[_ELEMENT]}"
        if clears:
            self.post(f"{element}/clear")
        if text:
            self.post(f"{element}/value", text=text)

    def screenshot(self) -> bytes:
        return base64.b64decode(self.get("screenshot"))

    def log(self, kind: str) -> list[str]:
        """The entries since the last call."""
        return [str(entry["message"]) for entry in self.post("se/log", type=kind)]

    def close(self) -> None:
        with contextlib.closing(self._http), contextlib.suppress(DeviceTrouble, DriverError):
            if self._path:
                self._send("DELETE", self._path, None, timeout=30)

    def _send(self, method: str, path: str, body: object, timeout: float = _ANSWERS_WITHIN_S) -> Any:
        try:
            answer = self._http.request(method, path, json=body, timeout=timeout)
        except httpx.HTTPError as error:
            raise DeviceTrouble(
                f"No WebDriver server answers at {self._shown} ({type(error).__name__}). "
                "Start Appium, or check --appium-url."
            ) from None
        try:
            value = answer.json()["value"]
        except (ValueError, KeyError, TypeError):
            remedy = (
                "Check the user and key in --appium-url."
                if answer.status_code in (401, 403)
                else "Check --appium-url."
            )
            raise DeviceTrouble(
                f"{self._shown} answered {answer.status_code}, and not as Appium does. {remedy}"
            ) from None
        if not answer.is_error:
            return value
        error_name, message = (
            (value.get("error"), value.get("message")) if isinstance(value, dict) else ("", value)
        )
        if error_name == "invalid session id":
            raise DeviceTrouble(
                "The Appium session has ended: it expired, or its device was lost. Check the device, "
                "or give a longer --capability appium:newCommandTimeout=SECONDS."
            )
        raise CommandRefused(one_line(str(message), 300))
