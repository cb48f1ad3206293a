"""One HTTP exchange with the model's server, which ends on time whatever the server does."""

import functools
import json
import socket
import ssl
import threading
import time
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from appwalker.model.failures import Dropped, Malformed, QuestionCancelled, TooSlow, Unreachable, Unusable
from appwalker.model.prompt import Json
from appwalker.records.address_rule import is_loopback
from appwalker.secrets.redaction import REDACTED
from appwalker.settings import Settings

CHAT = "/chat/completions"
MAX_REPLY_BYTES = 1_000_000
_CONNECT_S = 5.0
_POLL_S = 0.05
_MIN_KEY_CHARS = 7
"""A shorter one is a stand-in, such as `ollama` or `none`, and a word that a reply may well contain."""


@dataclass(frozen=True)
class HttpReply:
    status: int
    text: str
    retry_after: str = ""


class Endpoint:
    def __init__(self, base_url: str | None, key: str) -> None:
        if not base_url:
            raise Unusable(
                "APPWALKER_MODEL_BASE_URL is not set. It names the model's OpenAI-compatible API, "
                "such as https://api.openai.com/v1 or http://localhost:11434/v1."
            )
        try:
            parts = urlsplit(base_url.strip())
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            usable = False
        if not usable:
            raise Unusable("APPWALKER_MODEL_BASE_URL is not a URL that starts with http:// or https://.")
        self.key = key.strip()
        if not (self.key.isascii() and self.key.isprintable()):
            raise Unusable("APPWALKER_MODEL_API_KEY holds a line break or another character that no key has.")
        self._parts = parts._replace(path=parts.path.rstrip("/").removesuffix(CHAT), fragment="")
        self.origin = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
        self.shown = self.origin + self._parts.path
        """Without a password or a query, where a key may stand."""

    @classmethod
    def of(cls, settings: Settings) -> "Endpoint":
        key = settings.model_api_key
        return cls(settings.model_base_url, key.get_secret_value() if key else "")

    def send(
        self, path: str, body: Json | None, deadline: float, cancelled: threading.Event | None = None
    ) -> HttpReply:
        """POST the body, or GET without one. A redirect is not followed, so the key goes nowhere else."""
        outcome: Future[HttpReply] = Future()
        sockets: list[socket.socket] = []

        def exchange() -> None:
            try:
                outcome.set_result(self._exchange(path, body, deadline, sockets))
            except Exception as error:
                outcome.set_exception(error)

        threading.Thread(target=exchange, name="model", daemon=True).start()
        try:
            while not wait([outcome], _POLL_S).done:
                if cancelled and cancelled.is_set():
                    raise QuestionCancelled("The question to the model was called off.")
                if time.monotonic() > deadline:
                    raise self._too_slow() if sockets else self._unreachable("no connection in time")
            return outcome.result()
        finally:
            for one in sockets:  # this wakes the thread, and tells the server to stop writing
                with suppress(OSError), one:
                    one.shutdown(socket.SHUT_RDWR)

    def _exchange(
        self, path: str, body: Json | None, deadline: float, sockets: list[socket.socket]
    ) -> HttpReply:
        import httpx

        def trace(event: str, details: dict[str, Any]) -> None:
            if event.endswith("connect_tcp.complete"):
                sockets.append(details["return_value"].get_extra_info("socket").dup())

        url = self._parts._replace(path=self._parts.path + path).geturl()
        headers = {
            "Content-Type": "application/json",
            "Accept-Encoding": "identity",
            "User-Agent": "appwalker",
        }
        if self.key:
            headers["Authorization"] = f"Bearer {self.key}"
        left = max(deadline - time.monotonic(), _POLL_S)
        try:
            with (
                httpx.Client(
                    verify=_certificates(),
                    trust_env=not is_loopback(url),
                    timeout=httpx.Timeout(left, connect=min(left, _CONNECT_S)),
                ) as client,
                client.stream(
                    "GET" if body is None else "POST",
                    url,
                    content=None if body is None else json.dumps(body),
                    headers=headers,
                    extensions={"trace": trace},
                ) as response,
            ):
                received = bytearray()
                for chunk in response.iter_bytes():
                    received += chunk
                    if len(received) > MAX_REPLY_BYTES:
                        raise Malformed(f"it is longer than {MAX_REPLY_BYTES:,} bytes")
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, httpx.InvalidURL) as error:
            raise self._unreachable(self.without_key(str(error)) or "no connection") from None
        except httpx.TimeoutException:
            raise self._too_slow() from None
        except (httpx.HTTPError, OSError) as error:
            raise Dropped(f"The model's server at {self.shown} hung up ({type(error).__name__}).") from None
        text = self.without_key(received.decode("utf-8-sig", "replace"))
        return HttpReply(response.status_code, text, response.headers.get("Retry-After", ""))

    def without_key(self, text: str) -> str:
        return text.replace(self.key, REDACTED) if len(self.key) >= _MIN_KEY_CHARS else text

    def _unreachable(self, why: str) -> Unreachable:
        return Unreachable(
            f"The model's server at {self.shown} cannot be reached ({why}). "
            "Check that it runs, and APPWALKER_MODEL_BASE_URL."
        )

    def _too_slow(self) -> TooSlow:
        return TooSlow("The model did not answer in time; APPWALKER_MODEL_TIMEOUT_S gives it longer.")


@functools.cache
def _certificates() -> ssl.SSLContext:
    import httpx

    return httpx.create_ssl_context()
