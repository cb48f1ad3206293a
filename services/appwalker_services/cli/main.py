"""The `appwalker` program: runs one command, and turns whatever goes wrong into one line."""

import gc
import importlib
import os
import signal
import sys
from collections.abc import Sequence
from typing import Any

import typer

from appwalker.errors import AppWalkerError
from appwalker_services.cli import commands
from appwalker_services.cli.interrupts import INTERRUPTED
from appwalker_services.cli.release_commands import with_baseline_value
from appwalker_services.cli.terminal import complain

FAILED = 2

GC_THRESHOLDS = (50_000, 10, 10)
"""At Python's 700, a start and a large frontier spend much of their time looking for garbage."""

_HELP_FLAGS = ["-h", "--help"]

_MORE_COMMANDS = (
    "release_commands",
    "worker",
    "fleet_commands",
    "gateway_commands",
    "mcp_command",
    "bench_commands",
)


def build_app(more: Sequence[str] = _MORE_COMMANDS) -> typer.Typer:
    app = typer.Typer(
        name="appwalker",
        help="Explore a web app in real Chromium, prove its bugs, and get tests that replay them.",
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": _HELP_FLAGS},
    )
    commands.register(app)
    for module in more:
        importlib.import_module(f"{__package__}.{module}").register(app)
    return app


def _for(arguments: Sequence[str]) -> typer.Typer:
    """A walk does not wait for the commands of the fleet, the gateway and the releases to be built."""
    return build_app(()) if list(arguments[:1]) == ["walk"] else build_app()


def _show_switches_bare(command: Any) -> None:
    """Typer's help would put `<bool>` after each, as if it took a value."""
    for parameter in command.get_params(typer.Context(command, help_option_names=_HELP_FLAGS)):
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    for inner in getattr(command, "commands", {}).values():
        _show_switches_bare(inner)


def run(arguments: Sequence[str]) -> int:
    """Carry out a command line and return its exit status."""
    command = typer.main.get_command(_for(arguments))
    _show_switches_bare(command)
    try:
        status = command.main(
            with_baseline_value(arguments) or ["--help"], prog_name="appwalker", standalone_mode=False
        )
    except typer.TyperException as error:
        complain(error.format_message())
    except AppWalkerError as error:
        complain(str(error))
    except typer.Abort:
        return INTERRUPTED
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except Exception as error:
        # Python's own status for a crash is 1, which here means that the app has bugs.
        if "--verbose" in arguments or os.environ.get("APPWALKER_VERBOSE"):
            sys.excepthook(*sys.exc_info())
        complain(f"internal error: {type(error).__name__}: {str(error)[:300]} (--verbose shows where)")
    else:
        return int(status or 0)
    return FAILED


def main() -> None:
    gc.set_threshold(*GC_THRESHOLDS)
    # A polite kill unwinds like Ctrl-C, so that browsers and Redis are stopped in order.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="replace")
    try:
        sys.exit(run(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
