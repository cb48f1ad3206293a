"""Records cut down to what an agent acts on."""

import json
from collections.abc import Iterable
from typing import Any

from appwalker.records.ai_state import AiState
from appwalker.records.expectation import ExpectationResult
from appwalker.records.finding import Finding
from appwalker.records.mission import MissionResult
from appwalker.records.step import Step
from appwalker.records.walk import Coverage, HeldBack, Walk
from appwalker.text.formatting import one_line
from appwalker.views.expectations import RESULTS
from appwalker.views.left_behind import left_behind_line
from appwalker.views.tables import experiments_line
from appwalker.web.urls import local_part
from appwalker_services.gateway.mcp.replies import filled, picked

SHORT_FINDING_BYTES = 1600
"""The rest of 2 kB is for the reply around it."""
_MOST_LISTED = 10
_MOST_DETAILS = 3


def step_briefs(steps: Iterable[Step]) -> list[dict[str, Any]]:
    return [picked(step, "action_type", "value", "target_label", "selector", "frames") for step in steps]


def finding_brief(finding: Finding, *, whole: bool = False) -> dict[str, Any]:
    brief = picked(
        finding,
        *("finding_id", "severity", "category", "message", "url", "target_label", "selector", "state_id"),
        *(
            "check",
            "expected",
            "actual",
            "source",
            "steps",
            "reproduction",
            "seen_count",
            "verdict",
            "scenario_id",
        ),
        *(("route_template", "dedup_key", "cause_key", "places") if whole else ()),
    )
    details = finding.evidence.details[: None if whole else _MOST_DETAILS]
    more = picked(finding.evidence, "server_output", "trace") if whole else {}
    return brief | filled({"evidence": filled({"details": details}) | more}) | _marks(finding)


def finding_line(finding: Finding) -> dict[str, Any]:
    """Enough to know it by, and to find its code."""
    source = finding.source.words if finding.source else None
    told = {
        "message": one_line(finding.message, 240),
        "on": one_line(finding.route_template, 80),
        "source": source,
    }
    return picked(finding, "finding_id", "severity", "verdict") | filled(told) | _marks(finding)


def finding_in_short(finding: Finding) -> dict[str, Any]:
    """Its texts and lists are cut further until it fits."""
    for chars, lines in ((240, 8), (160, 5), (100, 3), (60, 2), (24, 1)):
        steps, evidence = finding.steps, finding.evidence
        steps = steps if len(steps) <= lines + 2 else [steps[0], "…", *steps[-lines:]]
        lists = {
            "steps": steps,
            "details": evidence.details[:lines],
            "server_output": evidence.server_output[-lines:],
        }
        texts = {
            name: getattr(finding, name) or "" for name in ("message", "expected", "actual", "route_template")
        }
        short = picked(finding, "finding_id", "severity", "check", "verdict", "scenario_id") | _marks(finding)
        if source := finding.source:
            parts = {"file": (source.file or "")[-chars:], "component": (source.component or "")[:chars]}
            short["source"] = filled(parts | {"line": source.line})
        short |= filled({name: one_line(text, chars) for name, text in texts.items()})
        short |= filled({name: [one_line(one, chars) for one in items] for name, items in lists.items()})
        if len(json.dumps(short, ensure_ascii=False).encode()) <= SHORT_FINDING_BYTES:
            break
    return short


def _marks(finding: Finding) -> dict[str, Any]:
    marks = {
        "standing": None if finding.standing == "open" else finding.standing,
        "regression": finding.regression or None,
        "by_model": finding.by_model or None,
    }
    return filled(marks | {"rests_on": "the caller's reading" * finding.rests_on_reading})


def expectation_brief(number: int, result: ExpectationResult) -> dict[str, Any]:
    """One that is met is known by its place in the batch and the start of its sentence."""
    is_met = result.outcome == "met"
    brief = {
        "n": number,
        "that": one_line(result.sentence, 50 if is_met else 160),
        "result": RESULTS[result.outcome].lower(),
        "seen": one_line(result.seen, 160) if is_met else result.seen,
        "at": "" if is_met else one_line(local_part(result.url), 80) if result.url else "",
        "last_step": "" if is_met else one_line(result.steps[-1], 80) if result.steps else "",
        "page": result.page_text,
        "nearest": ", ".join(result.nearest),
    }
    return filled(brief) | picked(result, "finding_id", "scenario_id")


def mission_brief(mission: MissionResult) -> dict[str, Any]:
    return picked(mission, "name", "outcome", "end", "reason", "steps", "conditions", "scenario_id")


def experiments_brief(walk: Walk, limit: int) -> dict[str, Any]:
    """Those that passed come last, and the list is cut short."""
    runs = sorted(walk.experiments, key=lambda one: one.outcome == "passed")
    return filled({"summary": experiments_line(walk), "runs": [filled(dict(one)) for one in runs[:limit]]})


def ai_brief(state: AiState, page: slice) -> dict[str, Any]:
    """`page` is the part of each list that is wanted."""
    whole = state.model_dump(mode="json", exclude_none=True)
    return {name: value[page] if isinstance(value, list) else value for name, value in whole.items()}


def held_briefs(held: list[HeldBack]) -> list[dict[str, Any]]:
    return [
        picked(one, "kind", "what", "reason", "flag") | filled({"target_label": one.target_label})
        for one in held[:_MOST_LISTED]
    ]


def left_behind_brief(walk: Walk) -> dict[str, Any]:
    """The list is cut short, and the report has it whole."""
    names = "name", "url", "target_label", "confirmed", "count", "reason"
    records = [filled(picked(one, *names)) for one in walk.left_behind[:_MOST_LISTED]]
    return filled({"summary": left_behind_line(walk), "records": records})


def coverage_brief(coverage: Coverage) -> dict[str, Any]:
    """What the walk left out. Each list is cut short, and the report has it whole."""
    unvisited = [route.route_template for route in coverage.routes if not route.visited]
    unproven = [picked(one, "severity", "message", "url", "reason") for one in coverage.unproven]
    lists: dict[str, list[Any]] = {
        "held_back": coverage.held_back,
        "unproven": unproven,
        "unvisited_routes": unvisited,
        "notes": coverage.notes,
    }
    brief: dict[str, Any] = {name: items[:_MOST_LISTED] for name, items in lists.items()}
    brief["held_back"] = held_briefs(coverage.held_back)
    more = {name: len(items) - _MOST_LISTED for name, items in lists.items() if len(items) > _MOST_LISTED}
    return filled(
        {"controls": coverage.controls, **brief, "excused": coverage.excused, "more_in_report": more}
    )
