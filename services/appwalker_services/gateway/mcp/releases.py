"""The Releases group: baselines, diffs, rechecks, verdicts and tickets."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any
from urllib.parse import urlencode

from mcp.types import CallToolResult
from pydantic import BaseModel, Field

from appwalker.api import releases as api
from appwalker.api.requests import Line, Name, RunOptions
from appwalker.records.diff import Diff, DiffFinding, Screen
from appwalker.records.history import TrackedFinding, Verdict
from appwalker.records.login import Login
from appwalker.releases.formats.wording import headline
from appwalker_services.gateway.mcp import logins
from appwalker_services.gateway.mcp.briefs import finding_brief
from appwalker_services.gateway.mcp.replies import Whole, picked, reply
from appwalker_services.gateway.mcp.toolbox import (
    BROWSES,
    READS,
    STEERS,
    Asker,
    Call,
    Tool,
    Toolbox,
    with_fields,
)
from appwalker_services.gateway.operations.releases import listed

Limit = Annotated[int, Field(ge=1, le=10_000, description="Of each list.")]
AppName = Annotated[Name | None, Field(description="Needed only where several apps have that finding.")]

_RUN_FIELDS = dict.fromkeys(
    name
    for name in RunOptions.model_fields
    if name not in ("login", "mining_verification", "checkpoint_timeout_s")
)
_AFTER_A_DIFF = {
    "pass": "Nothing new blocks the release. Look over any removed screens and settings that differ.",
    "fail": "Fix what `reasons` names, then call verify_finding. get_app_walk gives a finding's test.",
    "inconclusive": "This is no pass. Mend what `reasons` names, and walk again.",
}
_AFTER_A_RECHECK = {
    "resolved": "Its steps no longer show the bug.",
    "persistent": "The bug is still there. Change the app, then call verify_finding again.",
    "not_rechecked": "Its steps could not be carried out, which is no fix. See `reason`.",
}


def _all_of(model: type[BaseModel]) -> Callable[[Tool], Tool]:
    return with_fields(model, dict.fromkeys(model.model_fields))


def register(box: Toolbox) -> None:
    _baselines(box)
    _diffs(box)
    _rechecks(box)
    _verdicts(box)


def diff_brief(diff: Diff, limit: int = 50) -> dict[str, Any]:
    def findings(group: Sequence[DiffFinding], *, whole: bool = False) -> list[dict[str, Any]]:
        names = "finding_id", "severity", "category", "message", "route_template", "target_label", "note"
        return [picked(one, *names) | (finding_brief(one) if whole else {}) for one in group[:limit]]

    def screens(group: Sequence[Screen], *more: str) -> list[dict[str, Any]]:
        return [picked(one, "screen_id", "name", "route_template", *more) for one in group[:limit]]

    lists = {name: value for name, value in diff if name.startswith(("findings_", "states_"))}
    brief = {
        name: findings(group, whole=name == "findings_new")
        if name.startswith("findings_")
        else screens(group)
        for name, group in lists.items()
    }
    return {
        "headline": headline(diff),
        **diff.model_dump(include={"signal", "reasons", "config_differences"}),
        **picked(diff, "base_walk_id", "new_walk_id", "notes", "scenarios"),
        "counts": {name: len(group) for name, group in lists.items()},
        **brief,
        "states_changed": screens(diff.states_changed, "changes"),
    }


def _baselines(box: Toolbox) -> None:
    @box.tool(STEERS)
    @_all_of(api.NewBaseline)
    async def set_walk_baseline(call: Call, **fields: Any) -> CallToolResult:
        """Make a finished walk, which you have reviewed, the baseline of its app."""
        pinned = await box.ask(
            call, lambda a: a.desk.releases.set_baseline(a.user, api.NewBaseline(**fields))
        )
        step = 'After a change, call walk_app with this app_name and baseline="pinned".'
        return reply(step, dict(pinned), from_page=False)

    @box.tool(READS)
    async def get_walk_baseline(call: Call, app_name: Name) -> CallToolResult:
        """An app's baseline: its walk, its notes, its settings and its size."""
        baseline = await box.ask(call, lambda asker: asker.desk.releases.baseline(asker.user, app_name))
        data = dict(listed(baseline)) | picked(baseline, "end_reason", "logged_in", "config")
        return reply('To compare with it, call walk_app with baseline="pinned".', data, from_page=False)

    @box.tool(READS)
    async def list_walk_baselines(call: Call) -> CallToolResult:
        """Your baselines, one for each app."""
        found = await box.ask(call, lambda asker: asker.desk.releases.baselines(asker.user))
        step = (
            'Call walk_app with baseline="pinned".' if found else "There is none. set_walk_baseline sets one."
        )
        return reply(step, {"baselines": found, "count": len(found)}, from_page=False)

    @box.tool(STEERS)
    async def clear_walk_baseline(call: Call, app_name: Name) -> CallToolResult:
        """Remove an app's baseline. Its walk stays."""
        await box.ask(call, lambda asker: asker.desk.releases.clear_baseline(asker.user, app_name))
        return reply("Nothing more to do.", {"app_name": app_name, "cleared": True}, from_page=False)


