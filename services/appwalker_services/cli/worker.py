"""`appwalker worker`: one service of a fleet, in this process."""

from functools import partial
from typing import Annotated

import typer

from appwalker.errors import AppWalkerError


def worker(
    service: Annotated[
        str, typer.Argument(metavar="SERVICE", help="frontier, actuator, diagnostics, deduper or emitter.")
    ],
) -> int:
    """Run one service of a fleet, until SIGTERM or Ctrl-C."""
    from appwalker_services.cli.interrupts import interruption

    with interruption() as asked_to_stop:
        from appwalker.api.jobs import start_pushed
        from appwalker.client import Client
        from appwalker.runtime.metrics import SERVICES
        from appwalker.runtime.worker.process import run_worker
        from appwalker.settings import load_settings
        from appwalker_services.cli.embedded import make_service

        name = next((name for name in SERVICES if name == service.lower()), None)
        if name is None:
            raise AppWalkerError(f"{service!r} is not one of {', '.join(SERVICES)}")
        settings = load_settings()
        starter = (
            (lambda *parts: partial(start_pushed, Client(*parts), settings)) if name == "frontier" else None
        )
        run_worker(name, lambda: make_service(name, settings), settings, asked_to_stop, starter)
    return 0


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel="Fleet")(worker)
