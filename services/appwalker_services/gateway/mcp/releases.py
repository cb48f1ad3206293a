"""The Releases group: baselines, diffs, rechecks, verdicts and tickets."""

from collections.abc import Sequence
from typing import Annotated, Any
from urllib.parse import urlencode

from mcp.types import CallToolResult
from pydantic import Field

from appwalker.api import releases as api
from appwalker.api.requests import Line, Name, RunOptions
from appwalker.records.diff import Diff, DiffFinding, Screen
from appwalker.records.history import TrackedFinding, Verdict
from appwalker.releases.formats.wording import headline
from appwalker_services.gateway.mcp.briefs import finding_brief
from appwalker_services.gateway.mcp.logins import LoginArguments, take_login
from appwalker_services.gateway.mcp.replies import Whole, picked, reply
from appwalker_services.gateway.mcp.toolbox import BROWSES, READS, STEERS, Asker, Toolbox, with_fields
from appwalker_services.gateway.operations.releases import listed

Limit = Annotated[int, Field(ge=1, le=10_000)]

_NOT_OFFERED = ("login", "mining_verification", "checkpoint_timeout_s")
_with_run_options = with_fields(
    RunOptions, *(one for one in RunOptions.model_fields if one not in _NOT_OFFERED)
)
_with_login = with_fields(LoginArguments, "username", "password", "headers")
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
_AFTER_A_NEW_FAULT = "That is no fix: something else broke. Mend `new_fault`, then call verify_finding again."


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
    @with_fields(api.NewBaseline)
    def set_walk_baseline(asker: Asker, **fields: Any) -> CallToolResult:
        """Make a reviewed walk its app's baseline."""
        pinned = asker.desk.releases.set_baseline(asker.user, api.NewBaseline(**fields))
        step = 'After a change, call walk_app with this app_name and baseline="pinned".'
        return reply(step, dict(pinned), from_page=False)

    @box.tool(READS)
    def get_walk_baseline(asker: Asker, app_name: Name) -> CallToolResult:
        """An app's baseline."""
        baseline = asker.desk.releases.baseline(asker.user, app_name)
        data = dict(listed(baseline)) | picked(baseline, "end_reason", "logged_in", "config")
        return reply('To compare with it, call walk_app with baseline="pinned".', data, from_page=False)

    @box.tool(READS)
    def list_walk_baselines(asker: Asker) -> CallToolResult:
        """Your baselines."""
        found = asker.desk.releases.baselines(asker.user)
        step = (
            'Call walk_app with baseline="pinned".' if found else "There is none. set_walk_baseline sets one."
        )
        return reply(step, {"baselines": found, "count": len(found)}, from_page=False)

    @box.tool(STEERS)
    def clear_walk_baseline(asker: Asker, app_name: Name) -> CallToolResult:
        """Remove an app's baseline."""
        asker.desk.releases.clear_baseline(asker.user, app_name)
        return reply("Nothing more to do.", {"app_name": app_name, "cleared": True}, from_page=False)


def _diffs(box: Toolbox) -> None:
    @box.tool(READS)
    @with_fields(api.DiffQuery)
    def diff_walks(asker: Asker, limit: Limit = 50, **fields: Any) -> CallToolResult:
        """What is new, persistent or resolved since a baseline."""
        diff = asker.desk.releases.diff(asker.user, api.DiffQuery(**fields))
        step = _AFTER_A_DIFF[diff.signal]
        step += " verify_finding replays one that was not rechecked." * bool(diff.findings_not_rechecked)
        return reply(step, diff_brief(diff, limit))

    @box.tool(READS)
    def walk_recursive_report(
        asker: Asker, walk_id: Name, base_walk_id: Name | None = None
    ) -> CallToolResult:
        """A walk's screens and their changes, as Markdown."""
        query = api.DiffQuery(new_walk_id=walk_id, base_walk_id=base_walk_id)

        signal = asker.desk.releases.diff(asker.user, query).signal
        markdown = Whole(asker.desk.releases.report(asker.user, query, "diff.md").decode())
        url = f"{asker.base_url}/api/tests/app-diffs/diff.html?"
        url += urlencode(query.model_dump(exclude_none=True))
        return reply(_AFTER_A_DIFF[signal], {"signal": signal, "report_url": url, "markdown": markdown})

    @box.tool(READS)
    @with_fields(api.TicketRequest)
    def walk_findings_to_tickets(asker: Asker, **fields: Any) -> CallToolResult:
        """Issue payloads. Nothing is posted."""
        made = asker.desk.releases.tickets(asker.user, api.TicketRequest(**fields), asker.base_url)
        tickets = [_whole(ticket.model_dump()) for ticket in made.tickets]
        step = "Nothing was posted. Check each payload for private data before you send it."
        return reply(step, {"count": len(tickets), "tickets": tickets})


