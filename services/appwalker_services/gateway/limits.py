"""Refuses a body that is too large, too deep or not Unicode, and adds protective headers."""

import json
import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from appwalker.text.files import NOT_UNICODE, lone_surrogate_in
from appwalker_services.gateway.problems import response_for
from appwalker_services.gateway.refusals import Invalid, Refusal, TooLarge

MAX_BODY_BYTES = 1_000_000
MAX_NESTING = 32
_STRING = re.compile(rb'"(?:[^"\\]++|\\.?)*+"?', re.DOTALL)
_NO_BRACKET = bytes(set(range(256)) - set(b"[]{}"))
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "SAMEORIGIN",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def is_too_deep(body: bytes) -> bool:
    depth = 0
    for bracket in _STRING.sub(b"", body).translate(None, _NO_BRACKET):
        depth = depth + 1 if bracket in b"[{" else max(depth - 1, 0)
        if depth > MAX_NESTING:
            return True
    return False


class Limits:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            unread = [await _whole_request(Headers(scope=scope), receive)]
        except Refusal as refusal:
            return await response_for(refusal)(scope, receive, send_with_headers)

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, receive_again, send_with_headers)


async def _whole_request(headers: Headers, receive: Receive) -> Message:
    too_large = TooLarge(f"The body is larger than {MAX_BODY_BYTES:,} bytes.")
    declared = headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > MAX_BODY_BYTES:
        raise too_large
    body = bytearray()
    while (message := await receive())["type"] == "http.request":
        body += message.get("body", b"")
        if len(body) > MAX_BODY_BYTES:
            raise too_large
        if not message.get("more_body"):
            if is_too_deep(bytes(body)):
                raise Invalid("body", f"it is nested more than {MAX_NESTING} deep")
            _check_text(bytes(body))
            return {"type": "http.request", "body": bytes(body)}
    return message


def _check_text(body: bytes) -> None:
    try:
        place = lone_surrogate_in(json.loads(body))
    except (ValueError, RecursionError):
        return  # a form, or what its route will refuse
    if place is not None:
        raise Invalid(place[:200] or "body", NOT_UNICODE)
