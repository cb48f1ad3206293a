"""List walks, the newest first."""

from typing import TYPE_CHECKING, Annotated, get_args

from appwalker_services.cli.parameters import JsonFlag, choice, flag
from appwalker_services.cli.terminal import clipped, local_time, print_json, table

if TYPE_CHECKING:
    from appwalker.records.walk import Walk

_SHORT_ID_CHARS = 8
_LISTED_FIELDS = {
    "walk_id", "app_name", "project", "app_url", "vm_name", "status", "end_reason", "error", "started_at",
    "finished_at", "totals",
}  # fmt: skip


def command(
    app: Annotated[str | None, flag("--app NAME", "Only this app's walks.", "app")] = None,
    status: Annotated[
        str | None, flag("--status STATUS", "Only running, completed, stopped or error.", "status")
    ] = None,
    limit: Annotated[int, flag("--limit N", "The most walks to list.", "limit", min=1)] = 20,
    json: JsonFlag = False,
) -> None:
    from appwalker.records.walk import Status
    from appwalker.releases.recount import Recount
    from appwalker_services.cli.history import archive, end_lost_walks

    wanted = choice("--status", status, *get_args(Status)) if status else None
    walks = archive().walks(app, wanted, limit)
    if end_lost_walks(archive().walks(app, "running", limit) if wanted == "error" else walks):
        walks = archive().walks(app, wanted, limit)
    walks = Recount(archive()).current(walks)
    if json:
        print_json(walks, include=_LISTED_FIELDS)
    else:
        empty = "No walk matches." if app or status else "There is no walk yet. Try `appwalker demo`."
        table(("WALK", "STARTED", "APP", "STATUS", "STATES", "FINDINGS"), map(_row, walks), empty)


def _row(walk: "Walk") -> tuple[str, ...]:
    findings = ", ".join(f"{count} {name}" for name, count in walk.totals.findings_by_severity if count)
    figures = ("-", "-") if walk.status == "running" else (str(walk.totals.states), findings or "none")
    # An id that a user chose is shown whole, as its start may not tell it from the next.
    is_random = len(walk.walk_id) == 36 and walk.walk_id.count("-") == 4
    shown_id = walk.walk_id[:_SHORT_ID_CHARS] if is_random else walk.walk_id
    return (shown_id, local_time(walk.started_at), clipped(walk.app_name, 40), walk.status, *figures)
