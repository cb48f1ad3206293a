"""Picks from the files in library/ the definitions that a test uses."""

import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from appwalker.forms.pickers import calendar_reader
from appwalker.missions.conditions import condition_reader
from appwalker.web.translation import page_translator

_DEFINED = re.compile(r"^(?:def |(?:async )?function |const |(?=[A-Z_]+ = ))(\w+)", re.MULTILINE)
_NOT_CODE = re.compile(r'""".*?"""|"(?:\\.|[^"\\\n])*"|/\*\*.*?\*/|(?m:^ *(?:#|//)[^\n]*)', re.DOTALL)


@cache
def read_library(name: str) -> tuple[str, dict[str, str]]:
    """A file's imports, and its top-level definitions with their comments, by name."""
    source = (files(__package__) / "library" / name).read_text(encoding="utf-8")
    imports, definitions = [], {}
    for piece in re.split(r"\n\n+(?=\S)", source.strip()):
        if defined := _DEFINED.search(piece):
            definitions[defined[1]] = piece
        else:
            imports.append("\n".join(line for line in piece.splitlines() if not line.startswith(("#", "//"))))
    return "\n\n".join(imports), definitions


def helpers_in(ending: str) -> tuple[str, dict[str, str]]:
    """The imports and the helpers of the language whose files have this ending."""
    imports, helpers = read_library(f"helpers.{ending}")
    names = sorted(one.name for one in (files(__package__) / "library").iterdir())
    for name in (name for name in names if name.endswith(f".{ending}") and not name.endswith("probes.ts")):
        helpers = helpers | read_library(name)[1]
    return imports, helpers


def probes() -> dict[str, str]:
    """The functions that run in the page, as TypeScript, by name."""
    shared = {"READ_CALENDARS": calendar_reader(), "TRANSLATE_PAGE": page_translator()}
    shared["READ_CONDITION"] = condition_reader()
    own = read_library("probes.ts")[1] | read_library("record_probes.ts")[1]
    own |= read_library("list_probes.ts")[1]
    return own | {name: f"const {name} = ({code});" for name, code in shared.items()}


def names_in(code: str) -> set[str]:
    return set(re.findall(r"(?<![\w.])[A-Za-z_]\w*", _NOT_CODE.sub("", code)))


def used_by(code: str, definitions: Mapping[str, str]) -> list[str]:
    """The definitions that the code needs, directly or through others, in the library's order."""
    needed: set[str] = set()
    new = names_in(code)
    while new := (new & definitions.keys()) - needed:
        needed |= new
        new = names_in("\n".join(definitions[name] for name in new))
    return [definition for name, definition in definitions.items() if name in needed]


def imports_for(code: str, imports: str) -> str:
    """The import lines, cut down to the names that the code uses."""
    used, lines = names_in(code), []
    for line in imports.splitlines():
        if parts := re.fullmatch(r"(.*?import (?:\{ )?)([\w, ]+?)((?: \} from .*)?)", line):
            if names := [name for name in parts[2].split(", ") if name.split()[-1] in used]:
                lines.append(parts[1] + ", ".join(names) + parts[3])
        else:
            lines.append(line)
    return "\n".join(lines).strip()
