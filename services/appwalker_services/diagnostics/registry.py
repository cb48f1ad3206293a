"""Finds the built-in checks, and those that users install."""

import inspect
import pkgutil
from dataclasses import dataclass, field
from importlib.metadata import EntryPoint, entry_points

from appwalker.checks import Check, Traits
from appwalker_services.diagnostics import checks

ENTRY_POINT_GROUP = "appwalker.checks"


@dataclass(frozen=True)
class Registry:
    checks: dict[str, Check]
    notes: tuple[str, ...] = ()
    """One line for each check that could not be loaded."""
    traits: dict[str, Traits] = field(default_factory=dict)
    """Of the checks whose module has `TRAITS`."""


def discover() -> Registry:
    built_in = (
        EntryPoint(module.name, f"{checks.__name__}.{module.name}", ENTRY_POINT_GROUP)
        for module in pkgutil.iter_modules(checks.__path__)
    )
    found: dict[str, Check] = {}
    traits, notes = {}, []
    for entry in (*built_in, *sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name)):
        if entry.name in found:
            notes.append(f"The check {entry.name} was left out: another check has that name.")
            continue
        try:
            loaded = entry.load()
            if declared := getattr(inspect.getmodule(loaded), "TRAITS", None):
                traits[entry.name] = Traits.model_validate(declared)
        except Exception as error:
            notes.append(f"The check {entry.name} could not be loaded: {type(error).__name__}: {error}")
        else:
            found[entry.name] = getattr(loaded, "check", loaded)
    return Registry(found, tuple(notes), traits)
