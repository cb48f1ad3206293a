"""Hand a walk to the fleet and print its id."""

from typing import Annotated

from appwalker_services.cli.layers import with_options
from appwalker_services.cli.options import WALKING, Options
from appwalker_services.cli.parameters import flag
from appwalker_services.cli.terminal import print_json, say


@with_options(*WALKING, url=True)
def command(
    options: Options,
    walk_id: Annotated[
        str | None, flag("--id ID", "The walk's id. Submitting it twice starts one walk.", "id")
    ] = None,
    wait: Annotated[bool, flag("--wait", "Follow the walk to its end.", "wait")] = False,
) -> int:
    from appwalker_services.cli import embedded, walks

    planned = walks.plan(options, walk_id, fleet_only=True)
    if wait:
        return walks.conclude(walks.carry_out(planned, print_id=not options.json), options)
    with embedded.connect(planned.settings, verbose=options.verbose) as client:
        walk_id = client.submit(planned.job, planned.login, planned.baseline)
    walks.announce(planned.job)
    if options.json:
        print_json({"walk_id": walk_id})
    else:
        say(walk_id)
    return 0
