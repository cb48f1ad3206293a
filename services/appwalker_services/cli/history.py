"""Finds the walks, findings and baselines that a command line names by an id or a path."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from appwalker.errors import AppWalkerError, NotFound
from appwalker.records.baseline import PINNED, Baseline
from appwalker.records.finding import Finding
from appwalker.records.job import WalkJob
from appwalker.records.scenario import Scenario
from appwalker.records.walk import Walk
from appwalker.releases.baselines import baseline_of, check_same_app, read_file
from appwalker.releases.findings import Findings
from appwalker.releases.pins import Pins
from appwalker.settings import load_settings
from appwalker.storage.archive import Archive
from appwalker.storage.stores import Store, open_store
from appwalker.storage.stores.documents import read_document
from appwalker.text.files import read_text

if TYPE_CHECKING:
    from appwalker.client import Client

MAX_WALK_BYTES = 200_000_000


def archive() -> Archive:
    return Archive.of(load_settings())


def end_lost_walks(walks: Iterable[Walk]) -> bool:
    """Ask their Redis about those that are listed as running. Returns whether any was not."""
    if not (running := [walk.walk_id for walk in walks if walk.status == "running"]):
        return False
    from appwalker.runtime.ledger import Ledger
    from appwalker.runtime.lost_walks import settled
    from appwalker.storage.connection import fleet_redis

    settings, stored = load_settings(), archive()
    fleet = Ledger(fleet_redis(settings)) if settings.redis_url else None
    summaries = filter(None, map(stored.summary, running))
    return bool([one for one in summaries if settled(one, stored, fleet) is not one])


def stored_walk(id_or_prefix: str) -> Walk:
    walk = archive().walk(id_or_prefix)
    return archive().walk(walk.walk_id) if end_lost_walks([walk]) else walk


def checked_store() -> Store:
    store = open_store(load_settings())
    store.check()
    return store


def findings(owner: str) -> Findings:
    return Findings(archive(), owner)


def find_walk(reference: str) -> Walk:
    """By its id, the start of its id, its folder or its walk.json."""
    path = Path(reference)
    file = path / "walk.json" if path.is_dir() else path
    if reference and file.is_file():
        return read_document(Walk, read_text(file, MAX_WALK_BYTES).encode(), str(file))
    if not reference:
        raise AppWalkerError("give a walk's id or folder; `appwalker list` shows the ids")
    try:
        return stored_walk(reference)
    except AppWalkerError:
        if path.is_dir():
            raise AppWalkerError(f"the folder {path} holds no walk.json") from None
        raise


def finished_walk(reference: str) -> Walk:
    walk = find_walk(reference)
    if walk.status == "running":
        raise AppWalkerError(f"walk {walk.walk_id} is still running; wait, or end it with `appwalker stop`")
    return walk


@contextlib.contextmanager
def client_of(walk: Walk) -> Iterator["Client"]:
    """A client of the Redis that the walk runs on."""
    from appwalker.client import Client
    from appwalker.storage.connection import REDIS_AWAY
    from appwalker_services.cli.embedded import running

    settings = load_settings()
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


def scenarios_of(walk: Walk, finding_ids: list[str]) -> list[Scenario]:
    from appwalker_services.emitter.scenarios import (
        scenario_for,
        scenario_of_expectation,
        scenario_of_mission,
    )

    finished = [each for each in walk.missions if each.outcome == "finished"]
    missions = {name: each for each in finished for name in (each.name, each.scenario_id)}
    met = {each.scenario_id: each for each in walk.expectations if each.outcome == "met"}
    return [
        scenario_of_mission(walk, missions[name])
        if name in missions
        else scenario_of_expectation(walk, met[name])
        if name in met
        else scenario_for(walk, _finding(walk, name))
        for name in finding_ids
    ]


def _finding(walk: Walk, start: str) -> Finding:
    found = [each for each in walk.findings if start in (each.finding_id, each.scenario_id)]
    found = found or [each for each in walk.findings if start and each.finding_id.startswith(start)]
    if len(found) != 1:
        cause = f"{len(found)} findings that start with" if found else "no finding"
        raise AppWalkerError(f"walk {walk.walk_id} has {cause} {start!r}; `appwalker show` lists the ids")
    return found[0]


def is_path(reference: str) -> bool:
    looks_like_one = "/" in reference or reference.lower().endswith(".json")
    return bool(reference) and (looks_like_one or Path(reference).exists())


def walk_or_baseline(reference: str) -> Baseline | Walk:
    if not reference.strip():
        raise AppWalkerError("give a walk's id, an --out folder or a baseline file")
    return read_file(Path(reference)) if is_path(reference) else stored_walk(reference)


def find_baseline(reference: str) -> Baseline:
    found = walk_or_baseline(reference)
    return baseline_of(found) if isinstance(found, Walk) else found


def baseline_for(reference: str, job: WalkJob) -> Baseline:
    """What `walk --baseline` compares with."""
    if reference == PINNED:
        try:
            baseline = Pins(archive().store, job.owner).get(job.app_name)
        except NotFound as error:
            raise NotFound(f"{error} --app names another; `appwalker baseline list` shows them.") from None
    else:
        baseline = find_baseline(reference)
    check_same_app(baseline, job.app_name, job.app_url)
    return baseline
