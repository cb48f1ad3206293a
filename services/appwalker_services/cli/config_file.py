"""Reads appwalker.toml."""

import re
import tomllib
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import Any

from appwalker.errors import AppWalkerError
from appwalker.records.config import IgnoreRule
from appwalker.text.files import read_text
from appwalker_services.cli import parsing
from appwalker_services.cli.options import OPTIONS, Group, key_of

DEFAULT_PATH = Path("appwalker.toml")
MAX_BYTES = 1_000_000
MAX_KEY_PARTS = 8
MAX_DOTS = 1000
MAX_NESTING = 16

_PASTED = re.compile("```|[\xa0\u201c\u201d\u2018\u2019]")
_STRING_OR_COMMENT = re.compile(
    r'"""(?:[^"\\]|\\.|"(?!""))*+(?:"{3,5})?|"(?:[^"\\\n]|\\.)*+"?'
    r"|'''(?:[^']|'(?!''))*+(?:'{3,5})?|'[^'\n]*+'?|#[^\n]*",
    re.DOTALL,
)
_TABLES = ("values", "ignore")
_PAIRS = {"header": ": ", "url_secret": "=", "capability": "="}
_RULE_PARSERS = {"url": parsing.url_pattern, "message": parsing.pattern, "label": parsing.pattern}


@dataclass
class ConfigFile:
    path: Path = DEFAULT_PATH
    texts: dict[str, list[str]] = field(default_factory=dict, repr=False)
    values: dict[str, str] = field(default_factory=dict)
    ignore: tuple[IgnoreRule, ...] = ()


def read_config(path: Path | None) -> ConfigFile:
    """With no path, the working folder's appwalker.toml if there is one."""
    if path is None and not DEFAULT_PATH.exists():
        return ConfigFile()
    path = path or DEFAULT_PATH
    text = read_text(path, MAX_BYTES)
    try:
        _check_shape(text)
        return _understand(path, tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        hint = "; is a code fence, a curly quote or a no-break space in the way?" * bool(_PASTED.search(text))
        raise AppWalkerError(f"{path} is not valid TOML: {error}{hint}") from None
    except ValueError as error:
        raise AppWalkerError(f"{path}: {error}") from None


def _check_shape(text: str) -> None:
    """The parser's time and memory grow with the square of a key's parts."""
    bare = _STRING_OR_COMMENT.sub("", text)
    if any(part.count(".") >= MAX_KEY_PARTS for part in re.split(r"[\n=,]", bare)):
        raise ValueError(f"a dotted key has more parts than the limit of {MAX_KEY_PARTS}")
    if bare.count(".") > MAX_DOTS:
        raise ValueError(f"it has more dots in its keys than the limit of {MAX_DOTS:,}; use a [table]")
    depths = accumulate(1 if bracket in "[{" else -1 for bracket in re.findall(r"[][{}]", bare))
    if max(depths, default=0) > MAX_NESTING:
        raise ValueError(f"it is nested too deeply; the limit is {MAX_NESTING}")


def _understand(path: Path, document: dict[str, Any]) -> ConfigFile:
    table = _by_name(document, [*OPTIONS, *_TABLES], "")
    values, rules = _values(table.pop("values", {})), _rules(table.pop("ignore", []))
    texts = {name: _texts(name, value, path.parent) for name, value in table.items()}
    return ConfigFile(path, texts, values, rules)


def _by_name(table: dict[str, Any], known: list[str], where: str) -> dict[str, Any]:
    named: dict[str, Any] = {}
    for key, value in table.items():
        name = key.strip().lower().replace("-", "_")
        if name not in known:
            hint = parsing.nearest(key_of(name), [key_of(each) for each in known])
            if name in OPTIONS or (isinstance(value, dict) and _holds_option(value)):
                hint = "; options belong at the top of the file, before any [table]"
            if name == "login" and isinstance(value, dict):
                hint = _login_hint(value)
            raise ValueError(f"unknown key {key[:80]!r}{where}{hint}")
        if name in named:
            raise ValueError(f"{key_of(name)}{where} is given twice")
        named[name] = value
    return named


def _login_hint(table: dict[str, Any]) -> str:
    known = [key_of(name) for name, option in OPTIONS.items() if option.group is Group.LOGIN]
    misspelt = (key for key in table if key_of(key) not in known and (parsing.nearest(key, known)))
    hint = next((f". It has no key {key!r} either{parsing.nearest(key, known)}" for key in misspelt), "")
    return f"; options belong at the top of the file, before any [table]{hint}"


def _holds_option(table: dict[str, Any]) -> bool:
    return any(key.replace("-", "_") in OPTIONS for key in table)


def _texts(name: str, value: object, folder: Path) -> list[str]:
    option = OPTIONS[name]
    if name in _PAIRS and isinstance(value, dict):
        value = [f"{key}{_PAIRS[name]}{_scalar(name, content)}" for key, content in value.items()]
    values = value if option.repeats and isinstance(value, list) else [value]
    texts = [_scalar(name, each) for each in values]
    # A path means the same from whichever folder the command is run.
    names_file = name in ("sitemap", "baseline") and (folder / texts[0]).is_file()
    is_path = option.parse is parsing.path or names_file
    return [str(folder / parsing.path(text)) if is_path and text.strip() else text for text in texts]


def _scalar(name: str, value: object) -> str:
    if isinstance(value, list | dict):
        raise ValueError(f"{key_of(name)} takes a plain value, not a list or table")
    return str(value).lower() if isinstance(value, bool) else str(value)


def _values(table: object) -> dict[str, str]:
    if not isinstance(table, dict):
        raise ValueError("values must be a table: [values]")
    for key, value in table.items():
        # An option appended to the file lands in this table, where `read-only` would be lost in silence.
        name = key.replace("-", "_")
        if name in OPTIONS and ("_" in name or isinstance(value, bool)):
            raise ValueError(f"{key} is an option; move it above [values], or pin a field as 're:^{key}$'")
    try:
        return {parsing.pattern(key): _scalar(key, value) for key, value in table.items()}
    except ValueError as error:
        raise ValueError(f"[values]: {error}") from None


def _rules(tables: object) -> tuple[IgnoreRule, ...]:
    tables = [tables] if isinstance(tables, dict) else tables
    if not isinstance(tables, list) or not all(isinstance(each, dict) for each in tables):
        raise ValueError("each ignore rule must be a table: [[ignore]]")
    return tuple(_rule(table, f"ignore rule {number}") for number, table in enumerate(tables, 1))


def _rule(table: dict[str, Any], label: str) -> IgnoreRule:
    named = _by_name(table, list(IgnoreRule.model_fields), f" in {label}")
    reason = str(named.pop("reason", ""))
    if not named:
        raise ValueError(f"{label} names nothing to match, so it would silence every finding")
    for name, value in named.items():
        try:
            named[name] = _RULE_PARSERS.get(name, parsing.text)(_scalar(name, value))
        except ValueError as error:
            raise ValueError(f"{name} in {label}: {error}") from None
    return IgnoreRule(**named, reason=reason)
