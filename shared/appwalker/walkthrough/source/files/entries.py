"""Which file draws the page at a URL."""

import os
import re
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from appwalker.errors import AppWalkerError
from appwalker.walkthrough.source.files.folder import Folder

_ROUTE_ROOTS = ("app", "pages", "routes")
_OWN_PAGE = ("page", "+page", "index", "_index", "route")
_STARTS = ("page", "+page", "main", "app", "index")
_DECORATION = re.compile(r"[^a-z\d]|(?:page|view|screen|form)$")


def named_entry(folder: Folder, entry: Path) -> str:
    """From the folder, from the working directory, or by the end of its path."""
    given = os.path.normpath(entry)
    ending = [name for name in folder.sources if name.endswith(f"/{given}")]
    names = [given]
    if not os.path.lexists(folder.root / given):
        if len(ending) > 1:
            raise AppWalkerError(f"the entry {entry} may be any of {', '.join(ending[:5])}")
        names = ending or ([str(entry.absolute())] if os.path.lexists(entry) else names)
    real = folder.admit(names[0])
    if real and folder.read(real) is not None:
        return real
    if reason := folder.passed_over.get(real or os.path.normpath(names[0])):
        raise AppWalkerError(f"the entry {entry} is not read: {reason}")
    raise AppWalkerError(f"no entry file {entry} in {folder.root}")


def likely_entry(folder: Folder, url: str) -> str:
    """By a framework's routes, or else by a file's name, or else the app's start. Empty if there is none."""
    wanted = _segments(url)
    scored = ((_score(PurePosixPath(name), folder.root, wanted), name) for name in folder.sources)
    score, name = max(scored, key=lambda pair: (pair[0], -pair[1].count("/")), default=(0, ""))
    return name if score or len(folder.sources) == 1 else ""


def _segments(url: str) -> list[str]:
    try:
        address = urlsplit(url)
    except ValueError:
        return []
    route = address.fragment.lstrip("!")
    path = route.partition("?")[0] if route.startswith("/") else address.path
    names = [re.sub(r"\.html?$", "", unquote(part).lower()) for part in path.split("/") if part]
    return names[:-1] if names[-1:] == ["index"] else names


def _score(path: PurePosixPath, root: Path, wanted: list[str]) -> float:
    stem, suffix = path.stem.lower(), path.suffix.lower()
    is_html = suffix in (".html", ".htm")
    route = _route([part.lower() for part in (*root.parts, *path.parts[:-1])], stem, suffix)
    if route is not None and (fit := _fit(route, wanted)):
        return 100 + fit
    own = (root / path).parent.name if stem in _OWN_PAGE else stem
    if wanted and _DECORATION.sub("", own.lower()) == _DECORATION.sub("", wanted[-1]):
        return 50 + (suffix not in (".ts", ".js")) + (path.parent.name.lower() in wanted) + is_html
    if stem in _STARTS and path.parent.as_posix() in (".", "src"):
        return 20 if is_html and stem == "index" else 10 - _STARTS.index(stem)
    return 0


def _route(folders: list[str], stem: str, suffix: str) -> list[str] | None:
    roots = ("app",) if stem == "page" else _ROUTE_ROOTS[1:]
    start = max((at for at, name in enumerate(folders) if name in roots), default=None)
    if start is None or (stem.startswith("+") and stem != "+page") or suffix == ".ts":
        return None
    names = [*folders[start + 1 :], *([stem] if "[" in stem else stem.split("."))]
    names = names[:-1] if names[-1] in _OWN_PAGE else names
    return None if stem in ("_app", "_document") else [n for n in names if not n.startswith(("(", "@", "_"))]


def _fit(route: list[str], wanted: list[str]) -> float:
    """0 for none. A literal segment is worth more than a parameter."""
    if not route:
        return float(not wanted)
    first, rest = route[0], route[1:]
    if "..." in first:
        return 0.5 if wanted or first.startswith("[[") else 0
    without = _fit(rest, wanted) if first.startswith("[[") else 0
    worth = 0 if not wanted else 2 if first == wanted[0] else float(first.startswith(("[", "$")))
    further = _fit(rest, wanted[1:]) if worth else 0
    return max(without, further and further + worth)
