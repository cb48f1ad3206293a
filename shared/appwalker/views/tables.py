"""Tables, before they are set as HTML or Markdown."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from appwalker.records.walk import Walk
from appwalker.text.formatting import counted, titled

MAX_EXPERIMENTS = 300
_OUTCOMES = {
    "found": "Found a bug",
    "inconclusive": "Inconclusive",
    "over_budget": "Over budget",
    "passed": "Passed",
}


class Code(str):
    """A cell that is set as code."""


class Flag(Code):
    """A cell to paste into a command, which must stay whole."""


@dataclass(frozen=True)
class Table:
    title: str
    columns: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]
    limit: int | None = None
    urgent: bool = False

    @property
    def shown(self) -> Sequence[tuple[str, ...]]:
        return self.rows[: self.limit]

    @property
    def rest(self) -> str:
        left = len(self.rows) - len(self.shown)
        return f"walk.json lists {counted(left, 'more row')}." if left else ""


def experiments(walk: Walk) -> Table:
    """Those with a finding first."""
    order = list(_OUTCOMES)
    runs = sorted(walk.experiments, key=lambda one: (order.index(one.outcome), one.experiment))
    rows: list[tuple[str, ...]] = [
        (Code(one.experiment), Code(one.route_template), one.subject, _OUTCOMES[one.outcome], one.reason)
        for one in runs
    ]
    return Table("Experiments", ("Experiment", "Route", "Subject", "Result", "Why"), rows, MAX_EXPERIMENTS)


def experiments_line(walk: Walk) -> str:
    """Empty where none was proposed."""
    counts: Counter[str] = Counter(one.outcome for one in walk.experiments)
    return ", ".join(f"{counts[name]:,} {words.lower()}" for name, words in _OUTCOMES.items() if counts[name])


def phases(walk: Walk) -> Table:
    whole = sum(walk.seconds_by_phase.values())
    rows = [
        (titled(phase), f"{seconds:,.1f}", f"{seconds / whole:.0%}")
        for phase, seconds in sorted(walk.seconds_by_phase.items(), key=lambda pair: -pair[1])
        if seconds > 0
    ]
    return Table("Where the time went", ("Phase", "Seconds, over all browsers", "Share"), rows)