def _diffs(box: Toolbox) -> None:
    @box.tool(READS)
    @_all_of(api.DiffQuery)
    async def diff_walks(call: Call, limit: Limit = 50, **fields: Any) -> CallToolResult:
        """What is new, persistent, resolved or not rechecked, which screens changed, and a signal: pass,
        fail or inconclusive. Only a walk that was started with a `baseline` can show a finding resolved."""
        diff = await box.ask(
            call, lambda asker: asker.desk.releases.diff(asker.user, api.DiffQuery(**fields))
        )
        step = _AFTER_A_DIFF[diff.signal]
        step += " verify_finding replays one that was not rechecked." * bool(diff.findings_not_rechecked)
        return reply(step, diff_brief(diff, limit))

    @box.tool(READS)
    async def walk_recursive_report(
        call: Call, walk_id: Name, base_walk_id: Name | None = None
    ) -> CallToolResult:
        """A walk's tree of screens with its changes marked, as Markdown, and a link to the same as a page
        with pictures. By default it is held against its app's baseline."""
        query = api.DiffQuery(new_walk_id=walk_id, base_walk_id=base_walk_id)

        def read(asker: Asker) -> CallToolResult:
            signal = asker.desk.releases.diff(asker.user, query).signal
            markdown = Whole(asker.desk.releases.report(asker.user, query, "diff.md").decode())
            url = f"{asker.base_url}/api/tests/app-diffs/diff.html?"
            url += urlencode(query.model_dump(exclude_none=True))
            return reply(_AFTER_A_DIFF[signal], {"signal": signal, "report_url": url, "markdown": markdown})

        return await box.ask(call, read)

    @box.tool(READS)
    @_all_of(api.TicketRequest)
    async def walk_findings_to_tickets(call: Call, **fields: Any) -> CallToolResult:
        """JSON payloads that would create issues in GitHub, Jira or Linear. Nothing is posted."""
        made = await box.ask(call, lambda a: a.desk.releases.tickets(a.user, api.TicketRequest(**fields)))
        tickets = [_whole(ticket.model_dump()) for ticket in made.tickets]
        step = "Nothing was posted. Check each payload for private data before you send it."
        return reply(step, {"count": len(tickets), "tickets": tickets})


