"""`list`, `show` and `stop`: walks that were started earlier, or in another terminal."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from appwalker.errors import AppWalkerError
from appwalker.records.base import SEVERITIES
from appwalker.records.walk import Status, Walk
from appwalker.releases.findings import Findings
from appwalker.settings import Settings, load_settings
from appwalker.storage.archive import Archive
from appwalker.storage.stores.documents import read_document
from appwalker.text.files import read_text
from appwalker_services.cli.summary import summary
from appwalker_services.cli.terminal import clipped, local_time, note, print_json, say, table

if TYPE_CHECKING:
    from appwalker.client import Client

MAX_WALK_BYTES = 200_000_000
STOPS_WITHIN_S = 30.0

_SHORT_ID_CHARS = 8
_LISTED_FIELDS = {
    "walk_id", "app_name", "project", "app_url", "vm_name", "status", "end_reason", "error", "started_at",
    "finished_at", "totals",
}  # fmt: skip


def list_walks(app: str | None, status: str | None, limit: int, *, as_json: bool) -> int:
    wanted = next((one for one in get_args(Status) if one == (status or "").lower()), None)
    if status and not wanted:
        raise AppWalkerError(f"--status: {status[:40]!r} is not one of {', '.join(get_args(Status))}")
    walks = Archive.of(load_settings()).walks(app, wanted, limit)
    if as_json:
        print_json([walk.model_dump(mode="json", include=_LISTED_FIELDS) for walk in walks])
    elif walks:
        table(("WALK", "STARTED", "APP", "STATUS", "STATES", "FINDINGS"), [_row(walk) for walk in walks])
    else:
        note("No walk matches." if app or status else "There is no walk yet. Try `appwalker demo`.")
    return 0


def show(reference: str, *, as_json: bool) -> int:
    settings = load_settings()
    walk = find_walk(reference, settings)
    walk = Findings(Archive.of(settings), walk.owner).current(walk)
    if as_json:
        print_json(walk.model_dump(mode="json"))
        return 0
    say((walk.app_url, "bold"), f", walk {walk.walk_id}, {local_time(walk.started_at)}, {walk.status}")
    if walk.status == "running":
        from appwalker_services.cli.progress import describe

        with _runner(walk, settings) as client:
            say(describe(client.progress(walk.walk_id), walk.config.time_limit_s))
        return 0
    for line in summary(walk, most_findings=None):
        say(*line)
    return 0


def stop(reference: str) -> int:
    settings = load_settings()
    walk = find_walk(reference, settings)
    if walk.status != "running":
        say(f"Walk {walk.walk_id} has already ended ({walk.status}).")
        return 0
    with _runner(walk, settings) as client:
        client.stop(walk.walk_id)
        ended = client.wait(walk.walk_id, STOPS_WITHIN_S)
    say(f"Stopped walk {walk.walk_id}." if ended else f"Walk {walk.walk_id} is stopping.")
    return 0


def find_walk(reference: str, settings: Settings) -> Walk:
    """By its id, the start of its id, its folder or its walk.json."""
    path = Path(reference)
    file = path / "walk.json" if path.is_dir() else path
    if reference and file.is_file():
        return read_document(Walk, read_text(file, MAX_WALK_BYTES).encode(), str(file))
    if not reference:
        raise AppWalkerError("give a walk's id or folder; `appwalker list` shows the ids")
    try:
        return Archive.of(settings).walk(reference)
    except AppWalkerError:
        if path.is_dir():
            raise AppWalkerError(f"the folder {path} holds no walk.json") from None
        raise


def finished_walk(reference: str, settings: Settings) -> Walk:
    walk = find_walk(reference, settings)
    if walk.status == "running":
        raise AppWalkerError(f"walk {walk.walk_id} is still running; wait, or end it with `appwalker stop`")
    return walk


@contextlib.contextmanager
def _runner(walk: Walk, settings: Settings) -> Iterator["Client"]:
    """A client of the Redis that the walk runs on."""
    from appwalker.client import Client
    from appwalker.storage.connection import REDIS_AWAY
    from appwalker_services.cli.embedded import running

    for client in [Client.of(settings)] if settings.redis_url else running(settings):
        with client:
            try:
                is_here = client.ledger.entry(walk.walk_id) is not None
            except REDIS_AWAY:
                continue
            if is_here:
                yield client
                return
    raise AppWalkerError(f"nothing runs walk {walk.walk_id} any more; see `appwalker list`")


def _row(walk: Walk) -> tuple[str, ...]:
    counts = walk.totals.findings_by_severity.model_dump()
    findings = ", ".join(f"{counts[severity]} {severity}" for severity in SEVERITIES if counts[severity])
    figures = ("-", "-") if walk.status == "running" else (str(walk.totals.states), findings or "none")
    # An id that a user chose is shown whole, as its start may not tell it from the next.
    is_random = len(walk.walk_id) == 36 and walk.walk_id.count("-") == 4
    shown_id = walk.walk_id[:_SHORT_ID_CHARS] if is_random else walk.walk_id
    return (shown_id, local_time(walk.started_at), clipped(walk.app_name, 40), walk.status, *figures)
