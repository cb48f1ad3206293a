"""Finds the file that an import means."""

import json
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from appwalker.walkthrough.source.files.folder import MARKUP, OUTSIDE, SCRIPTS, Folder

MAX_EXTENDS = 8
_USUAL_ALIAS = re.compile(r"(?:@@?|~~?|#|src)/|\$(?=lib(?:/|$))")
_NOT_JSON = re.compile(r'("(?:\\.|[^"\\\n])*+"?)|//.*|/\*[\s\S]*?(?:\*/|\Z)')
_ASSET = re.compile(r"\.(?:s?css|less|svg|png|jpe?g|gif|webp|woff2?)$|\$types$")
_ENDINGS = SCRIPTS + MARKUP[:4]


class _Alias(NamedTuple):
    pattern: str
    target: str


class Imports:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._sources = set(folder.sources)
        self._aliases: dict[PurePosixPath, list[_Alias]] = {}
        self._found: dict[tuple[str, str], str | None] = {}

    def find(self, specifier: str, importer: str) -> str | None:
        """None for a package, and for a file that may not be read."""
        key = (specifier.partition("?")[0], posixpath.dirname(importer))
        if key not in self._found:
            self._found[key] = None if _ASSET.search(key[0]) else self._search(*key)
        return self._found[key]

    def _search(self, specifier: str, parent: str) -> str | None:
        bases = [posixpath.normpath(base) for base in self._bases(specifier, parent)]
        inside = [base for base in bases if not base.startswith(("../", "/")) and base != ".."]
        names = [name for base in inside for name in _spellings(base)]
        if found := next((name for name in names if name in self._sources), None):
            return found
        is_own = specifier.startswith(".") or _USUAL_ALIAS.match(specifier)
        if is_own and not (found := next(filter(None, map(self._folder.admit, names)), None)):
            passed_over = self._folder.passed_over
            if not any(name in passed_over for name in names):
                name = bases[0] if specifier.startswith(".") else specifier
                passed_over[name] = "it is imported, but is not in the folder" if inside else OUTSIDE
        return found

    def _bases(self, specifier: str, parent: str) -> Iterator[str]:
        if specifier.startswith("."):
            yield posixpath.join(parent, specifier)
            return
        homes = [PurePosixPath(parent), *PurePosixPath(parent).parents]
        for alias in next(filter(None, map(self._aliases_in, homes)), []):
            before, star, after = alias.pattern.partition("*")
            fits_star = star and specifier.startswith(before) and specifier.endswith(after)
            if specifier == alias.pattern or fits_star:
                yield alias.target.replace("*", specifier.removeprefix(before).removesuffix(after))
        if (usual := _USUAL_ALIAS.match(specifier)) or specifier.startswith("/"):
            rest = specifier[usual.end() if usual else 1 :]
            yield from (str(home / under / rest) for home in reversed(homes) for under in ("src", "", "app"))
            # The folder may be a part of the project, such as src/app/signup for `@/app/signup/schema`.
            for count in range(1, rest.count("/") + 1):
                *head, tail = rest.split("/", count)
                if self._folder.root.parts[-count:] == tuple(head):
                    yield tail

    def _aliases_in(self, home: PurePosixPath) -> list[_Alias]:
        if home not in self._aliases:
            names = (str(home / name) for name in ("tsconfig.json", "tsconfig.app.json", "jsconfig.json"))
            self._aliases[home] = [alias for name in names for alias in self._declared(name, set())]
        return self._aliases[home]

    def _declared(self, name: str, seen: set[str]) -> list[_Alias]:
        if len(seen) > MAX_EXTENDS or not (real := self._folder.admit(name)) or real in seen:
            return []
        seen.add(real)
        config, aliases = _object_in(self._folder.read(real) or ""), []
        with suppress(AttributeError, TypeError):
            options, home = config.get("compilerOptions", {}), posixpath.dirname(real)
            base = posixpath.join(home, options.get("baseUrl", ""))
            for pattern, targets in options.get("paths", {}).items():
                aliases += [_Alias(pattern, posixpath.join(base, target)) for target in targets]
            extended = config.get("extends", [])
            for parent in [extended] if isinstance(extended, str) else extended:
                if parent.startswith("."):
                    path = posixpath.join(home, parent.removesuffix(".json") + ".json")
                    aliases += self._declared(path, seen)
            aliases += [_Alias("*", posixpath.join(base, "*"))] if "baseUrl" in options else []
        return aliases


def _spellings(base: str) -> list[str]:
    """TypeScript files are imported by the names that they have once compiled."""
    stem = re.sub(r"\.[mc]?jsx?$", "", base)
    indexes = (posixpath.normpath(f"{base}/index{ending}") for ending in _ENDINGS)
    return [base, *(stem + ending for ending in _ENDINGS), *indexes]


def _object_in(text: str) -> Any:
    """A tsconfig may have comments and trailing commas."""
    bare = re.sub(r",(?=\s*[}\]])", "", _NOT_JSON.sub(lambda found: found[1] or "", text))
    try:
        return json.loads(bare)
    except (ValueError, RecursionError):
        return {}
