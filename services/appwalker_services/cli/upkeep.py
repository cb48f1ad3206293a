"""Looking after a fleet: its testers, dead letters, index, old walks and stored logins."""

import re
from datetime import UTC, datetime, timedelta

from appwalker.client import Client
from appwalker.errors import AppWalkerError
from appwalker.model.cache import expired
from appwalker.records.job import LOCAL_OWNER
from appwalker.settings import load_settings
from appwalker.storage.archive import Archive
from appwalker.storage.archive.pruning import baseline_walk_ids, plan_pruning
from appwalker.storage.stores import open_store
from appwalker.storage.vault import Profiles, Vault
from appwalker.web.urls import origin_of
from appwalker_services.cli.jobs import job_for, login_for
from appwalker_services.cli.options import Options
from appwalker_services.cli.terminal import clipped, counted, local_time, note, print_json, say, table

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def testers(*, as_json: bool) -> int:
    with Client.of() as client:
        found = client.roster.testers()
    if as_json:
        print_json([tester.model_dump(mode="json", exclude={"service"}) for tester in found])
    elif not found:
        note("No tester is running. `appwalker worker actuator` starts one.")
    else:
        rows = [
            (
                one.vm_name,
                one.browser_version or "-",
                f"{one.busy} of {one.capacity}",
                local_time(one.seen_at),
            )
            for one in found
        ]
        table(("NAME", "BROWSER", "BUSY", "HEARTBEAT"), rows)
    return 0


def dead_letters(*, clear: bool, as_json: bool) -> int:
    with Client.of() as client:
        letters = client.inbox.dead_letters(clear=clear)
    if as_json:
        print_json([letter.model_dump(mode="json") for letter in letters])
        return 0
    for letter in letters:
        say((local_time(letter.refused_at), "dim"), "  ", (letter.reason, "bold"))
        say("    ", clipped(letter.job, 300))
    note(counted(len(letters), "dead letter") + (" cleared." if clear else "."))
    return 0


def reindex() -> int:
    with Client.of() as client:
        say(f"Indexed {counted(client.reindex(), 'walk')}.")
    return 0


def prune(older_than: str, app: str | None, *, dry_run: bool, as_json: bool) -> int:
    before = datetime.now(UTC) - _age(older_than)
    settings = load_settings()
    archive = Client.of(settings).archive if settings.redis_url else Archive.of(settings)
    walks = [summary.current() for summary in archive.summaries() if app in (None, summary.walk.app_name)]
    plan = plan_pruning(walks, before, baseline_walk_ids(archive.store))
    for walk in plan.doomed:
        if not dry_run:
            archive.delete(walk.walk_id)
        if not as_json:
            say(f"{walk.walk_id}  {local_time(walk.started_at)}  {walk.app_name}")
    if not dry_run:
        archive.store.delete(expired(archive.store, datetime.now(UTC).date()))
    if as_json:
        removed, spared = ([walk.walk_id for walk in group] for group in (plan.doomed, plan.spared))
        print_json({"removed": removed, "spared": spared, "dry_run": dry_run})
    else:
        verb = "Would remove" if dry_run else "Removed"
        say(f"{verb} {counted(len(plan.doomed), 'walk')}; {counted(len(plan.spared), 'baseline')} spared.")
    return 0


def save_profile(options: Options) -> int:
    if not options.url:
        raise AppWalkerError("give the app's URL, like `appwalker profile save https://app.example`")
    settings = load_settings()
    job = job_for(options.url, options, settings)
    login = login_for(options.url, options, job)
    if login is None:
        raise AppWalkerError("give a login to save: --username and APPWALKER_PASSWORD, --session or --header")
    sealed, name = Vault.of(settings).seal_login(login), job.login_profile or job.app_name
    store = open_store(settings)
    store.check()
    Profiles(store).save(job.owner, name, origin_of(job.app_url), sealed)
    say(f"Saved the profile {name} of {job.owner}, for {origin_of(job.app_url)}.")
    return 0


def list_profiles(owner: str | None, *, as_json: bool) -> int:
    found = _profiles().all(owner)
    if as_json:
        print_json([one.model_dump(mode="json", exclude={"sealed_login", "format_version"}) for one in found])
    elif not found:
        note("No login is stored.")
    else:
        rows = [(one.owner, one.name, one.origin, local_time(one.saved_at)) for one in found]
        table(("OWNER", "NAME", "ORIGIN", "SAVED"), rows)
    return 0


def delete_profile(name: str, owner: str | None) -> int:
    owner = owner or LOCAL_OWNER
    if not _profiles().delete(owner, name):
        raise AppWalkerError(f"{owner} has no profile {name!r}; see `appwalker profile list`")
    say(f"Deleted the profile {name} of {owner}.")
    return 0


def _profiles() -> Profiles:
    store = open_store(load_settings())
    store.check()
    return Profiles(store)


def _age(text: str) -> timedelta:
    found = re.fullmatch(r"(\d{1,4}) ?([smhdw])", text.strip().lower())
    if not found:
        raise AppWalkerError(f"--older-than: {text[:40]!r} is not an age; write it like 12h, 30d or 8w")
    return timedelta(**{_UNITS[found[2]]: int(found[1])})
