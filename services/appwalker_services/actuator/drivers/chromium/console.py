"""Turns the browser's events about exceptions and console lines into records."""

import json
import re

from appwalker.records.evidence import ConsoleLine, PageError, Request, Source, StackFrame
from appwalker_services.actuator.drivers.chromium.names import failure_of
from appwalker_services.actuator.drivers.web.calls import Json

MAX_TEXT_CHARS = 1000
MAX_FRAMES = 12

_FRAME = re.compile(r"^\s+at (?:async )?(?:(.*?) \()?((?:blob:)?[\w-]+://\S*?):(\d+):(\d+)\)?$", re.MULTILINE)
_SOCKET_FAILED = re.compile(r"^WebSocket connection to '([^']+)' failed:? ?(.*)", re.S)
_PLACEHOLDER = re.compile(r"%[sdifoOc]")


def error_of(details: Json, source: Source, document_url: str) -> PageError:
    thrown = details.get("exception", {})
    stack = _written_stack(thrown) or frames_of(details.get("stackTrace"))
    if not stack and details.get("url"):
        line, column = details.get("lineNumber", 0) + 1, details.get("columnNumber", 0) + 1
        stack = [StackFrame(url=details["url"], line=line, column=column)]
    text = details.get("text", "")
    message = _shown(thrown) if thrown else re.sub(r"^Uncaught (\(in promise\) )?", "", text)
    return PageError(
        kind="rejection" if "(in promise)" in text else "exception",
        message=message[:MAX_TEXT_CHARS],
        stack=stack,
        source=source,
        document_url=document_url,
    )


def line_of_call(params: Json, source: Source, document_url: str) -> ConsoleLine | None:
    if params["type"] not in ("error", "warning", "assert"):
        return None
    arguments = params.get("args", [])[:10]
    stack = next(filter(None, map(_written_stack, arguments)), None) or frames_of(params.get("stackTrace"))
    text = _formatted([_shown(argument) for argument in arguments])
    return ConsoleLine(
        level="warning" if params["type"] == "warning" else "error",
        text=(f"Assertion failed: {text}" if params["type"] == "assert" else text)[:MAX_TEXT_CHARS],
        url=stack[0].url if stack else "",
        stack=stack,
        source=source,
        document_url=document_url,
    )


def line_of_entry(entry: Json, source: Source, document_url: str) -> ConsoleLine | None:
    # A worker's lines come through its own session as well.
    if entry["level"] not in ("error", "warning") or entry["source"] == "worker":
        return None
    return ConsoleLine(
        level=entry["level"],
        text=entry["text"][:MAX_TEXT_CHARS],
        channel=entry["source"],
        socket=socket_in(entry["text"][:MAX_TEXT_CHARS]),
        url=entry.get("url", "")[:MAX_TEXT_CHARS],
        stack=frames_of(entry.get("stackTrace")),
        source=source,
        document_url=document_url,
    )


def socket_in(text: str) -> Request | None:
    if not (found := _SOCKET_FAILED.search(text)):
        return None
    error = found[2].strip() or "no connection"
    return Request(
        method="GET", url=found[1], resource_type="WebSocket", error=error, failure=failure_of(error)
    )


def _formatted(parts: list[str]) -> str:
    if not parts:
        return ""
    rest = parts[1:]

    def fill(found: re.Match[str]) -> str:
        value = rest.pop(0) if rest else found[0]
        return "" if found[0] == "%c" else value

    first = _PLACEHOLDER.sub(fill, parts[0])
    return " ".join([first, *rest])


def _shown(value: Json) -> str:
    if "value" in value:
        return value["value"] if isinstance(value["value"], str) else json.dumps(value["value"])
    description = str(value.get("description", value.get("type", "")))
    if value.get("subtype") == "error" or "preview" not in value:
        return description.partition("\n    at ")[0]
    fields = ", ".join(f"{one['name']}: {one.get('value')}" for one in value["preview"]["properties"])
    return f"{{{fields}}}" if description == "Object" else f"{description} {{{fields}}}"


def _written_stack(value: Json) -> list[StackFrame]:
    return frames_in(value.get("description", "") if value.get("subtype") == "error" else "")


def frames_in(stack: str) -> list[StackFrame]:
    """Of an error's `stack`."""
    return [
        StackFrame(url=url, function=function, line=int(line), column=int(column))
        for function, url, line, column in _FRAME.findall(stack[:20000])[:MAX_FRAMES]
    ]


def frames_of(trace: Json | None) -> list[StackFrame]:
    """Frames with no URL are the probe's, or evaluated text."""
    return [
        StackFrame(
            url=frame["url"][:MAX_TEXT_CHARS],
            function=frame["functionName"],
            line=frame["lineNumber"] + 1,
            column=frame["columnNumber"] + 1,
        )
        for frame in (trace or {}).get("callFrames", [])
        if frame["url"]
    ][:MAX_FRAMES]
