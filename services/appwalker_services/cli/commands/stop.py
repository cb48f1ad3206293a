"""End a running walk. It still writes its report."""

from appwalker_services.cli.parameters import WalkArgument
from appwalker_services.cli.terminal import say

STOPS_WITHIN_S = 30.0


def command(walk: WalkArgument) -> None:
    from appwalker_services.cli import history

    found = history.find_walk(walk)
    if found.status != "running":
        say(f"Walk {found.walk_id} has already ended ({found.status}).")
        return
    with history.client_of(found) as client:
        client.stop(found.walk_id)
        ended = client.wait(found.walk_id, STOPS_WITHIN_S)
    say(f"Stopped walk {found.walk_id}." if ended else f"Walk {found.walk_id} is stopping.")
