"""Finds the built-in checks and experiments, and those that users install."""

import inspect
import pkgutil
from collections.abc import Collection
from dataclasses import dataclass, field
from importlib.metadata import EntryPoint, entry_points

from appwalker.checks import Check, Experiment, Traits
from appwalker.text.formatting import one_line
from appwalker_services.diagnostics import checks, experiments

ENTRY_POINT_GROUP = "appwalker.checks"


@dataclass(frozen=True)
class Registry:
    checks: dict[str, Check]
    notes: tuple[str, ...] = ()
    """One line for each check that could not be loaded."""
    traits: dict[str, Traits] = field(default_factory=dict)
    """Of those whose module has `TRAITS`."""
    experiments: dict[str, Experiment] = field(default_factory=dict)

    def chosen(self, names: Collection[str]) -> dict[str, Experiment]:
        return {name: one for name, one in self.experiments.items() if name in names or "all" in names}

    @property
    def about_all(self) -> dict[str, str]:
        """For each, the first line of its module's docstring."""
        members = {**self.checks, **self.experiments}.items()
        return {
            name: (inspect.getdoc(inspect.getmodule(one)) or "").partition("\n")[0] for name, one in members
        }

    def unknown_experiment(self, names: Collection[str]) -> str | None:
        """What is wrong with the first name that is not known here."""
        for name in sorted(set(names) - {"all", "none", *self.experiments}):
            return f"no experiment is called {one_line(name, 60)!r}; there are: {', '.join(self.experiments)}"
        return None


def discover() -> Registry:
    built_in = (
        EntryPoint(module.name, f"{folder.__name__}.{module.name}", ENTRY_POINT_GROUP)
        for folder in (checks, experiments)
        for module in pkgutil.iter_modules(folder.__path__)
    )
    found: dict[str, Check] = {}
    found_experiments: dict[str, Experiment] = {}
    traits, notes = {}, []
    for entry in (*built_in, *sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name)):
        if entry.name in found or entry.name in found_experiments:
            notes.append(f"The check {entry.name} was left out: another check has that name.")
            continue
        try:
            loaded = entry.load()
            if declared := getattr(inspect.getmodule(loaded), "TRAITS", None):
                traits[entry.name] = Traits.model_validate(declared)
        except Exception as error:
            notes.append(f"The check {entry.name} could not be loaded: {type(error).__name__}: {error}")
        else:
            if isinstance(loaded, Experiment):
                found_experiments[entry.name] = loaded
            else:
                found[entry.name] = getattr(loaded, "check", loaded)
    return Registry(found, tuple(notes), traits, found_experiments)
