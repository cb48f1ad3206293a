"""List the findings of all walks, each bug once."""

from appwalker_services.cli.parameters import AppFlag, JsonFlag, OwnerFlag
from appwalker_services.cli.terminal import clipped, print_json, table


def command(app: AppFlag = None, owner: OwnerFlag = "local", json: JsonFlag = False) -> None:
    from appwalker_services.cli.history import findings

    found = findings(owner).all(app)
    if json:
        print_json(found)
        return
    rows = []
    for one in found:
        status = "regressed" if one.regressed_in and one.status == "open" else one.status
        facts = one.finding.severity, status, str(one.seen_count), one.verdict or "-"
        rows.append((one.finding_id, clipped(one.app_name, 30), *facts, clipped(one.finding.message, 70)))
    heading = ("FINDING", "APP", "SEVERITY", "STATUS", "SEEN", "VERDICT", "MESSAGE")
    table(heading, rows, "No walk has found anything yet.")
