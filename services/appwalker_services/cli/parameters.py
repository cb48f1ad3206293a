"""Declares a command's own flags and arguments, and those that several commands have."""

from typing import Annotated, Any

import typer

from appwalker.errors import AppWalkerError
from appwalker_services.cli import parsing
from appwalker_services.cli.options import variable_of


def flag(spelling: str, help: str, env: str | None = None, **more: Any) -> Any:
    """`spelling` is like `--wait` or `--file --out FILE`. `env="app"` also reads APPWALKER_APP."""
    names = spelling.split()
    metavar = None if names[-1].startswith("-") else names.pop()
    more = {"envvar": env and variable_of(env), "show_envvar": False} | more
    return typer.Option(*names, metavar=metavar, help=help, **more)


def argument(metavar: str, help: str | None = None) -> Any:
    return typer.Argument(metavar=metavar, help=help)


def choice(name: str, value: str, *choices: str) -> Any:
    try:
        return parsing.one_of(*choices)(value)
    except ValueError as error:
        raise AppWalkerError(f"{name}: {error}") from None


WALK_OR_BASELINE = "A walk's id, an --out folder, or a baseline file."

WalkArgument = Annotated[str, argument("WALK", "A walk's id, the start of it, or its folder.")]
JsonFlag = Annotated[bool, flag("--json", "Print only JSON on stdout.", "json")]
AppFlag = Annotated[str | None, flag("--app NAME", "The app's name.", "app")]
OwnerFlag = Annotated[str, flag("--owner NAME", "Whose records.", "owner")]
RepoFlag = Annotated[str | None, flag("--repo OWNER/NAME", "Default: APPWALKER_GITHUB_REPO.")]
