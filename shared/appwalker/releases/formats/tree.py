"""The screens of both walks as one tree, each marked with what happened to it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from appwalker.records.baseline import Baseline
from appwalker.records.diff import Diff, Screen
from appwalker.records.finding import Finding
from appwalker.releases.formats.wording import screen_groups


@dataclass(frozen=True)
class Branch:
    number: int
    parent: int | None
    screen: Screen
    change: str
    """added, removed, changed, not reached, or nothing."""
    new: int
    resolved: int

    @property
    def marks(self) -> list[str]:
        counts = [
            f"{count} {name}" for name, count in (("new", self.new), ("resolved", self.resolved)) if count
        ]
        return [self.change, *counts] if self.change else counts


def tree_of(diff: Diff, new: Baseline) -> list[Branch]:
    screens = [*new.screens, *diff.states_removed, *diff.states_not_reached]
    numbers: dict[str | None, int] = {screen.screen_id: number for number, screen in enumerate(screens)}
    numbers |= {one.before.screen_id: numbers[one.screen_id] for one in diff.states_changed}
    changes = {screen.screen_id: name for name, group in screen_groups(diff).items() for screen in group}
    fresh, resolved = (_homes(group, screens) for group in (diff.findings_new, diff.findings_resolved))
    return [
        Branch(at, numbers.get(one.parent_id), one, changes.get(one.screen_id, ""), fresh[at], resolved[at])
        for at, one in enumerate(screens)
    ]


def _homes(findings: Sequence[Finding], screens: Sequence[Screen]) -> Counter[int | None]:
    by_state: dict[str | None, int] = {
        one: at for at, screen in enumerate(screens) for one in screen.state_ids
    }
    ranked = sorted(enumerate(screens), key=lambda pair: (not pair[1].dialog, -pair[0]))
    by_route = {screen.route_template: at for at, screen in ranked}
    return Counter(by_state.get(one.state_id, by_route.get(one.route_template)) for one in findings)
