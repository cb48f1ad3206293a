"""Which screens were added, removed or changed."""

from collections import Counter
from dataclasses import dataclass, field

from appwalker.records.baseline import Baseline
from appwalker.records.diff import Screen, ScreenChange
from appwalker.records.walk import Coverage
from appwalker.text.formatting import listed
from appwalker.text.masking import mask

NAMED_CONTROLS = 6


@dataclass
class ScreenDiff:
    added: list[Screen] = field(default_factory=list)
    removed: list[Screen] = field(default_factory=list)
    changed: list[ScreenChange] = field(default_factory=list)
    not_reached: list[Screen] = field(default_factory=list)
    shared: int = 0


def compare_screens(base: Baseline, new: Baseline, coverage: Coverage) -> ScreenDiff:
    """`coverage` is the new walk's."""
    before = _counterparts(base.screens, new.screens)
    result = ScreenDiff(shared=len(before))
    for screen in new.screens:
        old = before.get(screen.screen_id)
        if old is None:
            result.added.append(screen)
        # Which states of a screen a walk meets depends on the data, so one in common is enough.
        elif not set(old.state_ids) & set(screen.state_ids):
            result.changed.append(ScreenChange(**dict(screen), before=old, changes=_changes(old, screen)))

    kept = {old.screen_id for old in before.values()}
    lost = {screen.screen_id: screen for screen in base.screens if screen.screen_id not in kept}
    skipped = {route.route_template for route in coverage.routes if not route.visited}
    is_whole = new.status == "completed" and new.end_reason == "exhausted"
    for screen in lost.values():
        is_gone = is_whole and screen.route_template not in skipped
        (result.removed if is_gone or _lost_its_way_in(screen, result) else result.not_reached).append(screen)
    return result


def _lost_its_way_in(screen: Screen, result: ScreenDiff) -> bool:
    """Even in a walk that met a limit, a screen is gone if the one that led there has lost a control."""
    parents = (one for one in result.changed if one.before.screen_id == screen.parent_id)
    return any(set(parent.before.controls) - set(parent.controls) for parent in parents)


def _counterparts(old: list[Screen], new: list[Screen]) -> dict[str, Screen]:
    """By the new screen's id. A screen whose heading changed has another id, and is known by its route."""
    by_id = {screen.screen_id: screen for screen in old}
    found = {screen.screen_id: by_id.pop(screen.screen_id) for screen in new if screen.screen_id in by_id}
    rest = [screen for screen in new if screen.screen_id not in found]
    old_at = {_address(screen): screen for screen in by_id.values()}
    old_counts, new_counts = Counter(map(_address, by_id.values())), Counter(map(_address, rest))
    for screen in rest:
        if old_counts[_address(screen)] == new_counts[_address(screen)] == 1:
            found[screen.screen_id] = old_at[_address(screen)]
    return found


def _address(screen: Screen) -> tuple[str, str]:
    return screen.route_template, mask(screen.dialog)


def _changes(old: Screen, new: Screen) -> list[str]:
    changes = []
    if old.screen_id != new.screen_id:
        renamed = mask(old.name) != mask(new.name)
        changes.append(f'Its heading was "{old.name}".' if renamed else "Its headings or landmarks changed.")
    for words, one, other in (("New", new, old), ("Gone", old, new)):
        if names := [f'"{name}"' for name in one.controls if name not in other.controls]:
            more = [f"{len(names) - NAMED_CONTROLS} more"] if len(names) > NAMED_CONTROLS else []
            changes.append(f"{words}: {listed(names[:NAMED_CONTROLS] + more)}.")
    return changes or ["Its menus, its rows or the arrangement of its controls changed."]
