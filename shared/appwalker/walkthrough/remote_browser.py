"""The calls that a walkthrough makes to its browser."""

import contextlib
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from appwalker.errors import AppWalkerError
from appwalker.forms.acceptance import said_of
from appwalker.forms.choosing import SourceMatch, SourceMatches, forms_of
from appwalker.forms.effects import PageSnapshot
from appwalker.forms.rules import TOKEN
from appwalker.records.evidence import Request
from appwalker.records.inspection import BrowserCall, BrowserView, Done, FormCall
from appwalker.records.job import WalkJob
from appwalker.records.step import Step
from appwalker.records.surface import Observation
from appwalker.records.walk import HeldBack
from appwalker.text.formatting import one_line
from appwalker.text.masking import UNIQUE, unique_token
from appwalker.traces import Recording
from appwalker.walkthrough.narrator import Narrator
from appwalker.walkthrough.records import Brief
from appwalker.walkthrough.source import join
from appwalker.walkthrough.source.records import SourceAnalysis

Send = Callable[[BrowserCall], BrowserView]

_MAX_PROBLEMS = 30


class Interrupted(Exception):
    """The user has called the walkthrough off."""


@dataclass(frozen=True)
class CallResult:
    done: list[Done]
    pictures: list[bytes | None]
    """One for each of `done`."""
    snapshot: PageSnapshot | None
    """None where the page hung or crashed."""
    held: list[HeldBack]


class RemoteBrowser:
    def __init__(
        self, send: Send, brief: Brief, narrator: Narrator, cancelled: threading.Event, *, logs_in: bool
    ) -> None:
        self.recording = Recording()
        self.token = unique_token()
        self._send = send
        self._job, self._source = brief.job, brief.source
        self._narrator = narrator
        self._cancelled = cancelled
        self._form = FormCall(walkthrough_id=narrator.record.walkthrough_id, logs_in=logs_in)
        self._opened = False

    def open(self, *, pictures: bool) -> CallResult:
        """Afresh, and with a new token, since the last one may be taken now."""
        self.token, self._opened = unique_token() if self._opened else self.token, True
        return self._call([], pictures=pictures, job=self._job)

    def do(self, steps: Sequence[Step], *, pictures: bool) -> CallResult:
        """Ends at the first step that is not done."""
        typed = [step.model_copy(update={"value": step.value and self.typed(step.value)}) for step in steps]
        return self._call(typed, pictures=pictures)

    def linger(self) -> CallResult:
        return self._call([], pictures=False, lingers=True)

    def typed(self, answer: str) -> str:
        answer = answer.replace(UNIQUE, self.token).replace(TOKEN, self.token)
        return answer.replace(TOKEN.upper(), self.token.upper())

    def close(self) -> None:
        if self._opened:
            with contextlib.suppress(Exception):  # an idle browser closes by itself
                self._send(BrowserCall(owner=self._job.owner, wants="close", form=self._form))

    def _call(
        self, steps: list[Step], *, pictures: bool, lingers: bool = False, job: WalkJob | None = None
    ) -> CallResult:
        if self._cancelled.is_set():
            raise Interrupted
        form = self._form.model_copy(update={"pictures": pictures, "lingers": lingers})
        view = self._send(BrowserCall(owner=self._job.owner, job=job, steps=steps, form=form))
        if (seen := view.form) is None:
            raise AppWalkerError("the tester runs an older release, which has no walkthroughs")
        self.recording.extend(seen.recording)
        record = self._narrator.record
        record.writes += seen.writes
        record.held += [one for one in view.held if one not in record.held]
        for note in view.notes:
            self._narrator.note(note)
        problems = [f"Uncaught {error.message}" for done in seen.done for error in done.evidence.errors]
        problems += [said_of(call) for done in seen.done for call in done.calls if _has_failed(call)]
        record.problems = list(dict.fromkeys([*record.problems, *map(one_line, problems)]))[:_MAX_PROBLEMS]
        taken = [step.pictures[0].data if step.pictures else None for step in seen.recording.steps]
        taken += [None] * (len(seen.done) - len(taken))
        snapshot = PageSnapshot.of(seen, _matches(self._source, seen.page) if seen.page else {})
        return CallResult(seen.done, taken, snapshot, view.held)


def _matches(source: SourceAnalysis, page: Observation) -> SourceMatches:
    matches = {}
    for form in forms_of(page) if source.forms else ():
        if known := (joined := join(source, page, form.key)).source:
            fields = sum(bool(one.source) for one in joined.fields)
            matches[form.key] = SourceMatch(f"{known.file}:{known.line} {known.name}", fields)
    return matches


def _has_failed(call: Request) -> bool:
    return (call.status or 0) >= 500 or (call.status in (404, 405) and call.method != "GET")
