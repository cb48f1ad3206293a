"""Walk the garden, a small app with planted bugs."""

import dataclasses
from collections.abc import Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Annotated

from appwalker.errors import AppWalkerError
from appwalker_services.cli.interrupts import interruption
from appwalker_services.cli.layers import with_options
from appwalker_services.cli.options import Group, Options
from appwalker_services.cli.parameters import choice, flag
from appwalker_services.cli.terminal import note, print_json, say

if TYPE_CHECKING:
    from appwalker.records.walk import Walk
    from appwalker_services.garden.bugs import Bug


@with_options(Group.EXPLORING, Group.BROWSER, Group.PLATFORM, Group.RESULTS, Group.OUTPUT, config=False)
def command(
    options: Options,
    score: Annotated[bool, flag("--score", "Hold the findings against the planted bugs.", "score")] = False,
    fixed: Annotated[bool, flag("--fixed", "Use the garden with every bug fixed.", "fixed")] = False,
    serve: Annotated[bool, flag("--serve", "Only serve the garden, until Ctrl-C.", "serve")] = False,
    port: Annotated[
        int, flag("--port", "The garden's port. 0 picks a free one.", "demo_port", min=0, max=65535)
    ] = 0,
    club: Annotated[
        str | None, flag("--club PART", "Walk a part of the club, whose bugs throw no error.", "club")
    ] = None,
) -> int:
    from appwalker_services.cli import walks
    from appwalker_services.garden import server
    from appwalker_services.garden.bugs import BUGS
    from appwalker_services.garden.club import ALLOWED_LABELS, PARTS

    if serve and score:
        raise AppWalkerError("--serve and --score contradict each other; give only one")
    club = club and choice("--club", club, *PARTS)
    with ExitStack() as stack:
        try:
            garden = stack.enter_context(server.serve(fixed=fixed, port=port))
        except OSError as error:
            raise AppWalkerError(f"cannot serve the garden on port {port}: {error.strerror}") from None
        url = f"{garden.url}/club/{club}" if club else garden.url
        if serve:
            interrupted = stack.enter_context(interruption())
            say(url)
            note(f"Serving the {'fixed ' * fixed}garden until Ctrl-C. Try: appwalker walk {url}")
            interrupted.wait()
            return 0
        options = dataclasses.replace(options, url=url, app="garden")
        if club:
            options = dataclasses.replace(
                options, app=f"club-{club}", disposable=True, allow_destructive=ALLOWED_LABELS
            )
        walk = walks.carry_out(walks.plan(options))
        harm = garden.harm()
    if score and walk.status != "error":
        bugs = PARTS[club].BUGS if club else BUGS
        return _print_score(walk, harm, bugs, fixed=fixed, as_json=options.json)
    # The garden's bugs are what the demo is for, so they do not make it fail.
    return 2 if walks.conclude(walk, options) == 2 else 0


def _print_score(
    walk: "Walk", harm: dict[str, int], bugs: "Sequence[Bug]", *, fixed: bool, as_json: bool
) -> int:
    from appwalker_services.garden.score import score

    result = score(walk, harm, bugs)
    if fixed:  # nothing is planted, so whatever is found is false
        false = [finding for finding in walk.findings if finding.severity != "info"]
        result = dataclasses.replace(result, found=[], missed=[], false=false, misranked=[])
    if as_json:
        ids = {"found": [bug.id for bug in result.found], "missed": [bug.id for bug in result.missed]}
        false_ids = [finding.finding_id for finding in result.false]
        print_json({"walk_id": walk.walk_id, **ids, "false": false_ids, "harm": result.harm})
    for line in ["", *result.lines()]:
        say(line, stderr=as_json)
    return 0 if result.perfect else 1
