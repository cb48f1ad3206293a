"""The Walks group: start a walk, wait for it, read it, list walks, and stop one."""

import time
from pathlib import Path
from typing import Annotated, Any

import anyio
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
from appwalker_services.gateway.mcp.walk_replies import (
    SUGGESTED_WAIT_S,
    Wanted,
    finding_reply,
    news_of,
    walk_reply,
)
from appwalker_services.gateway.refusals import Conflict, Invalid

__all__ = ["MAX_WAIT_S", "SUGGESTED_WAIT_S", "WaitSeconds", "register"]

MAX_WAIT_S = 3600
_POLL_S = 0.25
_PROGRESS_EVERY_S = 1.0

WaitSeconds = Annotated[
    float, Field(ge=0, le=MAX_WAIT_S, description="Wait this long for the walk's end, or for a checkpoint.")
]
MissionFiles = Annotated[
    list[str] | None, ON_THE_SERVER, Field(description="Mission cards, or folders of them.")
]

_START_FIELDS = [name for name in NewWalk.model_fields if name not in ("login", "explorer")]
_DESCRIBED = {
    "app_url": "Where the walk starts: http or https.",
    "start_urls": "More pages to start from.",
    "allow_origins": "Other origins that the walk may enter.",
    "exclude": "Pages to stay out of: a glob over the path, or `re:` and a regex.",
    "allow_writes": "Submit forms. Left out, a walk does so on loopback and is read-only elsewhere.",
    "allow_edits": "Also submit forms that change existing records or settings.",
    "clean_up": "Delete the records that the walk made, at its end. Off loopback it needs allow_writes.",
    "disposable": "All of the app's data may be changed or deleted. Off loopback it needs allow_writes.",
    "allow_requests": "URL patterns of requests that only read, though they are sent by POST.",
    "experiments": "Which experiments run: their names, or `all` or `none` alone.",
    "accessibility": "Run axe-core on each screen, and report each serious or critical rule that is broken.",
    "min_coverage": "The walk is inconclusive where it tried under this percentage of the controls it saw.",
    "values": "Form values to use, by a field's label or name.",
    "mining_verification": "With `polling`, each scenario is saved only once you pass its checkpoint.",
}


def register(box: Toolbox) -> None:
    async def await_end(call: Call, walk_id: str, wait_s: float) -> None:
        began, told_at = time.monotonic(), -_PROGRESS_EVERY_S
        while (waited_s := time.monotonic() - began) < wait_s:
            if (news := await box.ask(call, lambda asker: news_of(asker, walk_id))) is None:
                return
            if waited_s - told_at >= _PROGRESS_EVERY_S:
                told_at = waited_s
                await call.report_progress(round(waited_s, 1), message=news)
            await anyio.sleep(_POLL_S)

    @box.tool(BROWSES)
    @with_fields(NewWalk, *_START_FIELDS, **_DESCRIBED)
    @with_fields(LoginArguments)
    async def walk_app(
        call: Call, wait_seconds: WaitSeconds = 0, mission_files: MissionFiles = None, **fields: Any
    ) -> CallToolResult:
        """Explore a running web app in real Chromium, find its bugs, prove each by replay, and get tests
        for them. Only `app_url` is needed. It answers at once with a `walk_id`, unless `wait_seconds` is
        given. Controls that delete, pay or log out are left alone unless they are allowed."""

        def start(asker: Asker) -> str:
            login = take_login(fields, fields["app_url"])
            request = NewWalk(**fields, login=login)
            request.missions = [*request.missions, *_cards_in(mission_files or [])]
            return asker.desk.walks.start(asker.user, request).walk_id

        walk_id = await box.ask(call, start)
        await await_end(call, walk_id, wait_seconds)
        return await box.ask(call, lambda asker: walk_reply(asker, walk_id, Wanted()))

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
        wanted = Wanted(include_states, include_transitions, include_findings, min_severity, limit, offset)

        def read(asker: Asker) -> CallToolResult:
            saved = _save(asker, walk_id, out_dir) if out_dir else {}
            if finding_id:
                return finding_reply(asker, walk_id, finding_id, saved)
            return walk_reply(asker, walk_id, wanted, saved)

        return await box.ask(call, read)

    @box.tool(READS)
    @with_fields(WalkQuery, "app_name", "project", "status", "limit", "offset")
    def list_app_walks(asker: Asker, **fields: Any) -> CallToolResult:
        """Your walks, the newest first."""
        page = asker.desk.walks.page(asker.user, WalkQuery(**fields))
        names = "walk_id", "app_name", "project", "app_url", "status", "started_at", "totals"
        walks = [picked(walk, *names) for walk in page.walks]
        step = "Call get_app_walk with a walk_id." if walks else "No walk matches. walk_app starts one."
        step += f" For more walks, call again with offset={page.next_offset}." * bool(page.next_offset)
        return reply(step, {"walks": walks, **picked(page, "count", "total", "next_offset")}, from_page=False)

    @box.tool(STEERS)
    def stop_app_walk(asker: Asker, walk_id: Name) -> CallToolResult:
        """Stop a running walk. It keeps what it has found."""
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
