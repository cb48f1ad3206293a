"""Records cut down to what an agent acts on."""

from collections.abc import Iterable
from typing import Any

from appwalker.records.ai_state import AiState
from appwalker.records.finding import Finding
from appwalker.records.mission import MissionResult
from appwalker.records.step import Step
from appwalker.records.walk import Coverage, HeldBack, Walk
from appwalker.views.left_behind import left_behind_line
from appwalker.views.tables import experiments_line
from appwalker_services.gateway.mcp.replies import filled, picked

_MOST_LISTED = 10
_MOST_DETAILS = 3


def step_briefs(steps: Iterable[Step]) -> list[dict[str, Any]]:
    return [picked(step, "action_type", "value", "target_label", "selector", "frames") for step in steps]


def finding_brief(finding: Finding, *, whole: bool = False) -> dict[str, Any]:
    brief = picked(
        finding,
        *("finding_id", "severity", "category", "message", "url", "target_label", "selector", "state_id"),
        *("check", "expected", "actual", "steps", "reproduction", "seen_count", "verdict", "scenario_id"),
        *(("route_template", "dedup_key", "cause_key", "places") if whole else ()),
    )
    details = finding.evidence.details[: None if whole else _MOST_DETAILS]
    evidence = filled({"details": details, "trace": finding.evidence.trace if whole else None})
    marks = {"regression": finding.regression or None, "by_model": finding.by_model or None}
    return brief | filled({"evidence": evidence, **marks})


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
