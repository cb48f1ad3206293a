"""The `appwalker` program: runs one command, and turns whatever goes wrong into one line."""

import gc
import importlib
import os
import pkgutil
import re
import sys
import threading
from collections.abc import Sequence
from typing import Annotated, Any

import typer

from appwalker.errors import AppWalkerError
from appwalker_services.cli import commands
from appwalker_services.cli.interrupts import INTERRUPTED, leave, on_signals
from appwalker_services.cli.parameters import flag
from appwalker_services.cli.terminal import complain, say

FAILED = 2

GC_THRESHOLDS = (50_000, 10, 10)
"""At Python's 700, a start and a large frontier spend much of their time looking for garbage."""

_HELP_FLAGS = ["-h", "--help"]
_ADDRESS = re.compile(r"://|^[\w.-]+:\d+(?:/|$)")

_HELP_PANELS = {
    "Commands": "walk walkthrough replay export demo login submit show stop init doctor list "
    "diff findings verdict checks digest tickets comment baseline bench",
    "Fleet": "worker testers dead-letters reindex prune profile",
    "Server": "serve mcp token",
}
"""The order of --help. A command that is not named here comes after the others in the first panel."""

_interrupted = threading.Event()


def build_app(wanted: str = "") -> typer.Typer:
    """With every command, or with the `wanted` one alone, which then waits for no other to load."""
    app = typer.Typer(
        name="appwalker",
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": _HELP_FLAGS},
    )
    app.callback()(_program)
    panels = {name: panel for panel, names in _HELP_PANELS.items() for name in names.split()}
    found = [module.name.replace("_", "-") for module in pkgutil.iter_modules(commands.__path__)]
    for name in [wanted] if wanted in found else dict.fromkeys([*panels, *found]):
        module = importlib.import_module(f"{commands.__name__}.{name.replace('-', '_')}")
        if isinstance(module.command, typer.Typer):
            app.add_typer(module.command, name=name, help=module.__doc__, rich_help_panel=panels.get(name))
        else:
            app.command(name, help=module.__doc__, rich_help_panel=panels.get(name))(module.command)
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        say(f"appwalker {version('appwalker')}")
        raise typer.Exit


def _program(
    version: Annotated[
        bool, flag("--version", "Print the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Explore an app in a real browser or on a device, prove its bugs, and get tests that replay them."""


def with_baseline_value(arguments: Sequence[str]) -> list[str]:
    """`--baseline` may stand alone, which the parser cannot express."""
    return [
        "--baseline=pinned"
        if one == "--baseline" and (after.startswith("-") or _ADDRESS.search(after))
        else one
        for one, after in zip(arguments, [*arguments[1:], "-"], strict=False)
    ]


def _show_switches_bare(command: Any) -> None:
    """Typer's help would put `<bool>` after each, as if it took a value."""
    for parameter in command.get_params(typer.Context(command, help_option_names=_HELP_FLAGS)):
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    for inner in getattr(command, "commands", {}).values():
        _show_switches_bare(inner)


def run(arguments: Sequence[str]) -> int:
    """Carry out a command line and return its exit status."""
    command = typer.main.get_command(build_app(*arguments[:1]))
    _show_switches_bare(command)
    words = with_baseline_value(arguments) or ["--help"]
    try:
        status = command.main(words, prog_name="appwalker", standalone_mode=False)
    except typer.TyperException as error:
        complain(error.format_message())
    except AppWalkerError as error:
        complain(str(error))
    except typer.Abort:
        return INTERRUPTED
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except Exception as error:
        if _interrupted.is_set():  # a library has wrapped the interrupt in an error of its own
            return INTERRUPTED
        # Python's own status for a crash is 1, which here means that the app has bugs.
        if "--verbose" in arguments or os.environ.get("APPWALKER_VERBOSE"):
            sys.excepthook(*sys.exc_info())
        complain(f"internal error: {type(error).__name__}: {str(error)[:300]} (--verbose shows where)")
    else:
        return int(status or 0)
    return FAILED


def main() -> None:
    gc.set_threshold(*GC_THRESHOLDS)
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="replace")
    sys.unraisablehook = _meet_swallowed_interrupt
    try:
        # A polite kill unwinds like Ctrl-C, so that browsers and Redis are stopped in order.
        on_signals(_unwind)
        status = run(sys.argv[1:])
        on_signals(lambda *_: os._exit(status))
    except KeyboardInterrupt:
        leave()
    except Exception:
        if _interrupted.is_set():
            leave()
        if not isinstance(sys.exception(), OSError):
            raise
        status = FAILED  # not even the complaint could be written
    if _interrupted.is_set() and status == INTERRUPTED:
        leave()
    _drop_unwritable_output()
    sys.exit(status)


def _unwind(*_: object) -> None:
    _interrupted.set()
    raise KeyboardInterrupt


def _meet_swallowed_interrupt(unraisable: "sys.UnraisableHookArgs") -> None:
    """One that lands in a finalizer, as those of imports, would be printed and then forgotten."""
    if unraisable.exc_type is KeyboardInterrupt:
        leave()
    sys.__unraisablehook__(unraisable)


def _drop_unwritable_output() -> None:
    """Python would try it again at its exit, print that error too, and exit with 120."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
