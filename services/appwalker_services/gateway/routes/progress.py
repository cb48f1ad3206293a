"""A walk's progress, once or as server-sent events."""

import asyncio
import time
from collections.abc import AsyncIterator

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import Response, StreamingResponse

from appwalker.api.replies import Problem
from appwalker.client import Progress
from appwalker.records.base import Record
from appwalker_services.gateway.access import Caller, Ops, identify
from appwalker_services.gateway.links import WALKS
from appwalker_services.gateway.operations import Operations
from appwalker_services.gateway.refusals import FAILURES, refusal_for
from appwalker_services.gateway.users import User

router = APIRouter(prefix=WALKS, tags=["Walks"])

_POLL_S = 0.3
_HEARTBEAT_S = 15


@router.get("/{walk_id}/progress")
def get_progress(walk_id: str, user: Caller, ops: Ops) -> Progress:
    return ops.walks.progress(user, walk_id)


@router.get(
    "/{walk_id}/events", response_class=Response, responses={200: {"content": {"text/event-stream": {}}}}
)
def stream_progress(walk_id: str, request: Request, user: Caller, ops: Ops) -> Response:
    """A `progress` event at each change, then `end`. A stream that cannot go on ends with `problem`."""
    ops.walks.summary(user, walk_id)
    events = _events(request, ops, user, walk_id)
    return StreamingResponse(events, media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})


async def _events(request: Request, ops: Operations, user: User, walk_id: str) -> AsyncIterator[str]:
    last, beat_at = None, time.monotonic()
    try:
        while not request.app.state.closing.is_set():
            progress = await run_in_threadpool(ops.walks.progress, user, walk_id)
            if progress != last:
                yield _event("progress", last := progress)
            if progress.status != "running":
                yield _event("end", progress)
                return
            if time.monotonic() - beat_at > _HEARTBEAT_S:
                await run_in_threadpool(identify, request, ops)  # a revoked token ends its streams
                beat_at = time.monotonic()
                yield ": still here\n\n"
            await asyncio.sleep(_POLL_S)
    except FAILURES as error:
        yield _event("problem", Problem(detail=str(refusal_for(error))))


def _event(name: str, data: Record) -> str:
    return f"event: {name}\ndata: {data.model_dump_json()}\n\n"
