"""Builds walk records, from a bare one to a large one with screenshots."""

import random
from datetime import UTC, datetime, timedelta
from io import BytesIO

from PIL import Image, ImageDraw

from appwalker.records.base import SEVERITIES, Box
from appwalker.records.config import WalkConfig
from appwalker.records.finding import Finding, FindingEvidence, Place, Reproduction, Shot, Unproven
from appwalker.records.scenario import Scenario
from appwalker.records.step import Step
from appwalker.records.walk import (
    ControlFate,
    Coverage,
    HeldBack,
    RouteCoverage,
    ScriptCoverage,
    State,
    Totals,
    Transition,
    Walk,
    Write,
)

APP = "http://localhost:3000"
STARTED = datetime(2026, 3, 4, 9, 30, tzinfo=UTC)
BUTTON = Box(x=1040, y=96, width=160, height=40)

_SECTIONS = ("Orders", "Customers", "Invoices", "Products", "Reports", "Settings", "Team", "Shipping", "Help")
_BUGS = {
    "blocker": [("uncaught_exception", "TypeError: Cannot read properties of undefined (reading 'total')")],
    "major": [
        ("failed_request", f"POST {APP}/api/orders/7/refund answered 500"),
        ("dead_control", "The button “Export CSV” does nothing"),
    ],
    "minor": [
        ("console_error", "Failed to parse the saved filter"),
        ("broken_image", "logo.png did not load"),
    ],
    "info": [("missing_assertion", "“Save” wrote to the server and showed no feedback")],
}


def a_state(number=0, **fields):
    defaults = {
        "state_id": f"state-{number}",
        "screen_id": f"screen-{number}",
        "depth": 0,
        "url": f"{APP}/page-{number}",
        "route_template": f"/page-{number}",
    }
    return State(**defaults | fields)


def a_transition(source, target, label="Next"):
    return Transition(
        from_state_id=source.state_id,
        to_state_id=target.state_id,
        action_type="click",
        target_label=label,
        outcome="new_screen",
    )


def a_finding(number=0, severity="major", **fields):
    category, message = _BUGS[severity][number % len(_BUGS[severity])]
    defaults = {
        "finding_id": f"f{number:011x}",
        "dedup_key": f"dedup-{number}",
        "cause_key": f"cause-{number}",
        "category": category,
        "severity": severity,
        "message": message,
        "url": f"{APP}/page-0",
        "route_template": "/page-0",
        "steps": [f"Open {APP}/", "Click the link “Orders”", "Click the button “Export CSV”"],
        "reproduction": Reproduction(status="reproduced", hits=2, runs=2),
    }
    return Finding(**defaults | fields)


def an_unproven(severity="major", **fields):
    defaults = {"category": "failed_request", "message": "PUT /api/cart answered 500", "url": f"{APP}/cart"}
    return Unproven(
        **defaults | {"severity": severity, "reason": "the replay was blocked at step 3"} | fields
    )


def a_scenario(finding, **fields):
    defaults = {
        "scenario_id": finding.scenario_id or "",
        "name": f"{finding.category}_{finding.finding_id[-4:]}",
        "title": finding.message,
        "finding_id": finding.finding_id,
        "severity": finding.severity,
        "steps": [Step(action_type="open_url", value=finding.url)],
    }
    return Scenario(**defaults | fields)


def scenarios_of(walk):
    return [a_scenario(finding) for finding in walk.findings if finding.scenario_id]


def a_walk(**fields):
    defaults = {
        "walk_id": "7c9e6679-7425-40de-944b-e07fc1f90ae7",
        "app_name": "Shop admin",
        "app_url": APP,
        "status": "completed",
        "end_reason": "exhausted",
        "config": WalkConfig(),
        "started_at": STARTED,
        "finished_at": STARTED + timedelta(seconds=83),
        "states": [a_state()],
    }
    return Walk(**defaults | fields)


def a_full_walk(states=24, findings=12, menu=9):
    """A seeded walk of an app in which every state has a menu that links to the first `menu` screens."""
    chance = random.Random(0)
    reached = _states(states, menu, chance)
    by_id = {state.state_id: state for state in reached}
    transitions = [a_transition(by_id[s.parent_state_id], s, s.heading) for s in reached[1:]]
    transitions += [
        a_transition(s, target, target.heading) for s in reached for target in reached[: menu + 1]
    ]
    return a_walk(
        may_write=True,
        logged_in=True,
        states=reached,
        transitions=transitions,
        totals=Totals(states=states, transitions=len(transitions), actions=len(transitions)),
        findings=[_finding(number, chance.sample(reached, 5)) for number in range(findings)],
        writes=[
            Write(method="POST", url=f"{APP}/api/orders", status=201, target_label="Create order", count=3),
            Write(method="POST", url=f"{APP}/api/notes", target_label="Add note", maybe_repeated=True),
        ],
        coverage=_coverage(),
    )


