"""Rules that let off what only looks like a bug. Each file here is one rule, and gives it its name.

A rule's functions say which part of the evidence they read, and of sightings with which roles; with no
role, of all that rest on such a part. A word in an address or a label is never enough.
"""

import importlib
import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

from appwalker.checks import Context, Evidence, Sighting
from appwalker.records.base import Record
from appwalker.records.traits import Role


@dataclass(frozen=True)
class Case:
    sighting: Sighting
    evidence: Evidence
    context: Context
    earlier: Sequence[Sighting] = ()
    """What is kept so far of the same action. Causes come before their consequences."""

    def amended(self, **changes: object) -> Sighting:
        return self.sighting.model_copy(update=changes)

    def set_apart(self) -> Sighting:
        """What is excused in one place must not stand for the same element where it is not."""
        return self.amended(cause=f"{self.sighting.cause} excused")


Test = Callable[[Any, Case], object]
"""Returns something true where the excuse holds. One that lowers may return the sighting, amended."""


class _Rule(NamedTuple):
    name: str
    drops: bool
    part: type[Record]
    roles: tuple[Role, ...]
    test: Test


_RULES: list[_Rule] = []


def _rule(drops: bool, part: type[Record], *roles: Role) -> Callable[[Test], Test]:
    def register(test: Test) -> Test:
        _RULES.append(_Rule(test.__module__.rpartition(".")[2], drops, part, roles, test))
        return test

    return register


drops, lowers = partial(_rule, True), partial(_rule, False)


def excuse(case: Case) -> tuple[str | None, Sighting | None]:
    """The rule that applies, if any, and what it leaves of the sighting."""
    sighting = case.sighting
    for rule in _rules():
        part = sighting if rule.part is Sighting else sighting.get(rule.part)
        applies = part is not None and (not rule.roles or sighting.traits.role in rule.roles)
        if applies and (rule.drops or sighting.severity != "info") and (held := rule.test(part, case)):
            kept = held if isinstance(held, Sighting) else sighting
            return rule.name, None if rule.drops else kept.model_copy(update={"severity": "info"})
    return None, sighting


@cache
def _rules() -> list[_Rule]:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return sorted(_RULES, key=lambda rule: (not rule.drops, rule.name))
