"""Remove old walks. Baselines and running walks stay."""

import re
from datetime import UTC, datetime, timedelta
from typing import Annotated

from appwalker.errors import AppWalkerError
from appwalker_services.cli.parameters import JsonFlag, flag
from appwalker_services.cli.terminal import counted, local_time, print_json, say

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def command(
    older_than: Annotated[str, flag("--older-than AGE", "Like 12h, 30d or 8w.")] = "30d",
    app: Annotated[str | None, flag("--app NAME", "Only this app's walks.")] = None,
    dry_run: Annotated[bool, flag("--dry-run", "Only say what would go.")] = False,
    json: JsonFlag = False,
) -> None:
    from appwalker.client import Client
    from appwalker.model.cache import expired
    from appwalker.settings import load_settings
    from appwalker.storage.archive import Archive
    from appwalker.storage.archive.pruning import baseline_walk_ids, plan_pruning

    age = re.fullmatch(r"(\d{1,4}) ?([smhdw])", older_than.strip().lower())
    if not age:
        raise AppWalkerError(f"--older-than: {older_than[:40]!r} is not an age; write it like 12h, 30d or 8w")
    before = datetime.now(UTC) - timedelta(**{_UNITS[age[2]]: int(age[1])})
    settings = load_settings()
    archive = Client.of(settings).archive if settings.redis_url else Archive.of(settings)
    walks = [summary.current() for summary in archive.summaries() if app in (None, summary.walk.app_name)]
    plan = plan_pruning(walks, before, baseline_walk_ids(archive.store))
    for walk in plan.doomed:
        if not dry_run:
            archive.delete(walk.walk_id)
        if not json:
            say(f"{walk.walk_id}  {local_time(walk.started_at)}  {walk.app_name}")
    if not dry_run:
        archive.store.delete(expired(archive.store, datetime.now(UTC).date()))
    if json:
        removed, spared = ([walk.walk_id for walk in group] for group in (plan.doomed, plan.spared))
        print_json({"removed": removed, "spared": spared, "dry_run": dry_run})
    else:
        verb = "Would remove" if dry_run else "Removed"
        say(f"{verb} {counted(len(plan.doomed), 'walk')}; {counted(len(plan.spared), 'baseline')} spared.")
