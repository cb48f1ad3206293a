"""Waits for a walk within a tool's call, and reports its progress."""

import time
from typing import Annotated

import anyio
from pydantic import Field

from appwalker_services.gateway.mcp.toolbox import Call, Toolbox
from appwalker_services.gateway.mcp.walk_replies import news_of

MAX_WAIT_S = 3600
_POLL_S = 0.25
_PROGRESS_EVERY_S = 1.0

WaitSeconds = Annotated[float, Field(ge=0, le=MAX_WAIT_S)]


async def await_end(box: Toolbox, call: Call, walk_id: str, wait_s: float) -> None:
    began, told_at = time.monotonic(), -_PROGRESS_EVERY_S
    while (waited_s := time.monotonic() - began) < wait_s:
        if (news := await box.ask(call, lambda asker: news_of(asker, walk_id))) is None:
            return
        if waited_s - told_at >= _PROGRESS_EVERY_S:
            told_at = waited_s
            await call.report_progress(round(waited_s, 1), message=news)
        await anyio.sleep(_POLL_S)
