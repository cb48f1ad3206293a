"""What one job adds to the walk's record, gathered as it goes."""

import contextlib
import time
from collections import Counter
from collections.abc import Iterator

from appwalker.records.exploration import Fatal, FunctionsRun, Tally
from appwalker.records.walk import EndReason, HeldBack, OwnRecord, Write


class WalkFailure(Exception):
    """The walk cannot go on."""

    def __init__(self, reason: EndReason, message: str) -> None:
        super().__init__(message)
        self.fatal = Fatal(reason=reason, message=message)


class JobLog:
    def __init__(self) -> None:
        self.writes: list[Write] = []
        self.added: list[OwnRecord] = []
        self.deleted: list[str] = []
        self.held: list[HeldBack] = []
        self.notes: list[str] = []
        self.functions: list[FunctionsRun] = []
        self._seconds: Counter[str] = Counter()
        self._phase: str | None = None

    @contextlib.contextmanager
    def phase(self, name: str) -> Iterator[None]:
        """Time spent in a phase within another belongs to the outer one."""
        if self._phase:
            yield
            return
        self._phase, began = name, time.monotonic_ns()
        try:
            yield
        finally:
            self._phase = None
            self._seconds[name] += time.monotonic_ns() - began

    def tally(self) -> Tally:
        return Tally(
            writes=self.writes,
            added=self.added,
            deleted=self.deleted,
            held=list({(one.kind, one.what, one.url, one.target_label): one for one in self.held}.values()),
            notes=list(dict.fromkeys(self.notes)),
            functions=self.functions,
            seconds_by_phase={name: round(ns / 1e9, 4) for name, ns in self._seconds.items()},
        )
