"""The Spec group: what a walk has learned of an app, and whether the app does what it was meant to."""

import base64
import contextlib
from typing import Annotated, Any

from mcp.types import CallToolResult
from pydantic import Field

from appwalker.api.requests import Name, RunOptions
from appwalker.missions.expectations import FORMS
from appwalker.records.app_map import AppMap
from appwalker.records.config import Viewport
from appwalker.records.walk import Walk
from appwalker.views.app_map import map_of_app, screen_in_full
from appwalker_services.gateway.mcp.logins import LoginArguments, take_login
from appwalker_services.gateway.mcp.replies import reply
from appwalker_services.gateway.mcp.toolbox import BROWSES, READS, Asker, Call, Toolbox, with_fields
from appwalker_services.gateway.mcp.waiting import WaitSeconds, await_end
from appwalker_services.gateway.mcp.walk_replies import BATCH_LEASH, SUGGESTED_WAIT_S, Wanted, walk_reply
from appwalker_services.gateway.refusals import Invalid, NoSuchRecord

Expectations = Annotated[list[Any], Field(min_length=1, description="Up to 50, as describe_app explains.")]


def register(box: Toolbox) -> None:
    @box.tool(READS)
    async def describe_app(
        call: Call,
        walk_id: Name,
        screen: Annotated[int | None, Field(description="One `n` in full, with its picture.")] = None,
        wait_seconds: WaitSeconds = 0,
    ) -> CallToolResult:
        """A walk's map: screens, forms, lists, actions, roles and working flows."""
        await await_end(box, call, walk_id, wait_seconds)
        return await box.ask(call, lambda asker: _described(asker, walk_id, screen))

    @box.tool(BROWSES)
    @with_fields(RunOptions, *BATCH_LEASH, "login_profile")
    @with_fields(LoginArguments, "username", "password", "headers", "session_file")
    async def check_expectations(
        call: Call,
        walk_id: Name,
        expectations: Expectations,
        wait_seconds: WaitSeconds = SUGGESTED_WAIT_S,
        viewport: Viewport | None = None,
        **fields: Any,
    ) -> CallToolResult:
        """Check what the app was meant to do. Unmet expectations become proven findings, met ones tests."""

        def begin(asker: Asker) -> str:
            login = take_login(fields, asker.desk.walks.summary(asker.user, walk_id).walk.app_url)
            leash = {name: fields[name] for name in BATCH_LEASH if fields[name] is not None}
            return asker.desk.expectations.check(
                asker.user,
                walk_id,
                expectations,
                login=login,
                login_profile=fields["login_profile"],
                leash=leash | ({"viewport": viewport} if viewport else {}),
            ).walk_id

        batch_id = await box.ask(call, begin)
        await await_end(box, call, batch_id, wait_seconds)
        return await box.ask(call, lambda asker: walk_reply(asker, batch_id, Wanted()))


def _described(asker: Asker, walk_id: str, screen: int | None) -> CallToolResult:
    if asker.desk.walks.summary(asker.user, walk_id).walk.status == "running":
        step = (
            f'The walk is running: call describe_app(walk_id="{walk_id}", wait_seconds={SUGGESTED_WAIT_S}).'
        )
        return reply(step, {"walk_id": walk_id, "status": "running"}, from_page=False)
    walk, known = asker.desk.expectations.map_of(asker.user, walk_id)
    if screen is not None:
        return _one_screen(asker, walk, known, screen)
    step = (
        "Write an expectation for each thing that the app was meant to do, and for what that implies: each "
        "kind of record can be made, changed and deleted, and each rule refuses. Call check_expectations."
    )
    login = "Expectations begin logged in, as the walk was." if walk.had_login else ""
    return reply(f"{step} {login}".strip(), {**map_of_app(known), "how_to_write": FORMS})


def _one_screen(asker: Asker, walk: Walk, known: AppMap, number: int) -> CallToolResult:
    if not 1 <= number <= len(known.screens):
        raise Invalid("screen", f"the map has the screens 1 to {len(known.screens)}")
    picture = None
    with contextlib.suppress(NoSuchRecord):
        jpeg = asker.desk.walks.screenshot(asker.user, walk.walk_id, known.screens[number - 1].state_id)
        picture = base64.b64encode(jpeg).decode()
    step = "Name its controls as they stand here."
    return reply(step, {"screen": screen_in_full(known, number)}, jpeg_base64=picture)
