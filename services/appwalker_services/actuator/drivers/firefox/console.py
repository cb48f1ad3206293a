"""Turns Firefox's log entries, and the faults that only a page script hears of, into records."""

import re
from collections import deque
from itertools import product

from appwalker.records.evidence import ConsoleLine, PageError, Request, Source, StackFrame
from appwalker_services.actuator.drivers.web.calls import Json

MAX_TEXT_CHARS = 1000
MAX_FRAMES = 12

_MAX_UNMATCHED = 50
_NO_OBJECT = re.compile(r"""can't access property "?(.+?)"?(?:, .* is| of) (undefined|null)$""")
_FRAME = re.compile(r"^(?:\w+\*)?(.*?)@((?:blob:)?https?://\S+?):(\d+):(\d+)$", re.MULTILINE)


class ThrownErrors:
    """Firefox logs its own remarks as it does a script's errors, so only what the page hears of counts."""

    def __init__(self) -> None:
        self._logged: deque[PageError] = deque(maxlen=_MAX_UNMATCHED)
        self._heard: deque[Json] = deque(maxlen=_MAX_UNMATCHED)

    def take_entry(self, error: PageError) -> PageError | None:
        self._logged.append(error)
        return self._match()

    def take_fault(self, fault: Json) -> PageError | None:
        """One that names no message comes before its entry."""
        if not fault["what"]:
            self._logged.clear()
        self._heard.append(fault)
        return self._match()

    def forget(self) -> None:
        self._logged.clear()
        self._heard.clear()

    def _match(self) -> PageError | None:
        for error, fault in product(self._logged, self._heard):
            if fault["what"] in error.message:
                self._logged.remove(error)
                self._heard.remove(fault)
                stack = error.stack or frames_in(fault["stack"])
                return error.model_copy(
                    update={"kind": fault["kind"], "stack": stack, "message": in_usual_words(error.message)}
                )
        return None


def in_usual_words(message: str) -> str:
    """The commonest error as V8 words it, so that excuses, baselines and exported tests know it again."""
    return _NO_OBJECT.sub(r"Cannot read properties of \2 (reading '\1')", message)


def error_of(entry: Json, source: Source, document_url: str) -> PageError:
    message = (entry["text"] or "").removeprefix("uncaught exception: ")[:MAX_TEXT_CHARS]
    return PageError(
        kind="exception", message=message, stack=frames_of(entry), source=source, document_url=document_url
    )


def line_of(entry: Json, source: Source, document_url: str) -> ConsoleLine | None:
    if entry["level"] not in ("error", "warn"):
        return None
    stack = frames_of(entry)
    return ConsoleLine(
        level="warning" if entry["level"] == "warn" else "error",
        text=(entry["text"] or "")[:MAX_TEXT_CHARS],
        url=stack[0].url if stack else "",
        stack=stack,
        source=source,
        document_url=document_url,
    )


def line_of_fault(fault: Json, source: Source, document_url: str) -> ConsoleLine:
    """Of a policy's refusal, or of a socket that did not open."""
    what, socket = str(fault["what"])[:MAX_TEXT_CHARS], None
    if fault["kind"] == "socket":
        socket = Request(
            method="GET", url=what, resource_type="WebSocket", error="no connection", failure="other"
        )
        text, channel = f"WebSocket connection to '{what}' failed", "network"
    else:
        directive = str(fault["directive"]).removesuffix("-elem").removesuffix("-attr")[:40]
        inline = "string as JavaScript" if what == "eval" else f"inline {directive.partition('-')[0]}"
        blocked = inline if what in ("inline", "eval") else f"'{what}'"
        text, channel = f"Loading {blocked} violates the Content Security Policy: {directive}", "security"
    return ConsoleLine(
        level="error", text=text, channel=channel, socket=socket, source=source, document_url=document_url
    )


def frames_of(entry: Json) -> list[StackFrame]:
    """Frames with no address are the probe's."""
    frames = (entry.get("stackTrace") or {}).get("callFrames", [])
    return [
        StackFrame(
            url=frame["url"][:MAX_TEXT_CHARS],
            function=frame["functionName"],
            line=frame["lineNumber"] + 1,
            column=frame["columnNumber"] + 1,
        )
        for frame in frames
        if frame["url"].startswith(("http", "blob:")) and " > " not in frame["url"]
    ][:MAX_FRAMES]


def frames_in(stack: str) -> list[StackFrame]:
    """Of an error's `stack`."""
    return [
        StackFrame(url=url, function=function, line=int(line), column=int(column))
        for function, url, line, column in _FRAME.findall(stack)[:MAX_FRAMES]
    ]
