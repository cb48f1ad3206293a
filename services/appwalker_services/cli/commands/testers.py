"""List the fleet's testers."""

from appwalker_services.cli.parameters import JsonFlag
from appwalker_services.cli.terminal import local_time, print_json, table


def command(json: JsonFlag = False) -> None:
    from appwalker.client import Client

    with Client.of() as client:
        found = client.roster.testers()
    if json:
        print_json(found, exclude={"service"})
        return
    rows = [
        (
            one.vm_name,
            one.browser_version or "-",
            f"{one.busy} of {one.capacity}",
            local_time(one.seen_at),
            ", ".join(one.drives),
        )
        for one in found
    ]
    empty = "No tester is running. `appwalker worker actuator` starts one."
    table(("NAME", "BROWSER", "BUSY", "HEARTBEAT", "DRIVES"), rows, empty)
