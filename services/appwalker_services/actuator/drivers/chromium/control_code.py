"""Asks the page's framework, and then the engine, where the code behind a control is."""

import json

from appwalker.records.evidence import ControlCode, StackFrame
from appwalker.records.source import SourcePlace
from appwalker_services.actuator.drivers.chromium.console import frames_in
from appwalker_services.actuator.drivers.chromium.frames import CdpFrames
from appwalker_services.actuator.drivers.chromium.script_engine import loaded_scripts
from appwalker_services.actuator.drivers.web.calls import Json
from appwalker_services.actuator.drivers.web.tab import call_of
from appwalker_services.actuator.page.sources import function_source

_MOST_LEADS = 8
_STACK_FRAMES = 3
_MAX_SEARCHED_CHARS = 5_000_000
_NAME_CHARS = 300


def code_behind(frames: CdpFrames, selector: str) -> ControlCode | None:
    tab = frames.context.tab
    call = tab.start(tab.id, call_of("reader", "element", selector), isolated=True, by_value=False)
    if not (handle := frames.wait(call)["result"].get("objectId")):
        return None
    node = frames.send("DOM.describeNode", objectId=handle)["node"]["backendNodeId"]
    element = frames.send("DOM.resolveNode", backendNodeId=node)["object"]["objectId"]
    asking = f"function () {{ return {function_source('code_behind.js')}(this); }}"
    answer = frames.send("Runtime.callFunctionOn", objectId=element, functionDeclaration=asking, silent=True)
    if "exceptionDetails" in answer or "objectId" not in answer["result"]:
        return None
    members = frames.send("Runtime.getProperties", objectId=answer["result"]["objectId"], ownProperties=True)
    values = {one["name"]: one.get("value", {}) for one in members["result"]}
    about, found = json.loads(values["about"]["value"]), list[StackFrame]()
    with loaded_scripts(frames.context) as scripts:
        by_id = {script["scriptId"]: script for script in scripts}
        for at, lead in enumerate(about["leads"][-_MOST_LEADS:], max(len(about["leads"]) - _MOST_LEADS, 0)):
            found += frames_in(lead.get("stack") or "")[:_STACK_FRAMES]
            if values[str(at)].get("type") == "function":
                found += _place_of(frames, values[str(at)]["objectId"], lead.get("near") or [], by_id)
    file, component = (str(about.get(name) or "")[:_NAME_CHARS] for name in ("file", "component"))
    line = about["line"] if isinstance(about.get("line"), int) else None
    return ControlCode(
        component=component, frames=found, stated=SourcePlace(file=file, line=line) if file else None
    )


def _place_of(
    frames: CdpFrames, function: str, near: list[str], scripts: dict[str, Json]
) -> list[StackFrame]:
    """Of the first of those texts that follows the function's start, or else of that start."""
    hidden = frames.send("Runtime.getProperties", objectId=function, ownProperties=True)["internalProperties"]
    at = next((one["value"]["value"] for one in hidden if one["name"] == "[[FunctionLocation]]"), None)
    if at is None or not (script := scripts.get(at["scriptId"])):
        return []
    line, column = at["lineNumber"], at["columnNumber"]
    if near and script["length"] <= _MAX_SEARCHED_CHARS and not script["startLine"]:
        source: str = frames.send("Debugger.getScriptSource", scriptId=at["scriptId"])["scriptSource"]
        start = sum(len(one) + 1 for one in source.split("\n", line)[:line]) + column
        if offset := next((found for text in near if (found := source.find(text, start)) > 0), None):
            line, column = source.count("\n", 0, offset), offset - source.rfind("\n", 0, offset) - 1
    return [StackFrame(url=script["url"], line=line + 1, column=column + 1)]
