"""Writes a recording in version 8 of Playwright's trace format, which newer viewers upgrade."""

import hashlib
import io
import json
import mimetypes
import sys
import time
import zipfile
from datetime import UTC, datetime
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from appwalker.records.config import Viewport
from appwalker.records.evidence import ConsoleLine, PageError
from appwalker.records.trace import Fetched, FrameSnapshot, Picture, Recording, TracedStep

Json = dict[str, Any]

_PAGE = "page@1"
_METHODS = {
    "open_url": "goto",
    "back": "goBack",
    "select": "selectOption",
    "upload": "setInputFiles",
    "double_click": "dblclick",
}
_VALUE_NAMES = {"open_url": "url", "press": "key"}
_PACKED = (".jpeg", ".jpg", ".png", ".webp", ".gif", ".woff2", ".woff")
_START_MS = 1000
"""The viewer takes a time of 0 for none."""


def trace_zip(recording: Recording, title: str, viewport: Viewport) -> bytes:
    began = recording.steps[0].started_at if recording.steps else time.time()
    writer = _Writer(began, title, viewport)
    for number, step in enumerate(recording.steps, 1):
        writer.add(number, step)
    return writer.zipped()


def _aimed(snapshot: FrameSnapshot, number: int) -> FrameSnapshot:
    """The viewer highlights the element that names the step on show."""
    html = snapshot.html.replace('"__playwright_target__":"next"', f'"__playwright_target__":"call@{number}"')
    return snapshot.model_copy(update={"html": html})


