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
    if not scored or walk.status == "error":
        # The garden's bugs are what the demo is for, so they do not make it fail.
        return 2 if walking.conclude(walk, options) == 2 else 0
    result = score(walk, harm)
    if fixed:  # nothing is planted, so whatever is found is false
        false = [finding for finding in walk.findings if finding.severity != "info"]
        result = dataclasses.replace(result, found=[], missed=[], false=false, misranked=[])
    if options.json:
        print_json(
            {
                "walk_id": walk.walk_id,
                "found": [bug.id for bug in result.found],
                "missed": [bug.id for bug in result.missed],
                "false": [finding.finding_id for finding in result.false],
                "harm": result.harm,
            }
        )
    for line in ["", *result.lines()]:
        say(line, stderr=options.json)
    return 0 if result.perfect else 1


@contextmanager
def _garden(fixed: bool, port: int) -> Iterator[Garden]:
    with ExitStack() as stack:
        try:
            garden = stack.enter_context(serve(fixed=fixed, port=port))
        except OSError as error:
            raise AppWalkerError(f"cannot serve the garden on port {port}: {error.strerror}") from None
        yield garden
