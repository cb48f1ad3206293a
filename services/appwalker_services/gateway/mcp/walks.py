"""The Walks group: start a walk, wait for it, read it, list walks, and stop one."""

from pathlib import Path
from typing import Annotated, Any

from mcp.types import CallToolResult
from pydantic import Field

from appwalker.api.requests import Name, NewWalk, WalkQuery
from appwalker.errors import AppWalkerError
from appwalker.records.base import Severity
from appwalker_services.gateway.mcp.logins import LoginArguments, take_login
from appwalker_services.gateway.mcp.replies import filled, picked, reply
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
from appwalker_services.gateway.mcp.waiting import MAX_WAIT_S, WaitSeconds, await_end
from appwalker_services.gateway.mcp.walk_replies import (
    SUGGESTED_WAIT_S,
    Wanted,
    finding_reply,
    walk_reply,
)
from appwalker_services.gateway.refusals import Conflict, Invalid

__all__ = ["MAX_WAIT_S", "SUGGESTED_WAIT_S", "WaitSeconds", "register"]

MissionFiles = Annotated[list[str] | None, ON_THE_SERVER]

Start = Annotated[str | None, ON_THE_SERVER, Field(description="A command that serves app_url.")]
Reset = Annotated[str | None, ON_THE_SERVER, Field(description="Restores the data before a replay.")]

_NOT_OFFERED = ("login", "explorer", "expectations", "expectations_only")
_START_FIELDS = [name for name in NewWalk.model_fields if name not in _NOT_OFFERED]
_DESCRIBED = {
    "exclude": "Path globs, or re:REGEX.",
    "allow_writes": "Default: only on loopback.",
    "allow_edits": "Change existing records.",
    "clean_up": "Delete what the walk made.",
    "disposable": "Any data may be changed or deleted.",
    "allow_requests": "POST URLs that only read.",
    "allow_destructive": "Labels, or re:REGEX.",
    "missions": "Cards with `goal` or `steps`, and `success`.",
    "destructive_label_allowlist": "Needs destructive_allowed.",
    "values": "By field label.",
    "baseline": "`pinned`, or a walk id.",
    "spec": "Needs a configured model.",
}


def register(box: Toolbox) -> None:
    @box.tool(BROWSES)
    @with_fields(NewWalk, *_START_FIELDS, **_DESCRIBED)
    @with_fields(LoginArguments, password="Prefer a saved or stored login.")
    async def walk_app(
        call: Call,
        wait_seconds: WaitSeconds = 0,
        mission_files: MissionFiles = None,
        brief: Annotated[bool, Field(description="A short reply.")] = False,
        start: Start = None,
        reset_command: Reset = None,
        **fields: Any,
    ) -> CallToolResult:
        """Explore a web app, or android://ID, ios://, tvos://, roku://. Prove its bugs and get tests.
        Controls that delete, pay or log out are skipped unless allowed."""

        def begin(asker: Asker) -> str:
            login = take_login(fields, fields["app_url"])
            request = NewWalk(**fields, login=login)
            request.missions = [*request.missions, *_cards_in(mission_files or [])]
            if asker.apps and (start or reset_command):
                asker.desk.admission.check_url("app_url", request.app_url.strip())
                asker.apps.run(request.app_url.strip(), start, reset_command, login)
            return asker.desk.walks.start(asker.user, request).walk_id

        walk_id = await box.ask(call, begin)
        await await_end(box, call, walk_id, wait_seconds)
        return await box.ask(call, lambda asker: walk_reply(asker, walk_id, Wanted(brief=brief)))

    @box.tool(READS)
    async def get_app_walk(
        call: Call,
        walk_id: Name,
        wait_seconds: WaitSeconds = 0,
        finding_id: Name | None = None,
        brief: bool = False,
        include_findings: bool = True,
        include_states: bool = False,
        include_transitions: bool = False,
        min_severity: Severity = "info",
        limit: Annotated[int, Field(ge=1, le=10_000)] = 100,
        offset: Annotated[int, Field(ge=0)] = 0,
        out_dir: Annotated[str | None, ON_THE_SERVER] = None,
    ) -> CallToolResult:
        """A walk's status, findings and gaps, or one finding with its test."""
        await await_end(box, call, walk_id, wait_seconds)
        wanted = Wanted(
            include_states, include_transitions, include_findings, min_severity, limit, offset, brief
        )

        def read(asker: Asker) -> CallToolResult:
            saved = _save(asker, walk_id, out_dir) if out_dir else {}
            if finding_id:
                return finding_reply(asker, walk_id, finding_id, saved, brief=brief)
            return walk_reply(asker, walk_id, wanted, saved)

        return await box.ask(call, read)

    @box.tool(READS)
    @with_fields(WalkQuery, "app_name", "project", "status", "limit", "offset")
    def list_app_walks(asker: Asker, **fields: Any) -> CallToolResult:
        """Your walks, newest first."""
        page = asker.desk.walks.page(asker.user, WalkQuery(**fields))
        names = "walk_id", "app_name", "project", "app_url", "status", "started_at", "totals"
        walks = [picked(walk, *names) for walk in page.walks]
        step = "Call get_app_walk with a walk_id." if walks else "No walk matches. walk_app starts one."
        step += f" For more walks, call again with offset={page.next_offset}." * bool(page.next_offset)
        return reply(step, {"walks": walks, **picked(page, "count", "total", "next_offset")}, from_page=False)

    @box.tool(STEERS)
    def stop_app_walk(asker: Asker, walk_id: Name) -> CallToolResult:
        """Stop a walk, keeping its findings."""
        stopped = asker.desk.walks.stop(asker.user, walk_id)
        step = "" if stopped.cancel_requested else "The walk had already ended. "
        step += (
            f'Call get_app_walk(walk_id="{stopped.walk_id}", wait_seconds=10) for what it found, '
            f'or enumerate_dom_links(walk_id="{stopped.walk_id}") to see the page where it was.'
        )
        return reply(step, dict(stopped), from_page=False)


def _cards_in(paths: list[str]) -> list[dict[str, Any]]:
    from appwalker.missions import load_cards

    try:
        cards = (card for path in paths for card in load_cards(Path(path).expanduser()))
        return [card.model_dump(mode="json") for card in cards]
    except AppWalkerError as error:
        raise Invalid("mission_files", str(error)) from None


def _save(asker: Asker, walk_id: str, out_dir: str) -> dict[str, Any]:
    assert asker.disk
    if asker.desk.walks.summary(asker.user, walk_id).walk.status == "running":
        raise Conflict("out_dir: the walk is still running, so it has no files yet. Give wait_seconds.")
    folder = Path(out_dir).expanduser().absolute()
    return filled({"out_dir": str(folder), "left_alone": asker.disk.save(walk_id, folder)})
