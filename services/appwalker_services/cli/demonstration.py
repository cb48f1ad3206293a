"""`demo`: serve the garden, walk it, and score the walk against what was planted."""

import dataclasses
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from appwalker.errors import AppWalkerError
from appwalker_services.cli import walking
from appwalker_services.cli.interrupts import interruption
from appwalker_services.cli.options import Options
from appwalker_services.cli.terminal import note, print_json, say
from appwalker_services.garden.score import score
from appwalker_services.garden.server import Garden, serve


def serve_garden(*, fixed: bool, port: int, scored: bool) -> int:
    if scored:
        raise AppWalkerError("--serve and --score contradict each other; give only one")
    with interruption() as interrupted, _garden(fixed, port) as garden:
        say(garden.url)
        note(f"Serving the {'fixed ' * fixed}garden until Ctrl-C. Try: appwalker walk {garden.url}")
        interrupted.wait()
    return 0


def walk_garden(options: Options, *, fixed: bool, port: int, scored: bool) -> int:
    with _garden(fixed, port) as garden:
        options = dataclasses.replace(options, url=garden.url, app="garden")
        walk = walking.carry_out(walking.plan(options))
        harm = garden.harm()
    return 0


@contextmanager
def _garden(fixed: bool, port: int) -> Iterator[Garden]:
    with ExitStack() as stack:
        try:
            garden = stack.enter_context(serve(fixed=fixed, port=port))
        except OSError as error:
            raise AppWalkerError(f"cannot serve the garden on port {port}: {error.strerror}") from None
        yield garden