class _Writer:
    def __init__(self, began: float, title: str, viewport: Viewport) -> None:
        self._began = began
        self._size = {"width": viewport.width, "height": viewport.height}
        self._lines: list[str] = []
        self._network: list[str] = []
        self._resources: dict[str, bytes] = {}
        self._written: dict[str, tuple[str, int]] = {}
        """For each frame: the last HTML that was written in full, and how many snapshots ago."""
        self._event(
            "context-options",
            version=8,
            origin="library",
            browserName="chromium",
            platform=sys.platform,
            title=title,
            wallTime=round(began * 1000),
            monotonicTime=_START_MS,
            sdkLanguage="python",
            options={"viewport": self._size, "deviceScaleFactor": 1, "isMobile": viewport.mobile},
        )

    def add(self, number: int, traced: TracedStep) -> None:
        call = f"call@{number}"
        step, start, end = traced.step, self._ms(traced.started_at), self._ms(traced.ended_at)
        params = {"selector": step.selector, _VALUE_NAMES.get(step.action_type, "value"): step.value}
        self._event(
            "before",
            callId=call,
            startTime=start,
            # The viewer reads {name} in a title as one of the parameters.
            title=traced.title.replace("{", "\N{FULLWIDTH LEFT CURLY BRACKET}"),
            **{"class": "Frame"},
            method=_METHODS.get(step.action_type, step.action_type),
            params={name: value for name, value in params.items() if value is not None},
            pageId=_PAGE,
            **({"beforeSnapshot": f"before@{call}"} if traced.before else {}),
        )
        for snapshot in traced.before:
            self._snapshot(call, "before", _aimed(snapshot, number), start)
        for picture in traced.pictures:
            self._picture(picture)
        for line in traced.console:
            self._console(line, (start + end) / 2)
        for error in traced.errors:
            self._error(error, (start + end) / 2)
        for request in traced.requests:
            self._request(request)
        self._event(
            "after",
            callId=call,
            endTime=end,
            **({"error": {"name": "Error", "message": traced.error}} if traced.error else {}),
            **({"afterSnapshot": f"after@{call}"} if traced.after else {}),
        )
        for snapshot in traced.after:
            self._snapshot(call, "after", _aimed(snapshot, number + 1), end)

    def zipped(self) -> bytes:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, lines in (("trace.trace", self._lines), ("trace.network", self._network)):
                archive.writestr(name, "".join(f"{line}\n" for line in lines).encode(errors="replace"))
            for name, data in self._resources.items():
                packing = zipfile.ZIP_STORED if name.endswith(_PACKED) else None
                archive.writestr(f"resources/{name}", data, packing)
        return buffer.getvalue()

    def _ms(self, at: float) -> float:
        return round(max(at - self._began, 0) * 1000 + _START_MS, 3)

    def _event(self, kind: str, **fields: object) -> None:
        self._lines.append(json.dumps({"type": kind, **fields}))

    def _resource(self, data: bytes, ending: str) -> str:
        name = hashlib.sha1(data, usedforsecurity=False).hexdigest() + ending
        self._resources[name] = data
        return name

    def _snapshot(self, call: str, phase: str, snapshot: FrameSnapshot, at_ms: float) -> None:
        last, ago = self._written.get(snapshot.frame, ("", 0))
        ago = ago + 1 if snapshot.html == last else 0
        self._written[snapshot.frame] = snapshot.html, ago
        # A reference counts nodes with children first, so the root is the last.
        html = f"[[{ago},{snapshot.nodes - 1}]]" if ago else snapshot.html
        about = {
            "callId": call,
            "snapshotName": f"{phase}@{call}",
            "pageId": _PAGE,
            "frameId": f"frame@{snapshot.frame or 'top'}",
            "frameUrl": snapshot.url,
            "isMainFrame": not snapshot.frame,
            "doctype": snapshot.doctype,
            "viewport": {"width": snapshot.width, "height": snapshot.height},
            "timestamp": at_ms,
            "collectionTime": 0,
            "resourceOverrides": [],
        }
        self._lines.append(f'{{"type":"frame-snapshot","snapshot":{json.dumps(about)[:-1]},"html":{html}}}}}')

    def _picture(self, picture: Picture) -> None:
        name = self._resource(picture.data, f".{picture.format}")
        self._event("screencast-frame", pageId=_PAGE, sha1=name, **self._size, timestamp=self._ms(picture.at))

    def _console(self, line: ConsoleLine, at_ms: float) -> None:
        row, column = (line.stack[0].line - 1, line.stack[0].column - 1) if line.stack else (0, 0)
        place = {"url": line.url, "lineNumber": row, "columnNumber": column}
        self._event(
            "console", messageType=line.level, text=line.text, location=place, time=at_ms, pageId=_PAGE
        )

    def _error(self, error: PageError, at_ms: float) -> None:
        frames = (f"    at {one.function} ({one.url}:{one.line}:{one.column})" for one in error.stack)
        thrown = {"name": "Error", "message": error.message, "stack": "\n".join([error.message, *frames])}
        fields: Json = {"class": "BrowserContext", "params": {"error": {"error": thrown}}}
        self._event("event", method="pageError", time=at_ms, pageId=_PAGE, **fields)

    def _request(self, request: Fetched) -> None:
        content: Json = {"size": request.size, "mimeType": request.mime_type or "x-unknown"}
        if request.body is not None:
            ending = mimetypes.guess_extension(request.mime_type) or ".dat"
            content |= {"size": len(request.body), "_sha1": self._resource(request.body, ending)}
        bare = {"httpVersion": "HTTP/1.1", "cookies": [], "headers": [], "headersSize": -1}
        query = [{"name": name, "value": value} for name, value in parse_qsl(urlsplit(request.url).query)]
        took_ms = round(request.seconds * 1000, 3)
        entry = {
            "pageref": _PAGE,
            "_frameref": "frame@top",
            "_monotonicTime": self._ms(request.at),
            "startedDateTime": datetime.fromtimestamp(request.at, UTC).isoformat(timespec="milliseconds"),
            "time": took_ms,
            "request": bare
            | {"method": request.method, "url": request.url, "queryString": query, "bodySize": -1},
            "response": bare
            | {"status": request.status or -1, "statusText": "", "content": content, "redirectURL": ""}
            | {"bodySize": request.size, "_transferSize": request.size}
            | ({"_failureText": request.failure} if request.failure else {}),
            "cache": {},
            "timings": {"send": -1, "wait": took_ms, "receive": -1},
        }
        self._network.append(json.dumps({"type": "resource-snapshot", "snapshot": entry}))
