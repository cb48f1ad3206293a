"""How a running walk is going: a live line on a terminal, an occasional plain one elsewhere."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from appwalker.records.base import SEVERITIES
from appwalker_services.cli.terminal import clock, console, counted, is_terminal, note, plain

if TYPE_CHECKING:
    from appwalker.client import Progress

FIRST_PLAIN_LINE_S = 5
PLAIN_LINE_EVERY_S = 15


def describe(progress: "Progress", time_limit_s: float | None = None, now: datetime | None = None) -> str:
    counters = progress.counters
    parts = [counted(counters.get("states", 0), "state"), counted(counters.get("actions", 0), "action")]
    parts.append(_findings(counters))
    if rechecking := counters.get("rechecking"):
        parts.append(f"rechecking {rechecking}")
    if proving := counters.get("proving"):
        parts.append(f"proving {proving}")
    if counters.get("model_gone"):
        parts.append("going on without the model")
    elif calls := counters.get("model_calls"):
        parts.append(counted(calls, "model call"))
    if time_limit_s and progress.started_at:
        left_s = time_limit_s - ((now or datetime.now(UTC)) - progress.started_at).total_seconds()
        parts.append(f"{clock(left_s)} left" if left_s > 0 else "time is up")
    if progress.waiting_for:
        parts.append(f"waiting for {progress.waiting_for}")
    return ", ".join(parts)


def _findings(counters: Mapping[str, int]) -> str:
    found = {severity: counters[severity] for severity in SEVERITIES if counters.get(severity)}
    by_severity = ", ".join(f"{count} {severity}" for severity, count in found.items())
    return counted(sum(found.values()), "finding") + (f" ({by_severity})" if found else "")


@contextlib.contextmanager
def display() -> Iterator[Callable[[str], None]]:
    """Gives a function that takes the newest line, however often it is called."""
    if not is_terminal(sys.stderr):
        yield _Occasional()
        return
    from rich.live import Live
    from rich.spinner import Spinner
    from rich.text import Text

    spinner = Spinner("dots", "Starting", style="green")
    with Live(spinner, console=console(stderr=True), transient=True, redirect_stdout=False):
        yield lambda line: spinner.update(text=Text(plain(line)))


class _Occasional:
    def __init__(self) -> None:
        self._started = time.monotonic()
        self._due_s: float = FIRST_PLAIN_LINE_S

    def __call__(self, line: str) -> None:
        elapsed_s = time.monotonic() - self._started
        if elapsed_s >= self._due_s:
            self._due_s = elapsed_s + PLAIN_LINE_EVERY_S
            note(f"[{clock(elapsed_s)}] {line}")
