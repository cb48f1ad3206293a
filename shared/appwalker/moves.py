"""Keeps released modules and names importable from their old places, by the table in moves.toml."""

import sys
import tomllib
from collections import defaultdict
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from operator import attrgetter
from pathlib import Path
from types import ModuleType

_MOVES: dict[str, str] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def current_module(name: str) -> str:
    package, _, last = name.rpartition(".")
    return _MOVES.get(name) or (f"{current_module(package)}.{last}" if package else name)


def _old_names() -> dict[str, dict[str, str]]:
    """For each of today's modules, the names that it has lost and where they went."""
    lost: dict[str, dict[str, str]] = defaultdict(dict)
    for old, new in _MOVES.items():
        module, _, name = old.partition(":")
        if name:
            lost[current_module(module)][name] = new
    return dict(lost)


_OLD_NAMES = _old_names()


class _Alias(SourceFileLoader):
    """Loads a module that has moved as the very module that it is today."""

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(current_module(module.__name__))


class _WithOldNames(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        old_names = _OLD_NAMES[module.__name__]

        def find(name: str) -> object:
            if name not in old_names:
                raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
            home, _, new = old_names[name].partition(":")
            return getattr(import_module(home) if home else module, new)

        vars(module)["__getattr__"] = find
        for old, new in old_names.items():
            owner, _, member = old.partition(".")
            if member:
                setattr(getattr(module, owner), member, property(attrgetter(new.partition(".")[2])))
            elif hasattr(module, "__all__"):
                module.__all__.append(old)


class MovesFinder:
    """For `sys.meta_path`."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if current_module(name) != name:
            return ModuleSpec(name, _Alias(name, ""))
        if name in _OLD_NAMES and (spec := PathFinder.find_spec(name, path)) and spec.origin:
            spec.loader = _WithOldNames(name, spec.origin)
            return spec
        return None