def _rechecks(box: Toolbox) -> None:
    @box.tool(BROWSES)
    @_with_run_options
    @_with_login
    def verify_finding(
        asker: Asker,
        finding_id: Name,
        walk_id: Name | None = None,
        app_name: Name | None = None,
        **fields: Any,
    ) -> CallToolResult:
        """After a fix, replay one finding."""
        login = take_login(fields)
        request = api.Verification(**fields, walk_id=walk_id, app_name=app_name, login=login)
        result = asker.desk.reviews.verify(asker.user, finding_id, request)
        step = _AFTER_A_NEW_FAULT if result.new_fault else _AFTER_A_RECHECK[result.status]
        return reply(step + " That holds only for base_url." * result.elsewhere, dict(result))

    @box.tool(BROWSES)
    @_with_run_options
    @_with_login
    def run_all_app_scenarios(asker: Asker, app_name: Name, **fields: Any) -> CallToolResult:
        """Replay all of an app's saved tests."""
        login = take_login(fields)
        request = api.AppRun(**fields, app_name=app_name, login=login)
        runs = asker.desk.reviews.run_all(asker.user, request)
        step = (
            "All passed." if runs.passed == len(runs.runs) else "See each `reason`. A blocked run is no pass."
        )
        return reply(step, dict(runs))


def _verdicts(box: Toolbox) -> None:
    @box.tool(READS)
    @with_fields(api.TrackedQuery)
    def list_app_findings(asker: Asker, **fields: Any) -> CallToolResult:
        """Each bug of all your walks, once."""
        page = asker.desk.reviews.page(asker.user, api.TrackedQuery(**fields))
        counts = picked(page, "count", "total", "next_offset")
        data = {"findings": list(map(_tracked, page.findings)), **counts}
        return reply("get_app_walk with a last_walk_id and a finding_id gives the evidence.", data)

    @box.tool(STEERS)
    def set_finding_verdict(
        asker: Asker, finding_id: Name, verdict: Verdict | None, note: Line = "", app_name: Name | None = None
    ) -> CallToolResult:
        """Any verdict but `real` dismisses a finding. null takes it back."""
        request = api.NewFindingVerdict(verdict=verdict, note=note, app_name=app_name)
        judged = asker.desk.reviews.judge(asker.user, finding_id, request)
        return reply("get_check_precision shows what the verdicts mean for each check.", _tracked(judged))

    @box.tool(READS)
    def get_check_precision(asker: Asker, app_name: Name | None = None) -> CallToolResult:
        """How often each check was right."""
        checks = asker.desk.reviews.checks(asker.user, app_name)
        return reply("switch_check turns one on again.", dict(checks), from_page=False)

    @box.tool(STEERS)
    def switch_check(asker: Asker, app_name: Name, check: Name, enabled: bool) -> CallToolResult:
        """Switch a check on or off for one app."""
        request = api.CheckSwitch(app_name=app_name, enabled=enabled)
        row = asker.desk.reviews.switch(asker.user, check, request)
        return reply("It holds from the next walk on.", dict(row), from_page=False)

    @box.tool(STEERS)
    @with_fields(api.DigestRequest)
    def get_findings_digest(asker: Asker, **fields: Any) -> CallToolResult:
        """What is new since the last digest."""
        made = asker.desk.reviews.digest(asker.user, api.DigestRequest(**fields))
        data = {"markdown": Whole(made.markdown), "sent": made.sent}
        return reply("Judge each with set_finding_verdict.", data)


def _tracked(one: TrackedFinding) -> dict[str, Any]:
    names = "finding_id", "app_name", "status", "seen_count", "verdict", "regressed_in", "last_walk_id"
    history = picked(one, *names) | {"standing": one.standing}
    return history | picked(one.finding, "severity", "category", "message", "route_template", "target_label")


def _whole(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _whole(one) for name, one in value.items()}
    if isinstance(value, list):
        return [_whole(one) for one in value]
    return Whole(value) if isinstance(value, str) else value
