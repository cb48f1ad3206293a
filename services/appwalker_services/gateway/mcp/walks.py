"""The Walks group: start a walk, wait for it, read it, list walks, and stop one."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import anyio
from mcp.types import CallToolResult
from pydantic import Field

from appwalker.api.requests import Name, NewWalk, WalkQuery
from appwalker.errors import AppWalkerError
from appwalker.records.ai_state import AiState
from appwalker.records.base import SEVERITIES, Severity
from appwalker.records.walk import Walk
from appwalker.verdict import ended_early, headline
from appwalker.views.findings import ranked
from appwalker_services.gateway.links import shown
from appwalker_services.gateway.mcp import logins
from appwalker_services.gateway.mcp.briefs import (
    ai_brief,
    coverage_brief,
    finding_brief,
    mission_brief,
    step_briefs,
)
from appwalker_services.gateway.mcp.replies import Whole, filled, picked, reply
from appwalker_services.gateway.mcp.toolbox import (
    BROWSES,
    ON_THE_SERVER,
    READS,
    STEERS,
    Asker,
    Call,
    Toolbox,
    with_fields,
)
from appwalker_services.gateway.refusals import Conflict, Invalid, NotFound

MAX_WAIT_S = 3600
SUGGESTED_WAIT_S = 50
"""Several clients give up on a call after a minute."""
_POLL_S = 0.25
_PROGRESS_EVERY_S = 1.0

WaitSeconds = Annotated[
    float,
    Field(ge=0, le=MAX_WAIT_S, description="Wait this long for the walk's end, or for a checkpoint."),
]
MissionFiles = Annotated[
    list[str] | None, ON_THE_SERVER, Field(description="Mission cards, or folders of them.")
]

_START_FIELDS = {"app_url": "Where the walk starts: http or https."} | {
    name: None for name in NewWalk.model_fields if name not in ("app_url", "login", "explorer")
}
_START_FIELDS |= {
    "start_urls": "More pages to start from.",
    "allow_origins": "Other origins that the walk may enter.",
    "exclude": "Pages to stay out of: a glob over the path, or `re:` and a regex.",
    "allow_writes": "Submit forms. Left out, a walk does so on loopback and is read-only elsewhere.",
    "allow_edits": "Also submit forms that change existing records or settings.",
    "allow_requests": "URL patterns of requests that only read, though they are sent by POST.",
    "values": "Form values to use, by a field's label or name.",
    "mining_verification": "With `polling`, each scenario is saved only once you pass its checkpoint.",
}
_ECHOED_CONFIG = ("mode", "goal", "max_states", "max_depth", "time_limit_s", "destructive_allowed")


@dataclass(frozen=True)
class _Wanted:
    states: bool = False
    transitions: bool = False
    findings: bool = True
    min_severity: Severity = "info"
    limit: int = 100
    offset: int = 0


def register(box: Toolbox) -> None:
    async def await_end(call: Call, walk_id: str, wait_s: float) -> None:
        began, told_at = time.monotonic(), -_PROGRESS_EVERY_S
        while (waited_s := time.monotonic() - began) < wait_s:
            if (news := await box.ask(call, lambda asker: _news(asker, walk_id))) is None:
                return
            if waited_s - told_at >= _PROGRESS_EVERY_S:
                told_at = waited_s
                await call.report_progress(round(waited_s, 1), message=news)
            await anyio.sleep(_POLL_S)

    @box.tool(BROWSES)
    @with_fields(NewWalk, _START_FIELDS)
    async def walk_app(
        call: Call,
        wait_seconds: WaitSeconds = 0,
        username: logins.Username = None,
        password: logins.Password = None,
        login_url: logins.LoginUrl = None,
        headers: logins.Headers = None,
        session_file: logins.SessionFile = None,
        mission_files: MissionFiles = None,
        **fields: Any,
    ) -> CallToolResult:
        """Explore a running web app in real Chromium, find its bugs, prove each by replay, and get tests
        for them. Only `app_url` is needed. It answers at once with a `walk_id`, unless `wait_seconds` is
        given. Controls that delete, pay or log out are left alone unless they are allowed."""

        def start(asker: Asker) -> str:
            login = logins.login_of(fields["app_url"], username, password, login_url, headers, session_file)
            request = NewWalk(**fields, login=login)
            request.missions = [*request.missions, *_cards_in(mission_files or [])]
            return asker.desk.walks.start(asker.user, request).walk_id

        walk_id = await box.ask(call, start)
        await await_end(call, walk_id, wait_seconds)
        return await box.ask(call, lambda asker: _walk_reply(asker, walk_id, _Wanted()))

    @box.tool(READS)
    async def get_app_walk(
        call: Call,
        walk_id: Name,
        wait_seconds: WaitSeconds = 0,
        finding_id: Annotated[
            Name | None, Field(description="Only this finding, with its evidence, scenario and test.")
        ] = None,
        include_findings: bool = True,
        include_states: bool = False,
        include_transitions: bool = False,
        min_severity: Severity = "info",
        limit: Annotated[int, Field(ge=1, le=10_000, description="Of each list.")] = 100,
        offset: Annotated[int, Field(ge=0)] = 0,
        out_dir: Annotated[
            str | None, ON_THE_SERVER, Field(description="Write the report and the tests to this folder.")
        ] = None,
    ) -> CallToolResult:
        """A walk's status, its findings with the worst first, and what it did not cover. A running walk
        shows what it has so far."""
        await await_end(call, walk_id, wait_seconds)
        wanted = _Wanted(include_states, include_transitions, include_findings, min_severity, limit, offset)

        def read(asker: Asker) -> CallToolResult:
            saved = _save(asker, walk_id, out_dir) if out_dir else {}
            if finding_id:
                return _finding_reply(asker, walk_id, finding_id, saved)
            return _walk_reply(asker, walk_id, wanted, saved)

        return await box.ask(call, read)

    @box.tool(READS)
    @with_fields(WalkQuery, dict.fromkeys(("app_name", "project", "status", "limit", "offset")))
    async def list_app_walks(call: Call, **fields: Any) -> CallToolResult:
        """Your walks, the newest first."""
        page = await box.ask(call, lambda asker: asker.desk.walks.page(asker.user, WalkQuery(**fields)))
        names = "walk_id", "app_name", "project", "app_url", "status", "started_at", "totals"
        walks = [picked(walk, *names) for walk in page.walks]
        step = "Call get_app_walk with a walk_id." if walks else "No walk matches. walk_app starts one."
        step += f" For more walks, call again with offset={page.next_offset}." * bool(page.next_offset)
        return reply(step, {"walks": walks, **picked(page, "count", "total", "next_offset")}, from_page=False)

    @box.tool(STEERS)
    async def stop_app_walk(call: Call, walk_id: Name) -> CallToolResult:
        """Stop a running walk. It keeps what it has found."""
        stopped = await box.ask(call, lambda asker: asker.desk.walks.stop(asker.user, walk_id))
        step = "" if stopped.cancel_requested else "The walk had already ended. "
        step += (
            f'Call get_app_walk(walk_id="{stopped.walk_id}", wait_seconds=10) for what it found, '
            f'or enumerate_dom_links(walk_id="{stopped.walk_id}") to see the page where it was.'
        )
        return reply(step, dict(stopped), from_page=False)


def _cards_in(paths: list[str]) -> list[dict[str, Any]]:
    from appwalker.missions import load_cards

    try:
        return [
            card.model_dump(mode="json") for path in paths for card in load_cards(Path(path).expanduser())
        ]
    except AppWalkerError as error:
        raise Invalid("mission_files", str(error)) from None


def _news(asker: Asker, walk_id: str) -> str | None:
    """A line of progress. None once there is nothing more to wait for."""
    walk = asker.desk.walks.summary(asker.user, walk_id).walk
    if walk.status != "running" or _pending(asker, walk):
        return None
    progress = asker.desk.walks.progress(asker.user, walk_id)
    counts = progress.counters
    findings = sum(counts.get(severity, 0) for severity in SEVERITIES)
    line = f"{counts.get('states', 0)} states, {counts.get('actions', 0)} actions, {findings} findings"
    return f"{line}; waiting for {progress.waiting_for}" if progress.waiting_for else line


def _pending(asker: Asker, walk: Walk) -> int:
    is_judged = walk.status == "running" and walk.config.mining_verification == "polling"
    return len(asker.desk.checkpoints.pending(asker.user, walk.walk_id)) if is_judged else 0


def _walk_reply(
    asker: Asker, walk_id: str, wanted: _Wanted, saved: dict[str, Any] | None = None
) -> CallToolResult:
    walk = shown(asker.desk.walks.get(asker.user, walk_id), asker.base_url)
    pending = _pending(asker, walk)
    data = picked(walk, "walk_id", "status", "end_reason", "error", "app_name", "project", "app_url")
    if walk.status != "running":
        data["summary"] = headline(walk)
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
    data |= (
        lists | picked(walk, "scenario_ids") | filled({"missions": list(map(mission_brief, walk.missions))})
    )
    if state := AiState.of(walk):
        end = wanted.offset + wanted.limit
        data["ai_state"] = ai_brief(state, slice(wanted.offset, end))
        more |= any(isinstance(value, list) and len(value) > end for _, value in state)
    data |= filled({"coverage": coverage_brief(walk.coverage), "pending_checkpoints": pending or None})
    step = _next_step(walk, pending)
    if more:
        data["next_offset"] = wanted.offset + wanted.limit
        step += f" The lists go on: call again with offset={data['next_offset']}."
    return reply(step, data | (saved or {}))


def _lists(walk: Walk, wanted: _Wanted) -> tuple[dict[str, Any], bool]:
    """The page of each list that is wanted, and whether any goes on."""
    lists: dict[str, list[dict[str, Any]]] = {}
    if wanted.findings:
        severities = SEVERITIES[: SEVERITIES.index(wanted.min_severity) + 1]
        lists["findings"] = [
            finding_brief(one) for one in ranked(walk.findings) if one.severity in severities
        ]
    if wanted.states:
        names = (
            "state_id",
            "screen_id",
            "parent_state_id",
            "depth",
            "url",
            "route_template",
            "title",
            "dialog",
        )
        lists["states"] = [picked(state, *names) for state in walk.states]
    if wanted.transitions:
        lists["transitions"] = [filled(dict(transition)) for transition in walk.transitions]
    end = wanted.offset + wanted.limit
    page = {name: items[wanted.offset : end] for name, items in lists.items()}
    return page, any(len(items) > end for items in lists.values())


def _next_step(walk: Walk, pending: int) -> str:
    this = f'walk_id="{walk.walk_id}"'
    if pending:
        return f"The walk waits for your verdicts: call get_pending_checkpoint({this})."
    if walk.status == "running":
        return f"The walk is running: call get_app_walk({this}, wait_seconds={SUGGESTED_WAIT_S})."
    if walk.status == "error":
        return "The walk could not do its job: mend what `error` names, then call walk_app again."
    if any(finding.severity != "info" and not finding.dismissed for finding in walk.findings):
        return f"For a finding's evidence, scenario and test, call get_app_walk({this}, finding_id=...)."
    if any(mission.outcome != "finished" for mission in walk.missions):
        return "A mission was not finished: see its `reason` in `missions`."
    if ended_early(walk):
        return "The walk ended early with no bug proven, which is no pass: see `summary` and `coverage`."
    return "No bug was proven. `coverage` says what was not tried."


def _finding_reply(asker: Asker, walk_id: str, finding_id: str, saved: dict[str, Any]) -> CallToolResult:
    walks = asker.desk.walks
    walk = walks.get(asker.user, walk_id)
    finding = next((one for one in walk.findings if one.finding_id == finding_id), None)
    if finding is None:
        raise NotFound("finding", finding_id)
    data: dict[str, Any] = {"walk_id": walk_id, "finding": finding_brief(finding, whole=True)}
    step = "Follow `finding.steps` to see the bug. Once it is fixed, call walk_app again."
    if scenario := _scenario(asker, walk, finding.scenario_id):
        data["scenario"] = scenario
        step = "Fix the bug. `scenario.test` fails while it is there; it needs only pytest-playwright."
    return reply(step, data | saved)


def _scenario(asker: Asker, walk: Walk, scenario_id: str | None) -> dict[str, Any] | None:
    try:
        scenario = asker.desk.scenarios.get(asker.user, scenario_id or "")
    except NotFound:
        return None
    brief = {**picked(scenario, "scenario_id", "name", "needs_login"), "steps": step_briefs(scenario.steps)}
    name = f"scenarios/test_{scenario.name}.py"
    if test := asker.desk.client.archive.files(walk.walk_id).get(name):
        path = asker.disk and asker.disk.path_of(walk.walk_id, name)
        brief |= filled({"test": Whole(test.decode(errors="replace")), "test_file": path and str(path)})
    return brief


def _save(asker: Asker, walk_id: str, out_dir: str) -> dict[str, Any]:
    assert asker.disk
    if asker.desk.walks.summary(asker.user, walk_id).walk.status == "running":
        raise Conflict("out_dir: the walk is still running, so it has no files yet. Give wait_seconds.")
    folder = Path(out_dir).expanduser().absolute()
    return filled({"out_dir": str(folder), "left_alone": asker.disk.save(walk_id, folder)})
