"""Flags, then `APPWALKER_*` variables, then appwalker.toml: the first that sets an option wins."""

import functools
import inspect
import json
import os
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from appwalker.errors import AppWalkerError
from appwalker_services.cli.options import OPTIONS, WRITING, Group, Options, flag_of, key_of, variable_of
from appwalker_services.cli.parameters import flag

if TYPE_CHECKING:
    from appwalker_services.cli.config_file import ConfigFile

Command = Callable[..., int | None]
Texts = Mapping[str, Sequence[str]]
"""What one source says about each option, before it is parsed."""

# One source may not set one of them and `read_only`. Across sources the stronger one wins.
_RIVALS = ("allow_writes", *WRITING)
_COMMA_SEPARATED = ("allow_origin", "exclude", "allow_request")


def with_options(*groups: Group, url: bool = False, config: bool = True) -> Callable[[Command], Command]:
    """Give a command the groups' flags. It receives them as its `options` parameter.

    `url` adds the URL argument. Without `config` the command reads no appwalker.toml.
    """
    names = [name for name, option in OPTIONS.items() if option.group in groups and name != "url"]
    names += ["url"] if url else []

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**given: Any) -> int | None:
            from appwalker_services.cli.config_file import ConfigFile, read_config

            flags = {name: given.pop(name) for name in names}
            file = read_config(given.pop("config")) if config else ConfigFile()
            return command(options=resolve(flags, os.environ, file), **given)

        declared = inspect.signature(command, eval_str=True).parameters
        own = [each for name, each in declared.items() if name != "options"]
        parameters = [*own, *map(_parameter, names), *([_CONFIG] if config else [])]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        return run

    return decorate


def resolve(flags: Mapping[str, Any], environ: Mapping[str, str], file: "ConfigFile") -> Options:
    """`flags` has a key for each option that the command takes. No other option is read."""
    sources: list[tuple[Texts, Callable[[str], str]]] = [
        (file.texts, lambda name: f"{file.path}: {key_of(name)}"),
        (_variables(environ), variable_of),
        (_flags(flags), flag_of),
    ]
    chosen: dict[str, Any] = {}
    for texts, label in sources:
        layer = {name: _parse(name, given, label(name)) for name, given in texts.items() if name in flags}
        if layer.get("read_only"):
            if rival := next(filter(layer.get, _RIVALS), None):
                both = f"{label('read_only')} and {label(rival)}"
                raise AppWalkerError(f"{both} contradict each other; give only one")
            chosen |= dict.fromkeys(_RIVALS, False)
        if layer.get("allow_writes"):
            chosen["read_only"] = False
        chosen |= layer
    return Options(**chosen, values=file.values, ignore=file.ignore)


def _parse(name: str, texts: Sequence[str], label: str) -> object:
    option = OPTIONS[name]
    try:
        values = tuple(option.parse(text) for text in texts)
    except ValueError as error:
        raise AppWalkerError(str(error) if label == "URL" else f"{label}: {error}") from None
    return values if option.repeats else values[0]


def _flags(flags: Mapping[str, Any]) -> Texts:
    given = {name: value for name, value in flags.items() if value not in (None, False, [])}
    return {name: value if OPTIONS[name].repeats else [str(value)] for name, value in given.items()}


def _variables(environ: Mapping[str, str]) -> Texts:
    given = {name: text for name in OPTIONS if (text := environ.get(variable_of(name)))}
    return {name: _items(name, text) if OPTIONS[name].repeats else [text] for name, text in given.items()}


def _items(name: str, text: str) -> list[str]:
    """A JSON array, or one item a line. Commas part only what cannot hold one."""
    if re.match(r'\s*\[\s*["\]]', text):
        try:
            return [str(item) for item in json.loads(text)]
        except (ValueError, RecursionError):
            raise AppWalkerError(f"{variable_of(name)}: it is not a valid JSON array") from None
    items = []
    for line in text.splitlines():
        items += line.split(",") if name in _COMMA_SEPARATED and not line.startswith("re:") else [line]
    return [item.strip() for item in items if item.strip()]


def _keyword(name: str, kind: Any, declaration: object, default: object = None) -> inspect.Parameter:
    annotation = Annotated[kind, declaration]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def _parameter(name: str) -> inspect.Parameter:
    option = OPTIONS[name]
    if name == "url":
        return _keyword(name, str | None, typer.Argument(metavar="URL", help=option.help))
    declaration = typer.Option(
        flag_of(name),
        metavar=option.metavar,
        help=option.help + (" Repeatable." if option.repeats else ""),
        rich_help_panel=option.group.value,
    )
    if option.metavar is None:
        return _keyword(name, bool, declaration, default=False)
    return _keyword(name, list[str] | None if option.repeats else str | None, declaration)


_CONFIG = _keyword(
    "config", Path | None, flag("--config FILE", "Default: ./appwalker.toml, if it is there.", "config")
)
