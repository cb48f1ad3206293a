"""Finds the built-in checks, and those that users install."""

import importlib
import pkgutil
from dataclasses import dataclass
from importlib.metadata import entry_points

from appwalker.checks import Check
from appwalker_services.diagnostics import checks

ENTRY_POINT_GROUP = "appwalker.checks"


@dataclass(frozen=True)
class Registry:
    checks: dict[str, Check]
    notes: tuple[str, ...] = ()
    """One line for each check that could not be loaded."""


def discover() -> Registry:
    found: dict[str, Check] = {
        module.name: importlib.import_module(f"{checks.__name__}.{module.name}").check
        for module in pkgutil.iter_modules(checks.__path__)
    }
    notes = []
    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name):
        if entry.name in found:
            notes.append(f"The check {entry.name} was left out: another check has that name.")
            continue
        try:
            loaded = entry.load()
        except Exception as error:
            notes.append(f"The check {entry.name} could not be loaded: {type(error).__name__}: {error}")
        else:
            found[entry.name] = getattr(loaded, "check", loaded)
    return Registry(found, tuple(notes))
