"""List the findings of all walks, each bug once."""

from typing import Annotated, get_args

from appwalker_services.cli.parameters import AppFlag, JsonFlag, OwnerFlag, choice, flag
from appwalker_services.cli.terminal import clipped, print_json, table

_Standing = Annotated[str | None, flag("--standing STANDING", "Only open, dismissed, fixed or back.")]


def command(
    app: AppFlag = None, owner: OwnerFlag = "local", json: JsonFlag = False, standing: _Standing = None
) -> None:
    from appwalker.records.finding import Standing
    from appwalker_services.cli.history import findings

    wanted = standing and choice("--standing", standing, *get_args(Standing))
    found = [one for one in findings(owner).all(app) if wanted in (None, one.standing)]
    if json:
        print_json(found)
        return
    rows = []
    for one in found:
        facts = one.finding.severity, one.standing, str(one.seen_count), one.verdict or "-"
        rows.append((one.finding_id, clipped(one.app_name, 30), *facts, clipped(one.finding.message, 70)))
    heading = ("FINDING", "APP", "SEVERITY", "STANDING", "SEEN", "VERDICT", "MESSAGE")
    table(heading, rows, "No finding matches." if wanted else "No walk has found anything yet.")
