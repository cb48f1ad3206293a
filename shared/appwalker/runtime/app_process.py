"""What passes between a walk's testers and the process that runs the app's own commands.

The commands stay in that process. A job only says that it is there, and the rest goes over the walk's board.
"""

import time
import uuid

from appwalker.errors import AppWalkerError
from appwalker.records.base import Record
from appwalker.runtime.service import Work

OUTPUT = "server output"
RESET_ASKED = "reset asked"
RESET_DONE = "reset done"
RESET_WITHIN_S = 120.0
POLL_S = 0.05
MAX_STEP_LINES = 40


class ServerOutput(Record):
    count: int = 0
    """Of all lines so far."""
    lines: list[str] = []
    """The latest."""


def lines_printed(work: Work) -> int:
    return _output(work).count


def printed_since(work: Work, count: int) -> list[str]:
    """The start and the end of what is too long, since a trace has its cause at either."""
    if not (work.job.commands and work.job.commands.starts):
        return []
    work.cancelled.wait(3 * POLL_S)
    output, half = _output(work), MAX_STEP_LINES // 2
    lines = output.lines[count - output.count :] if output.count > count else []
    if lines[: len(lines) // 2] * 2 == lines:  # a proof's two replays run side by side
        lines = lines[: len(lines) // 2]
    return lines if len(lines) <= MAX_STEP_LINES else [*lines[:half], "…", *lines[-half:]]


def await_reset(work: Work) -> None:
    """Raises where the app's data could not be put back, since no replay would then start clean."""
    if not (work.job.commands and work.job.commands.resets):
        return
    token, deadline = uuid.uuid4().hex, time.monotonic() + RESET_WITHIN_S + 10
    work.board.set(RESET_ASKED, token)
    while not (answer := work.board.get(RESET_DONE) or "").startswith(token):
        if work.cancelled.wait(POLL_S):
            return
        if time.monotonic() > deadline:
            raise AppWalkerError("The process that has the reset command does not answer.")
    if problem := answer.removeprefix(token):
        raise AppWalkerError(problem)


def _output(work: Work) -> ServerOutput:
    written = work.board.get(OUTPUT) if work.job.commands and work.job.commands.starts else None
    return ServerOutput.model_validate_json(written) if written else ServerOutput()
