"""What the JavaScript engine knows of the app's scripts: coverage, source maps, and where a hang is."""

import base64
import contextlib
from collections import defaultdict
from urllib.parse import unquote, urljoin, urlsplit

from appwalker.records.evidence import Evidence, SourceMap, StackFrame
from appwalker.records.exploration import FunctionsRun
from appwalker.runtime.service import Files
from appwalker.text.masking import digest
from appwalker.web.urls import rough_route
from appwalker_services.actuator.drivers.chromium.cdp import CdpError, Json, NoAnswer, result_of
from appwalker_services.actuator.drivers.chromium.context import BrowserContext

MAX_MAP_BYTES = 32 * 1024 * 1024
_MAPPED_FRAMES = 6


class FunctionCounter:
    """Reports each function of a walk's scripts once as known, and once as run."""

    def __init__(self) -> None:
        self._known: dict[str, set[int]] = defaultdict(set)
        self._run: dict[str, set[int]] = defaultdict(set)

    def start(self, context: BrowserContext) -> None:
        context.tab.session.post("Profiler.enable")
        context.tab.session.post("Profiler.startPreciseCoverage", callCount=False, detailed=False)

    def take(self, context: BrowserContext) -> list[FunctionsRun]:
        try:
            scripts = result_of(context.tabs[0].session.post("Profiler.takePreciseCoverage"), 3)["result"]
        except (CdpError, NoAnswer):
            return []
        news = []
        for script in scripts:
            if not context.interceptor.scope.is_app(script["url"]):
                continue
            url = (
                urlsplit(script["url"])
                ._replace(path=rough_route(script["url"]), query="", fragment="")
                .geturl()
            )
            ranges = [function["ranges"][0] for function in script["functions"] if not _is_whole(function)]
            known = {one["startOffset"] for one in ranges} - self._known[url]
            run = {one["startOffset"] for one in ranges if one["count"]} - self._run[url]
            self._known[url] |= known
            self._run[url] |= run
            if known or run:
                news.append(FunctionsRun(url=url, known=sorted(known), run=sorted(run)))
        return news


class MapFinder:
    """Stores the source maps of the scripts that errors came from."""

    def __init__(self) -> None:
        self._keys: dict[str, str | None] = {}

    def maps_for(self, evidence: Evidence, context: BrowserContext, files: Files) -> list[SourceMap]:
        stacks = [error.stack for error in evidence.errors] + [evidence.hang_stack]
        stacks += [line.stack for line in evidence.console if line.level == "error"]
        urls = {frame.url for stack in stacks for frame in stack[:_MAPPED_FRAMES]}
        urls = {url for url in urls if context.interceptor.scope.is_app(url) or url.startswith("webpack")}
        if (unknown := urls - self._keys.keys()) and not evidence.hung and context.tab.is_alive:
            with contextlib.suppress(CdpError, NoAnswer):
                named = _map_urls(context)
                for url in unknown & named.keys():
                    self._keys[url] = None
                    if data := _load(context, url, named[url]):
                        self._keys[url] = path = f"maps/{digest(url, len(data))}.json"
                        files.put(path, data)
        return [SourceMap(script_url=url, key=key) for url in sorted(urls) if (key := self._keys.get(url))]


def watch_scripts(context: BrowserContext) -> None:
    """A script that hangs can only be paused by a debugger that was on before."""
    context.tab.session.post("Debugger.enable")
    context.tab.session.post("Debugger.setBreakpointsActive", active=False)
    context.debugging = True


def interrupt(context: BrowserContext) -> list[StackFrame]:
    """Stop a script that hangs, and say where it was if the debugger can tell."""
    session, stack = context.tab.session, []
    if context.debugging:
        session.post("Debugger.pause")
        context.wait_until(lambda: bool(context.paused_at), 1)
        for frame in context.paused_at:
            if script := context.scripts.get(frame["location"]["scriptId"]):
                line, column = frame["location"]["lineNumber"] + 1, frame["location"]["columnNumber"] + 1
                stack.append(
                    StackFrame(url=script["url"], function=frame["functionName"], line=line, column=column)
                )
    session.post("Runtime.terminateExecution")
    return stack[:_MAPPED_FRAMES]


def _is_whole(function: Json) -> bool:
    """The engine counts a script's top level as a function."""
    return not function["functionName"] and function["ranges"][0]["startOffset"] == 0


def _map_urls(context: BrowserContext) -> dict[str, str]:
    session = context.tab.session
    if not context.debugging:
        session.call("Debugger.enable")  # which names every script that is loaded
        session.call("Debugger.disable")
    with context.changed:
        return {script["url"]: script.get("sourceMapURL", "") for script in context.scripts.values()}


def _load(context: BrowserContext, script_url: str, map_url: str) -> bytes | None:
    if map_url.startswith("data:"):
        kind, _, content = map_url.partition(",")
        with contextlib.suppress(ValueError):
            return base64.b64decode(content) if kind.endswith("base64") else unquote(content).encode()
        return None
    url = urljoin(script_url, map_url)
    if not map_url or not context.interceptor.scope.is_app(url):
        return None
    session, options = context.tab.session, {"disableCache": False, "includeCredentials": True}
    resource = session.call("Network.loadNetworkResource", frameId=context.tab.id, url=url, options=options)
    if not (stream := resource["resource"].get("stream")):
        return None
    data = bytearray()
    while len(data) <= MAX_MAP_BYTES:
        part = session.call("IO.read", handle=stream, size=1 << 20)
        data += base64.b64decode(part["data"]) if part.get("base64Encoded") else part["data"].encode()
        if part["eof"]:
            break
    session.post("IO.close", handle=stream)
    return bytes(data) if len(data) <= MAX_MAP_BYTES else None
