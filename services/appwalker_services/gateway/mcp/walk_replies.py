"""What the Walks group says of a walk, and what it tells an agent to do next."""

from dataclasses import dataclass
from typing import Any

from mcp.types import CallToolResult

from appwalker.records.ai_state import AiState
from appwalker.records.base import SEVERITIES, Severity
from appwalker.records.walk import Walk
from appwalker.text.formatting import one_line
from appwalker.views.expectations import expectations_line
from appwalker.views.findings import ranked
from appwalker.views.outcome import ended_early, result_of
from appwalker_services.gateway.links import shown
from appwalker_services.gateway.mcp import briefs
from appwalker_services.gateway.mcp.argument_names import in_tool_words
from appwalker_services.gateway.mcp.replies import Whole, filled, picked, reply
from appwalker_services.gateway.mcp.toolbox import Asker
from appwalker_services.gateway.refusals import NoSuchRecord

SUGGESTED_WAIT_S = 50
"""Several clients give up on a call after a minute."""
BATCH_LEASH = ("allow_destructive", "allow_edits", "disposable")
"""What check_expectations may allow beyond its walk."""
_OF_A_STATE = "state_id", "screen_id", "parent_state_id", "depth", "url", "route_template", "title", "dialog"
_ECHOED_CONFIG = ("mode", "goal", "max_states", "max_depth", "time_limit_s", "destructive_allowed")


@dataclass(frozen=True)
class Wanted:
    states: bool = False
    transitions: bool = False
    findings: bool = True
    min_severity: Severity = "info"
    limit: int = 100
    offset: int = 0
    brief: bool = False


def news_of(asker: Asker, walk_id: str) -> str | None:
    """A line of progress. None once there is nothing more to wait for."""
    walk = asker.desk.walks.summary(asker.user, walk_id).walk
    if walk.status != "running" or asker.desk.walks.pending_checkpoints(walk):
        return None
    progress = asker.desk.walks.progress(asker.user, walk_id)
    counts = progress.counters
    findings = sum(counts.get(severity, 0) for severity in SEVERITIES)
    line = f"{counts.get('states', 0)} states, {counts.get('actions', 0)} actions, {findings} findings"
    return f"{line}; waiting for {progress.waiting_for}" if progress.waiting_for else line


def walk_reply(
    asker: Asker, walk_id: str, wanted: Wanted, saved: dict[str, Any] | None = None
) -> CallToolResult:
    walk = shown(asker.desk.walks.get(asker.user, walk_id), asker.base_url)
    pending = walk.totals.pending_checkpoints
    if wanted.brief or (walk.config.expectations_only and not wanted.states):
        return _brief_reply(walk, wanted, pending, saved or {})
    data = picked(walk, "walk_id", "status", "end_reason", "error", "app_name", "project", "app_url")
    if walk.status != "running":
        result = result_of(walk)
        data |= {"signal": result.signal, "summary": result.headline}
    elif not pending:
        data |= filled({"waiting_for": asker.desk.walks.progress(asker.user, walk_id).waiting_for})
    data |= {"vm_name": walk.vm_name, "config": picked(walk.config, *_ECHOED_CONFIG)}
    data |= picked(walk, "may_write", "started_at", "finished_at", "totals", "dashboard_url", "report_url")
    if report := asker.disk and asker.disk.path_of(walk_id, "report.html"):
        data["report_url"] = report.as_uri()
    lists, more = _lists(walk, wanted)
    if walk.diff:
        changes = {name: len(one) for name, one in walk.diff if name.startswith(("findings_", "states_"))}
        data["diff"] = picked(walk.diff, "signal", "reasons") | {"counts": changes}
    data |= lists | picked(walk, "scenario_ids")
    data |= filled({"flows": [filled(dict(flow)) for flow in walk.flows[: wanted.limit]]})
    data |= filled({"experiments": briefs.experiments_brief(walk, wanted.limit)})
    data |= filled({"expectations": _expectations(walk)})
    data |= filled({"missions": list(map(briefs.mission_brief, walk.missions))})
    if state := AiState.of(walk):
        end = wanted.offset + wanted.limit
        data["ai_state"] = briefs.ai_brief(state, slice(wanted.offset, end))
        more |= any(isinstance(value, list) and len(value) > end for _, value in state)
    data |= filled({"coverage": briefs.coverage_brief(walk.coverage), "pending_checkpoints": pending or None})
    data |= filled({"left_behind": briefs.left_behind_brief(walk)})
    step = _next_step(walk, pending)
    if more:
        data["next_offset"] = wanted.offset + wanted.limit
        step += f" The lists go on: call again with offset={data['next_offset']}."
    return reply(step, data | (saved or {}))


def _brief_reply(walk: Walk, wanted: Wanted, pending: int, saved: dict[str, Any]) -> CallToolResult:
    """Of a batch, the findings are those that its steps have met for the first time."""
    data = picked(walk, "walk_id", "status", "error")
    is_batch = walk.config.expectations_only
    if walk.status != "running":
        result = result_of(walk)
        data |= {"signal": result.signal, "summary": expectations_line(walk) if is_batch else result.headline}
    severities = set(SEVERITIES[: SEVERITIES.index(wanted.min_severity) + 1]) - {"info"}
    findings = [one for one in ranked(walk.findings) if one.severity in severities and wanted.findings]
    if is_batch:
        findings = [one for one in findings if one.seen_count == 1 and not one.rests_on_reading]
    end = wanted.offset + wanted.limit
    lists = {
        "expectations": _expectations(walk),
        "findings": list(map(briefs.finding_line, findings[wanted.offset : end])),
        "next_offset": end if len(findings) > end else None,
        "held_back": []
        if is_batch
        else list(dict.fromkeys(one_line(one.what, 60) for one in walk.coverage.held_back))[:10],
    }
    return reply(_next_step(walk, pending, is_brief=True), data | filled(lists) | saved)


