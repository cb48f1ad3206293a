"""Questions to an outside judge, and their verdicts."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from appwalker.api import checkpoints as api
from appwalker_services.gateway.access import BaseUrl, Caller, Ops
from appwalker_services.gateway.operations.checkpoints import shown_checkpoint

router = APIRouter(prefix=api.CHECKPOINTS, tags=["Checkpoints"])


@router.get("")
def list_checkpoints(
    query: Annotated[api.CheckpointQuery, Query()], user: Caller, ops: Ops, base_url: BaseUrl
) -> api.CheckpointPage:
    """All of one walk's, or else the pending ones. The oldest first."""
    return ops.checkpoints.page(user, query, base_url)


@router.get("/pending")
async def get_pending_checkpoint(
    query: Annotated[api.PendingQuery, Query()], user: Caller, ops: Ops, base_url: BaseUrl
) -> api.PendingCheckpoint:
    """The oldest that waits for a verdict. While there is none, this waits for up to `wait_seconds`."""
    pending = await ops.checkpoints.await_pending(user, query.walk_id, query.wait_seconds)
    oldest = shown_checkpoint(pending[0], base_url) if pending else None
    return api.PendingCheckpoint(checkpoint=oldest, pending_count=len(pending))


@router.get("/{checkpoint_id}")
def get_checkpoint(checkpoint_id: str, user: Caller, ops: Ops, base_url: BaseUrl) -> api.ShownCheckpoint:
    return shown_checkpoint(ops.checkpoints.get(user, checkpoint_id), base_url)


@router.post("/{checkpoint_id}/verdict")
def submit_checkpoint(
    checkpoint_id: str, answer: api.NewVerdict, user: Caller, ops: Ops, base_url: BaseUrl
) -> api.ShownCheckpoint:
    """The first verdict stands: another after it gets 409."""
    return shown_checkpoint(ops.checkpoints.submit(user, checkpoint_id, answer), base_url)


@router.get(
    "/{checkpoint_id}/screenshot", response_class=Response, responses={200: {"content": {"image/jpeg": {}}}}
)
def get_checkpoint_screenshot(checkpoint_id: str, user: Caller, ops: Ops) -> Response:
    return Response(ops.checkpoints.screenshot(user, checkpoint_id), media_type="image/jpeg")
