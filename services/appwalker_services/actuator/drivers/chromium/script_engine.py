"""What the JavaScript engine knows of the app's scripts: coverage, source maps, statements, and hangs."""

import base64
import contextlib
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from urllib.parse import unquote, urljoin

from appwalker.records.evidence import StackFrame
from appwalker.records.exploration import FunctionsRun
from appwalker.web.statements import statement_at
from appwalker_services.actuator.driver import DriverError
from appwalker_services.actuator.drivers.chromium.context import CdpContext
from appwalker_services.actuator.drivers.web.calls import Json, result_of

MAX_MAP_BYTES = 32 * 1024 * 1024
_HANG_FRAMES = 6
_READ_FRAMES = 3
_READ_STACKS = 10
_MAX_READ_CHARS = 500_000
_READ_S = 2.0


def count_functions(context: CdpContext) -> None:
    context.tab.session.post("Profiler.enable")
    context.tab.session.post("Profiler.startPreciseCoverage", callCount=False, detailed=False)


def count_afresh(context: CdpContext) -> None:
    """The engine keeps every document whose functions it has counted, until the counting stops."""
    context.tab.session.post("Profiler.stopPreciseCoverage")
    count_functions(context)


def functions_run(context: CdpContext) -> list[FunctionsRun]:
    try:
        scripts = result_of(context.tabs[0].session.post("Profiler.takePreciseCoverage"), 3)["result"]
    except DriverError:
        return []
    found = []
    for script in (one for one in scripts if context.leash.scope.is_app(one["url"])):
        ranges = [function["ranges"][0] for function in script["functions"] if not _is_whole(function)]
        known = [one["startOffset"] for one in ranges]
        run = [one["startOffset"] for one in ranges if one["count"]]
        found.append(FunctionsRun(url=script["url"], known=known, run=run))
    return found


def source_maps(context: CdpContext, script_urls: Collection[str]) -> dict[str, bytes | None]:
    maps: dict[str, bytes | None] = {}
    with contextlib.suppress(DriverError):
        for url, map_url in _map_urls(context).items() if context.tab.is_alive else ():
            if url in script_urls:
                maps[url] = None  # one that fails is not asked for again
                maps[url] = _load(context, url, map_url)
    return maps


def add_statements(context: CdpContext, stacks: Sequence[Sequence[StackFrame]]) -> None:
    """Give their innermost frames the code that they point at."""
    is_app, session = context.leash.scope.is_app, context.tab.session
    own = ([frame for frame in stack if is_app(frame.url)][:_READ_FRAMES] for stack in stacks)
    frames = [frame for stack in islice(filter(None, own), _READ_STACKS) for frame in stack]
    if not frames or not context.is_fit or context.tab.navigating:
        return
    sources: dict[str, str] = {}
    with contextlib.suppress(DriverError), loaded_scripts(context) as scripts:
        for frame in frames:
            if (script := _script_of(frame, scripts)) and script["length"] <= _MAX_READ_CHARS:
                id, line = script["scriptId"], frame.line - 1 - script["startLine"]
                if id not in sources:
                    call = session.post("Debugger.getScriptSource", scriptId=id)
                    sources[id] = result_of(call, _READ_S)["scriptSource"]
                column = frame.column - 1 - (0 if line else script["startColumn"])
                frame.statement = statement_at(sources[id], line, column, frame.url)


def watch_scripts(context: CdpContext) -> None:
    """A script that hangs can only be paused by a debugger that was on before."""
    context.tab.session.post("Debugger.enable")
    context.tab.session.post("Debugger.setBreakpointsActive", active=False)
    context.debugging = True


def interrupt(context: CdpContext) -> list[StackFrame]:
    """Stop a script that hangs, and say where it was if the debugger can tell."""
    session, stack = context.tab.session, []
    if context.debugging:
        session.post("Debugger.pause")
        context.wait_until(lambda: bool(context.paused_at), 1)
        for frame in context.paused_at:
            at, function = frame["location"], frame["functionName"]
            if script := context.scripts.get(at["scriptId"]):
                line, column = at["lineNumber"] + 1, at["columnNumber"] + 1
                stack.append(StackFrame(url=script["url"], function=function, line=line, column=column))
    session.post("Runtime.terminateExecution")
    return stack[:_HANG_FRAMES]


def _is_whole(function: Json) -> bool:
    """The engine counts a script's top level as a function."""
    return not function["functionName"] and function["ranges"][0]["startOffset"] == 0


@contextlib.contextmanager
def loaded_scripts(context: CdpContext) -> Iterator[list[Json]]:
    session = context.tab.session
    try:
        if not context.debugging:
            with context.changed:
                context.scripts.clear()
            session.call("Debugger.enable")  # which names every script that is loaded
        with context.changed:
            scripts = list(context.scripts.values())
        yield scripts
    finally:
        if not context.debugging:
            session.post("Debugger.disable")


def _script_of(frame: StackFrame, scripts: Sequence[Json]) -> Json | None:
    """A handler in an attribute is said to start where its tag ends, so it may overlap what follows."""
    at = (frame.line - 1, frame.column - 1)
    around = [
        one
        for one in scripts
        if one["url"] == frame.url
        and (one["startLine"], one["startColumn"]) <= at <= (one["endLine"], one["endColumn"])
    ]
    pick = min if frame.is_handler else max
    return pick(around, key=lambda one: one["length"], default=None)


def _map_urls(context: CdpContext) -> dict[str, str]:
    with loaded_scripts(context) as scripts:
        return {script["url"]: script.get("sourceMapURL", "") for script in scripts}


def _load(context: CdpContext, script_url: str, map_url: str) -> bytes | None:
    if map_url.startswith("data:"):
        kind, _, content = map_url.partition(",")
        with contextlib.suppress(ValueError):
            return base64.b64decode(content) if kind.endswith("base64") else unquote(content).encode()
        return None
    url = urljoin(script_url, map_url)
    if not map_url or not context.leash.scope.is_app(url):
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
