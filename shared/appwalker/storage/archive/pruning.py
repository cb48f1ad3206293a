"""Which walks `prune` removes."""

import json
from collections.abc import Iterable, Set
from dataclasses import dataclass
from datetime import datetime

from appwalker.errors import AppWalkerError
from appwalker.records.walk import Walk
from appwalker.storage.stores import Store


@dataclass(frozen=True)
class Pruning:
    doomed: list[Walk]
    spared: list[Walk]
    """Old enough, and named by a baseline."""


def plan_pruning(walks: Iterable[Walk], before: datetime, baselines: Set[str]) -> Pruning:
    """A walk's age counts from its end. A running walk is never old."""
    old = [w for w in walks if w.status != "running" and (w.finished_at or w.started_at) < before]
    old.sort(key=lambda walk: walk.started_at)
    return Pruning(
        doomed=[walk for walk in old if walk.walk_id not in baselines],
        spared=[walk for walk in old if walk.walk_id in baselines],
    )


def baseline_walk_ids(store: Store) -> set[str]:
    """Raises at a baseline that cannot be read, since it might name any walk."""
    ids = set()
    for key in store.keys("baselines/"):
        if not key.endswith(".json") or (data := store.get(key)) is None:
            continue
        try:
            ids.add(str(json.loads(data).get("walk_id")))
        except (ValueError, RecursionError, AttributeError):
            raise AppWalkerError(f"{key} is damaged, so nothing was pruned: mend or delete it.") from None
    return ids