def _expectations(walk: Walk) -> list[dict[str, Any]]:
    worded = (
        one.model_copy(update={"seen": in_tool_words(one.seen, BATCH_LEASH)}) for one in walk.expectations
    )
    return [briefs.expectation_brief(at, one) for at, one in enumerate(worded, 1)]


def _lists(walk: Walk, wanted: Wanted) -> tuple[dict[str, Any], bool]:
    """The page of each list that is wanted, and whether any goes on."""
    lists: dict[str, list[dict[str, Any]]] = {}
    if wanted.findings:
        severities = SEVERITIES[: SEVERITIES.index(wanted.min_severity) + 1]
        findings = (one for one in ranked(walk.findings) if one.severity in severities)
        lists["findings"] = [briefs.finding_brief(one) for one in findings]
    if wanted.states:
        lists["states"] = [picked(state, *_OF_A_STATE) for state in walk.states]
    if wanted.transitions:
        lists["transitions"] = [filled(dict(transition)) for transition in walk.transitions]
    end = wanted.offset + wanted.limit
    page = {name: items[wanted.offset : end] for name, items in lists.items()}
    return page, any(len(items) > end for items in lists.values())


def _next_step(walk: Walk, pending: int, *, is_brief: bool = False) -> str:
    this = f'walk_id="{walk.walk_id}"'
    if pending:
        return f"The walk waits for your verdicts: call get_pending_checkpoint({this})."
    if walk.status == "running":
        return f"The walk is running: call get_app_walk({this}, wait_seconds={SUGGESTED_WAIT_S})."
    if walk.status == "error":
        return "The walk could not do its job: mend what `error` names, then call walk_app again."
    if walk.config.expectations_only:
        return _after_a_batch(walk, this)
    to_spec = f" To test what the app was meant to do, call describe_app({this})."
    if any(finding.severity != "info" and not finding.dismissed for finding in walk.findings):
        step = f"For a finding's evidence, scenario and test, call get_app_walk({this}, finding_id=...)."
        return step + to_spec
    if any(mission.outcome != "finished" for mission in walk.missions):
        return "A mission was not finished: see its `reason` in `missions`."
    if (signal := result_of(walk).signal) != "pass":
        return f"No bug was proven, yet the walk's signal is `{signal}`: `summary` says why.{to_spec}"
    left = "The reply without `brief` says" if is_brief else "`coverage` says"
    if ended_early(walk):
        return f"No bug was proven, but the walk ended early. {left} what it left.{to_spec}"
    return f"No bug was proven. {left} what was not tried.{to_spec}"


def _after_a_batch(walk: Walk, this: str) -> str:
    outcomes = {one.outcome for one in walk.expectations}
    steps = {
        "not_carried_out": "What could not be carried out is no bug: mend its steps, and send it again.",
        "unmet": "Hold each unmet one against `seen`. Fix the app and call verify_finding, or, if you "
        'misread it, set_finding_verdict(verdict="agent_mistake"). For its steps and source, call '
        f"get_app_walk({this}, finding_id=..., brief=true).",
        "met": "Each that is met is saved as a test, which run_all_app_scenarios runs.",
    }
    return " ".join(words for outcome, words in steps.items() if outcome in outcomes)


def finding_reply(
    asker: Asker, walk_id: str, finding_id: str, saved: dict[str, Any], *, brief: bool = False
) -> CallToolResult:
    walks = asker.desk.walks
    walk = walks.get(asker.user, walk_id)
    finding = next((one for one in walk.findings if one.finding_id == finding_id), None)
    if finding is None:
        raise NoSuchRecord("finding", finding_id)
    if brief:
        step = "Fix it, then call verify_finding. Without `brief` it comes with its test."
        return reply(step, {"walk_id": walk_id, "finding": briefs.finding_in_short(finding)} | saved)
    data: dict[str, Any] = {"walk_id": walk_id, "finding": briefs.finding_brief(finding, whole=True)}
    step = "Follow `finding.steps` to see the bug. Once it is fixed, call walk_app again."
    if scenario := _scenario(asker, walk, finding.scenario_id):
        data["scenario"] = scenario
        step = "Fix the bug. `scenario.test` fails while it is there; it needs only pytest-playwright."
    return reply(step, data | saved)


def _scenario(asker: Asker, walk: Walk, scenario_id: str | None) -> dict[str, Any] | None:
    try:
        scenario = asker.desk.scenarios.get(asker.user, scenario_id or "")
    except NoSuchRecord:
        return None
    brief = {
        **picked(scenario, "scenario_id", "name", "needs_login"),
        "steps": briefs.step_briefs(scenario.steps),
    }
    name = f"scenarios/test_{scenario.name}.py"
    if test := asker.desk.client.archive.files(walk.walk_id).get(name):
        path = asker.disk and asker.disk.path_of(walk.walk_id, name)
        brief |= filled({"test": Whole(test.decode(errors="replace")), "test_file": path and str(path)})
    return brief
