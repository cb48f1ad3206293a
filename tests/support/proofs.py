"""Steps, sightings and findings for the tests of the deduper and the emitter."""

from datetime import UTC, datetime

from appwalker.records.config import WalkConfig
from appwalker.records.finding import Candidate, Finding, Reproduction, Sighting
from appwalker.records.step import Expectation, Step
from appwalker.records.walk import Walk

APP = "http://localhost:3000"


def opening(path="/"):
    return Step(action_type="open_url", value=APP + path)


def step(action, label, value=None, on="/", **fields):
    fields = {"role": "button", "selector": f"#{label.lower()}", **fields}
    return Step(action_type=action, target_label=label, value=value, page_url=APP + on, **fields)


def click(label, on="/", **fields):
    return step("click", label, on=on, **fields)


def sighting(cause="app.js:1", check="uncaught_exception", **fields):
    fields = {"category": check, "severity": "blocker", "message": f"Boom at {cause}", **fields}
    return Sighting(check=check, cause=cause, **fields)


def candidate(seen, *steps, at="/", **fields):
    steps = list(steps) or [opening(at), click("Save", on=at)]
    last = {"selector": steps[-1].selector, "target_label": steps[-1].target_label}
    return Candidate(sighting=seen, steps=steps, url=APP + at, **last, **fields)


def finding(seen, path, at="/", status="reproduced", **fields):
    expect = Expectation(**seen.model_dump(include=set(Expectation.model_fields)))
    return Finding(
        **{"finding_id": seen.cause, "target_label": path[-1].target_label, **fields},
        dedup_key="d",
        cause_key="c",
        category=seen.category,
        severity=seen.severity,
        message=seen.message,
        url=APP + at,
        route_template=at,
        path=path,
        expect=expect,
        reproduction=Reproduction(status=status, hits=2, runs=2),
    )


def finished_walk(**fields):
    fields = {"walk_id": "w1", "app_name": "shop", "app_url": APP, "config": WalkConfig(), **fields}
    return Walk(status="completed", started_at=datetime(2026, 1, 1, tzinfo=UTC), **fields)
