"""The Checkpoints group: be the judge of proposed scenarios and replayed steps."""

import base64
from typing import Annotated, Any

from mcp.types import CallToolResult
from pydantic import Field

from appwalker.api.checkpoints import NewVerdict
from appwalker.api.requests import Name
from appwalker.records.checkpoint import MAX_NOTES_CHARACTERS, MAX_WAIT_S, Checkpoint, Verdict
from appwalker_services.gateway.mcp.briefs import step_briefs
from appwalker_services.gateway.mcp.replies import picked, reply
from appwalker_services.gateway.mcp.toolbox import READS, STEERS, Asker, Call, Toolbox
from appwalker_services.gateway.operations.checkpoints import shown_checkpoint

_VERDICT = ("checkpoint_id", "status", "verdict", "verdict_notes", "resolved_by", "resolved_at")


def register(box: Toolbox) -> None:
    @box.tool(READS)
    async def get_pending_checkpoint(
        call: Call,
        walk_id: Name | None = None,
        wait_seconds: Annotated[float, Field(ge=0, le=MAX_WAIT_S)] = 0,
        screenshot: bool = False,
    ) -> CallToolResult:
        """The oldest checkpoint that awaits your verdict."""
        asker = await box.ask(call, lambda asker: asker)
        pending = await asker.desk.checkpoints.await_pending(asker.user, walk_id, wait_seconds)

        def read(asker: Asker) -> CallToolResult:
            if not pending:
                step = "None is pending. get_app_walk with wait_seconds returns at the next, or at the end."
                return reply(step, {"checkpoint": None, "pending_count": 0}, from_page=False)
            data = {"checkpoint": _brief(asker, pending[0]), "pending_count": len(pending)}
            return reply(_next_step(pending[0]), data, jpeg_base64=_picture(asker, pending[0], screenshot))

        return await box.ask(call, read)

    @box.tool(STEERS)
    def submit_scenario_checkpoint(
        asker: Asker,
        checkpoint_id: Name,
        verdict: Verdict,
        notes: Annotated[str, Field(max_length=MAX_NOTES_CHARACTERS)] = "",
    ) -> CallToolResult:
        """Judge a checkpoint. `pass` saves a scenario, or lets a replay go on."""

        checkpoints = asker.desk.checkpoints
        checkpoint = checkpoints.submit(asker.user, checkpoint_id, NewVerdict(verdict=verdict, notes=notes))
        left = checkpoints.pending(asker.user, checkpoint.walk_id)
        this = f'walk_id="{checkpoint.walk_id}"'
        if left or checkpoint.kind == "replay":
            step = f"Call get_pending_checkpoint({this}, wait_seconds=5) for the next, if there is one."
        else:
            step = f"Call get_app_walk({this}, wait_seconds=30) for the result."
        return reply(step, {**picked(checkpoint, *_VERDICT), "pending_count": len(left)}, from_page=False)

    @box.tool(READS)
    def get_checkpoint(asker: Asker, checkpoint_id: Name, screenshot: bool = False) -> CallToolResult:
        """One checkpoint."""

        checkpoint = asker.desk.checkpoints.get(asker.user, checkpoint_id)
        picture = _picture(asker, checkpoint, screenshot)
        return reply(_next_step(checkpoint), _brief(asker, checkpoint), jpeg_base64=picture)


def _next_step(checkpoint: Checkpoint) -> str:
    if checkpoint.status == "resolved":
        return "It is resolved, and its verdict stands."
    this = f'checkpoint_id="{checkpoint.checkpoint_id}"'
    return f"Judge it, then call submit_scenario_checkpoint({this}, verdict=pass|fail|investigate|skip)."


def _brief(asker: Asker, checkpoint: Checkpoint) -> dict[str, Any]:
    names = "walk_id", "kind", "prompt", "created_at", "expires_at", "screenshot_url"
    context = picked(checkpoint.context, "scenario_id", "finding", "step", "result")
    context["scenario_steps"] = step_briefs(checkpoint.context.scenario_steps)
    return picked(shown_checkpoint(checkpoint, asker.base_url), *_VERDICT, *names) | {"context": context}


def _picture(asker: Asker, checkpoint: Checkpoint, wanted: bool) -> str | None:
    if not (wanted and checkpoint.has_screenshot):
        return None
    return base64.b64encode(asker.desk.checkpoints.screenshot(asker.user, checkpoint.checkpoint_id)).decode()
