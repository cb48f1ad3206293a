"""What a check is written against: a module with `check(evidence, context)`, and optionally `TRAITS`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from appwalker.records.config import WalkConfig
from appwalker.records.evidence import Evidence, StackFrame
from appwalker.records.finding import Sighting
from appwalker.records.traits import Traits
from appwalker.web.scope import Scope
from appwalker.web.urls import origin_of

__all__ = ["Check", "Context", "Evidence", "Sighting", "Traits"]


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
