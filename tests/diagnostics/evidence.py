"""Short ways to write down what happened in a browser, and to have it judged."""

from functools import cache

from appwalker.checks import Context
from appwalker.records.evidence import ConsoleLine, Evidence, PageError, Request, StackFrame
from appwalker.records.step import Step
from appwalker.records.surface import Control
from appwalker.web.scope import Scope
from appwalker_services.actuator.drivers.chromium.console import socket_in
from appwalker_services.actuator.drivers.chromium.names import failure_of, kind_of
from appwalker_services.diagnostics.judging import judge
from appwalker_services.diagnostics.registry import discover

APP = "http://localhost:3000"
PAGE = f"{APP}/shop"
registry = cache(discover)


def absolute(url):
    return APP + url if url.startswith("/") else url


def load(url=PAGE, **fields):
    step = Step(action_type="open_url", value=absolute(url))
    return Evidence(**{"steps": [step], "url": absolute(url), "new_document": True, "status": 200, **fields})


def button(name="Save", **fields):
    return Control(**{"selector": "#it", "tag": "button", "role": "button", "name": name, **fields})


def click(control=None, typed=None, **fields):
    control = control or button()
    fills = [Step(action_type="fill", value=typed, selector="#field")] if typed else []
    steps = [Step(action_type="open_url", value=PAGE), *fills, control.step("click")]
    usual = {"url_before": PAGE, "url": PAGE, "status": 200, "effects": ["dom"]}
    return Evidence(**{"steps": steps, "control": control, **usual, **fields})


def follow(path, label="Prices", **fields):
    link = button(label, tag="a", role="link", href=absolute(path))
    return click(link, **{"url": link.href, "new_document": True, "effects": ["navigation"], **fields})


def call(url="/api/items", status=200, kind="Fetch", method="GET", **fields):
    fields |= {"kind": kind_of(kind), "failure": failure_of(fields.get("error"))}
    return Request(method=method, url=absolute(url), resource_type=kind, status=status, **fields)


def document(url, status, **fields):
    return call(url, status, "Document", is_page=True, **fields)


def frame(url="/app.js", line=10, function="", column=5):
    return StackFrame(url=absolute(url), line=line, column=column, function=function)


def thrown(message="TypeError: boom", *stack, kind="exception", **fields):
    return PageError(kind=kind, message=message, stack=list(stack or [frame()]), **fields)


def logged(text, level="error", **fields):
    return ConsoleLine(
        level=level, text=text, socket=socket_in(text) if "channel" in fields else None, **fields
    )


def judged(evidence, app=APP, **context):
    judgement = judge(evidence, Context(Scope([app]), **context), registry())
    assert judgement.notes == []
    return judgement.sightings


def verdicts(evidence, app=APP, **context):
    return sorted(f"{s.check} {s.severity}" for s in judged(evidence, app, **context))


def only(evidence, **context):
    [sighting] = judged(evidence, **context)
    return sighting