def a_screenshot(seed="", size=(1280, 800), image_format="JPEG"):
    """A page with a side bar, a table, and a button at `BUTTON`."""
    chance = random.Random(seed)
    image = Image.new("RGB", size, "white")
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 0, 220, size[1]), fill=(30, 41, 59))
    pen.rectangle((BUTTON.x, BUTTON.y, BUTTON.x + BUTTON.width, BUTTON.y + BUTTON.height), fill=(37, 99, 235))
    for top in range(170, size[1], 44):
        pen.line((260, top, 1240, top), fill=(220, 224, 230))
        for left in range(270, 1200, 240):
            pen.rectangle((left, top + 16, left + chance.randrange(40, 200), top + 26), fill=(150, 158, 170))
    encoded = BytesIO()
    image.save(encoded, image_format)
    return encoded.getvalue()


def _states(count, menu, chance):
    states = [
        a_state(0, heading="Dashboard", url=f"{APP}/", route_template="/", screenshot="screenshots/s0.jpg")
    ]
    for number in range(1, count):
        parent = states[0] if number <= menu else chance.choice(states[1 : max(menu, number // 3)])
        name = f"{_SECTIONS[number % len(_SECTIONS)]} {number}"
        route = f"{parent.route_template.rstrip('/')}/{name.split()[0].lower()}"
        fields = {"heading": name, "route_template": route, "url": APP + route}
        if number > menu and chance.random() < 0.3:
            fields = parent.model_dump(include={*fields, "screen_id"})
        fields |= {"parent_state_id": parent.state_id, "depth": parent.depth + 1}
        states.append(a_state(number, screenshot=f"screenshots/s{number}.jpg", **fields))
    return states


def _finding(number, states):
    severity = SEVERITIES[(0, 1, 1, 2, 2, 2, 2, 2, 3, 3)[number % 10]]
    places = [
        Place(
            **state.model_dump(include={"url", "route_template", "state_id"}),
            selector="#export",
            target_label="Export CSV",
        )
        for state in (states if number % 7 == 1 else states[:1])
    ]
    before = Shot(key=f"screenshots/b{number}.jpg", mark=BUTTON)
    return a_finding(
        number,
        severity,
        **places[0].model_dump(),
        places=places,
        scenario_id=f"sc{number:010x}" if severity in SEVERITIES[:2] else None,
        evidence=FindingEvidence(
            details=["at renderTotal (src/orders/summary.ts:48:17)", "at onClick (src/orders/page.ts:112:5)"],
            before=before,
            after=Shot(key=f"screenshots/a{number}.jpg") if number % 3 != 2 else None,
        ),
    )


def _coverage():
    delete = {"kind": "control", "what": "Delete order", "reason": "its label says that it deletes"}
    return Coverage(
        controls={"tried": 182, "sampled_out": 40, "leashed": 3},
        untried=[
            ControlFate(
                label="Row 9", selector="#r9", route_template="/", state_id="state-0", fate="sampled_out"
            )
        ],
        routes=[
            RouteCoverage(route_template="/", url=f"{APP}/", visited=True),
            RouteCoverage(route_template="/archive/{id}", url=f"{APP}/archive/3", visited=False),
        ],
        scripts=[ScriptCoverage(url=f"{APP}/app.js", functions=400, functions_run=251)],
        held_back=[
            HeldBack(**delete, url=f"{APP}/orders/1", flag="--allow-destructive 'Delete order'"),
            HeldBack(**delete, url=f"{APP}/orders/2", flag="--allow-destructive 'Delete order'"),
            HeldBack(kind="control", what="Log out", url=f"{APP}/", reason="it ends the login"),
        ],
        unproven=[an_unproven("minor")],
        dropped_candidates=2,
        ignored_findings=1,
        excused={"demo_page": 2},
        notes=["/reports has more than 2,000 controls; the rest were not listed."],
    )


def a_walk_that_says(words):
    """A walk with these words wherever a page or a user can put text."""
    named = {"url": words, "route_template": words}
    states = [
        a_state(0, heading=words, **named),
        a_state(1, parent_state_id="state-0", depth=1, dialog=words, **named),
    ]
    control = {"selector": words, "target_label": words, **named}
    finding = a_finding(
        message=words,
        category=words,
        steps=[words],
        scenario_id="sc1",
        evidence=FindingEvidence(details=[words]),
        places=[Place(**control)],
        **control,
    )
    return a_walk(
        app_name=words,
        app_url=words,
        states=states,
        transitions=[a_transition(*states, words), a_transition(*reversed(states), words)],
        findings=[finding],
        writes=[Write(method="POST", url=words, target_label=words)],
        coverage=Coverage(
            untried=[
                ControlFate(label=words, selector=words, route_template=words, state_id="", fate="leashed")
            ],
            routes=[RouteCoverage(visited=False, **named)],
            held_back=[HeldBack(kind="dialog", what=words, url=words, reason=words, flag=words)],
            unproven=[an_unproven(message=words, url=words, reason=words)],
            notes=[words],
        ),
    )
