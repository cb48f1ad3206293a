"""What checks and experiments are written against.

A check is a module with `check(evidence, context)`, and an experiment one with the two functions of
`Experiment`. Either may have `TRAITS`.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Protocol, runtime_checkable

from appwalker.records.config import WalkConfig
from appwalker.records.evidence import Evidence, StackFrame
from appwalker.records.experiment import Proposal
from appwalker.records.finding import Sighting
from appwalker.records.step import Step
from appwalker.records.traits import Traits
from appwalker.web.scope import Scope
from appwalker.web.urls import origin_of

__all__ = [
    "Check",
    "Context",
    "Evidence",
    "Experiment",
    "Inconclusive",
    "Passed",
    "Proposal",
    "Sighting",
    "Step",
    "Traits",
]


def _unmapped(frame: StackFrame) -> StackFrame | None:
    return None


@dataclass(frozen=True)
class Context:
    """What a check knows besides the evidence."""

    scope: Scope
    config: WalkConfig = field(default_factory=WalkConfig)
    original: Callable[[StackFrame], StackFrame | None] = _unmapped
    """Where a frame lies in the app's sources, if a source map says so."""
    threw_before: bool = False
    """A script of this document threw at an earlier step. Only a replay knows."""

    def is_foreign(self, url: str) -> bool:
        """Whether the URL belongs to a third party or to a browser extension."""
        if url.startswith("chrome-extension:"):
            return True
        on_web = url.startswith(("http", "ws:", "wss:")) and bool(origin_of(url))
        return on_web and not self.scope.is_app(url)


Check = Callable[[Evidence, Context], Iterable[Sighting]]


class Inconclusive(Exception):
    """The control did not hold, or the evidence has an innocent reading. The replay is then blocked."""


class Passed(Exception):
    """The app has rightly stopped the steps, so the replay passes though the later ones cannot be done."""


@runtime_checkable
class Experiment(Protocol):
    """Both functions are pure. A module that sets `WRITES = True` is left out of a read-only walk.

    One that sets `EVERY_ACTION = True` is also asked about the actions whose evidence has no `page`.
    One that sets `STEPWISE = True` is judged after each step, on the run so far, and its finding ends at the
    first step that yields anything. That is for a fault which leaves the later steps nothing to act on.
    """

    def propose(self, evidence: Evidence, context: Context) -> Iterable[Proposal]:
        """Called for each action of exploration whose evidence has a `page`.

        With `EVERY_ACTION = True` it also sees the others, such as a form that was refused.
        """

    def judge(self, run: Sequence[Evidence], context: Context) -> Iterable[Sighting | Proposal]:
        """`run` has the evidence of each of a proposal's `steps`. No sighting means that the app passed.

        A proposal is a follow-up, such as the one of many values that looked wrong, to be tried alone.
        """