def _rechecks(box: Toolbox) -> None:
    @box.tool(BROWSES)
    @with_fields(RunOptions, _RUN_FIELDS)
    async def verify_finding(
        call: Call,
        finding_id: Name,
        walk_id: Annotated[Name | None, Field(description="A walk that has it.")] = None,
        app_name: AppName = None,
        username: logins.Username = None,
        password: logins.Password = None,
        headers: logins.Headers = None,
        **fields: Any,
    ) -> CallToolResult:
        """After a fix: replay one finding in a clean browser, and learn whether it is still there."""
        login = _login(username, password, headers)
        request = api.Verification(**fields, walk_id=walk_id, app_name=app_name, login=login)
        result = await box.ask(call, lambda asker: asker.desk.reviews.verify(asker.user, finding_id, request))
        return reply(_AFTER_A_RECHECK[result.status], dict(result))

    @box.tool(BROWSES)
    @with_fields(RunOptions, _RUN_FIELDS)
    async def run_all_app_scenarios(
        call: Call,
        app_name: Name,
        username: logins.Username = None,
        password: logins.Password = None,
        headers: logins.Headers = None,
        **fields: Any,
    ) -> CallToolResult:
        """Replay every saved scenario of an app. A finding's scenario fails while its bug is there."""
        request = api.AppRun(**fields, app_name=app_name, login=_login(username, password, headers))
        runs = await box.ask(call, lambda asker: asker.desk.reviews.run_all(asker.user, request))
        step = (
            "All passed." if runs.passed == len(runs.runs) else "See each `reason`. A blocked run is no pass."
        )
        return reply(step, dict(runs))


def _verdicts(box: Toolbox) -> None:
    @box.tool(READS)
    @_all_of(api.TrackedQuery)
    async def list_app_findings(call: Call, **fields: Any) -> CallToolResult:
        """The findings of all your walks, each bug once, with how often it was seen and its verdict."""
        page = await box.ask(
            call, lambda asker: asker.desk.reviews.page(asker.user, api.TrackedQuery(**fields))
        )
        data = {
            "findings": [_tracked(one) for one in page.findings],
            **picked(page, "count", "total", "next_offset"),
        }
        return reply("get_app_walk with a last_walk_id and a finding_id gives the evidence.", data)

    @box.tool(STEERS)
    async def set_finding_verdict(
        call: Call, finding_id: Name, verdict: Verdict | None, note: Line = "", app_name: AppName = None
    ) -> CallToolResult:
        """Judge a finding. Any verdict but `real` dismisses it, in later walks too. null takes it back."""
        request = api.NewFindingVerdict(verdict=verdict, note=note, app_name=app_name)
        judged = await box.ask(call, lambda asker: asker.desk.reviews.judge(asker.user, finding_id, request))
        return reply("get_check_precision shows what the verdicts mean for each check.", _tracked(judged))

    @box.tool(READS)
    async def get_check_precision(call: Call, app_name: Name | None = None) -> CallToolResult:
        """How often each check was right about each app. One under 30% after ten verdicts is off."""
        checks = await box.ask(call, lambda asker: asker.desk.reviews.checks(asker.user, app_name))
        return reply("switch_check turns one on again.", dict(checks), from_page=False)

    @box.tool(STEERS)
    async def switch_check(call: Call, app_name: Name, check: Name, enabled: bool) -> CallToolResult:
        """Switch a check on or off for one app."""
        request = api.CheckSwitch(app_name=app_name, enabled=enabled)
        row = await box.ask(call, lambda asker: asker.desk.reviews.switch(asker.user, check, request))
        return reply("It holds from the next walk on.", dict(row), from_page=False)

    @box.tool(STEERS)
    @_all_of(api.DigestRequest)
    async def get_findings_digest(call: Call, **fields: Any) -> CallToolResult:
        """What is new since the last digest, as Markdown."""
        made = await box.ask(call, lambda a: a.desk.reviews.digest(a.user, api.DigestRequest(**fields)))
        return reply(
            "Judge each with set_finding_verdict.", {"markdown": Whole(made.markdown), "sent": made.sent}
        )


def _login(username: str | None, password: str | None, headers: dict[str, str] | None) -> Login | None:
    return logins.login_of("", username, password, None, headers, None)


def _tracked(one: TrackedFinding) -> dict[str, Any]:
    history = picked(
        one, "finding_id", "app_name", "status", "seen_count", "verdict", "regressed_in", "last_walk_id"
    )
    return history | picked(one.finding, "severity", "category", "message", "route_template", "target_label")


def _whole(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _whole(one) for name, one in value.items()}
    if isinstance(value, list):
        return [_whole(one) for one in value]
    return Whole(value) if isinstance(value, str) else value
