"""Run one service of a fleet, until SIGTERM or Ctrl-C."""

from functools import partial
from typing import Annotated

from appwalker.errors import AppWalkerError
from appwalker_services.cli.interrupts import interruption
from appwalker_services.cli.parameters import argument

_Service = Annotated[str, argument("SERVICE", "frontier, actuator, diagnostics, deduper or emitter.")]


def command(service: _Service) -> None:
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
