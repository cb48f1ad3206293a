"""Submit walks and replays, and follow them."""

import contextlib
import math
import time
import uuid
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Self

from pydantic import Field

from appwalker.errors import AppWalkerError
from appwalker.records.base import Record
from appwalker.records.baseline import Baseline
from appwalker.records.config import IgnoreRule
from appwalker.records.job import WalkJob
from appwalker.records.login import Login
from appwalker.records.scenario import Scenario, ScenarioResult
from appwalker.records.walk import Status, Walk
from appwalker.releases.opening import attach
from appwalker.releases.rechecks import noting_lost_secrets
from appwalker.runtime import lost_walks
from appwalker.runtime.checkpoints import Checkpoints
from appwalker.runtime.checkpoints.replays import judged_result
from appwalker.runtime.inbox import Inbox
from appwalker.runtime.jobs import check_holds_no_password, check_job, check_login
from appwalker.runtime.ledger import Entry, Ledger
from appwalker.runtime.messages import Replay, Replayed, StartWalk
from appwalker.runtime.remote_calls import OpenBrowsers
from appwalker.runtime.roster import Roster
from appwalker.runtime.routing import routed
from appwalker.secrets.urls import UrlSecrets, without_secrets
from appwalker.settings import Settings, load_settings
from appwalker.storage.archive import Archive, Summary, blank_walk
from appwalker.storage.archive.summary import listens
from appwalker.storage.connection import REDIS_AWAY, RETRY_PAUSE_S, check_servers, fleet_redis
from appwalker.storage.scenario_files import resolved
from appwalker.storage.stores import StoreAway
from appwalker.storage.vault import Profiles, Vault
from appwalker.web.urls import app_name_of, origin_of

_FLEET_OUTAGE_S = 120.0
"""How long a waiter bears with a fleet's Redis or store being away. An embedded Redis never comes back."""
_BLOCK_S = 1.0
_OWN_REDIS_ENDED = "The walk's own Redis ended, and lost the running walk."


class Progress(Record):
    status: Status
    counters: dict[str, int] = Field(default_factory=dict)
    started_at: datetime
    waiting_for: str | None = None
    """An absent service or pinned tester that has work waiting: `actuator`, or `tester lab-1`."""


class Client:
    def __init__(
        self, ledger: Ledger, archive: Archive, vault: Vault, *, redis_socket: str | None = None
    ) -> None:
        """`redis_socket` marks an embedded Redis, whose logins last no longer than their walks."""
        self.archive = archive
        self.ledger = ledger
        self.roster = Roster(ledger.redis)
        self.inbox = Inbox(ledger.redis)
        self.profiles = Profiles(archive.store)
        self.checkpoints = Checkpoints(archive, ledger)
        self.browsers = OpenBrowsers(ledger.redis, vault)
        self._vault = vault
        self._redis_socket = redis_socket

    @classmethod
    def of(cls, settings: Settings | None = None) -> "Client":
        """A fleet's client, by default from the `APPWALKER_*` variables. A wrong setting is named here."""
        settings = settings or load_settings()
        redis = fleet_redis(settings)
        client = cls(Ledger(redis, settings.lease_s), Archive.of(settings), Vault.of(settings))
        check_servers(redis, client.archive.store)
        return client

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.ledger.redis.close()

    def submit(self, job: WalkJob, login: Login | None = None, baseline: Baseline | None = None) -> str:
        """Return the walk's id. The same id twice is one walk. `baseline` stands in for the job's own."""
        with self._explained():
            return self.admit(job, login, baseline)

    def admit(self, job: WalkJob, login: Login | None = None, baseline: Baseline | None = None) -> str:
        """Like `submit`, for a caller that handles Redis's own errors."""
        check_job(job)
        check_login(login)
        job, login = without_secrets(job, login)
        if login:
            check_holds_no_password(job, login)
        if self.ledger.entry(job.walk_id) or self.archive.finished(job.walk_id):
            return job.walk_id
        job, sealed = self._with_login(self.routed(job, login), login)
        first = attach(self.archive, job, baseline) if baseline or job.baseline else StartWalk()
        if login and login.has_credentials and sealed and job.login_profile and not self._redis_socket:
            self.profiles.save(job.owner, job.login_profile, origin_of(job.app_url), sealed)
        started_at = datetime.now(UTC)
        with self.ledger.opening(job.walk_id):
            self.archive.announce(Summary(walk=blank_walk(job, started_at), redis_socket=self._redis_socket))
            self.ledger.open(job, [first], started_at, sealed_login=sealed)
        return job.walk_id

    def routed(self, job: WalkJob, login: Login | None) -> WalkJob:
        """With the tester and the device that it needs. Raises where the fleet has none."""
        return routed(job, login, None if self._redis_socket else self.roster.testers)

    def progress(self, walk_id: str) -> Progress:
        with contextlib.suppress(*REDIS_AWAY):
            if entry := self.ledger.entry(walk_id):
                return Progress(
                    status=entry.status,
                    counters=entry.counters,
                    started_at=entry.started_at,
                    waiting_for=self._absent(entry),
                )
        self.summary(walk_id)
        walk = self.archive.walk(walk_id)
        totals = walk.totals
        counters = totals.model_dump(include={"states", "transitions", "actions"})
        return Progress(
            status=walk.status,
            counters=counters | totals.findings_by_severity.model_dump(),
            started_at=walk.started_at,
            waiting_for="Redis" if walk.status == "running" else None,
        )

    def summary(self, walk_id: str) -> Summary | None:
        """What a listing knows of the walk. One that Redis has lost ends here, with that cause."""
        summary = self.archive.summary(walk_id)
        return summary and self.settled(summary)

    def settled(self, summary: Summary) -> Summary:
        return lost_walks.settled(summary, self.archive, None if self._redis_socket else self.ledger)

    def wait(self, walk_id: str, timeout_s: float | None = None) -> Walk | None:
        """The finished walk, or None when the time is up."""
        try:
            if not self._await_end(walk_id, timeout_s):
                return None
        except AppWalkerError:
            if self._may_return() or not (summary := self.archive.summary(walk_id)):
                raise
            return lost_walks.end_with(summary, self.archive, _OWN_REDIS_ENDED).walk
        if walk := self._read_finished(walk_id):
            return walk
        with self._explained():
            entry = self.ledger.entry(walk_id)
            if entry and entry.error and entry.mode == "walk":  # it could not be stored
                return lost_walks.what_is_left(entry, self.ledger, self.archive)[0]
        if (summary := self.summary(walk_id)) and summary.walk.status == "error":
            return summary.walk
        raise AppWalkerError((entry and entry.error) or f"There is no walk {walk_id!r}, running or finished.")

    def walk(self, job: WalkJob, login: Login | None = None) -> Walk:
        walk_id = self.submit(job, login)
        while (walk := self.wait(walk_id)) is None:
            pass
        return walk

    def stop(self, walk_id: str) -> None:
        """Call off the browser work. The walk then ends with a report of what it has."""
        with self._explained():
            self.ledger.halt(walk_id, "stopped")

    def share(self, walk_id: str, name: str, value: str) -> None:
        """Put a value on a running walk's board."""
        self.ledger.step("board_set", walk_id, name, self._vault.seal(value.encode(errors="replace")))

    def shared(self, walk_id: str, name: str) -> str | None:
        sealed = self.ledger.board_value(walk_id, name)
        return None if sealed is None else self._vault.unseal(sealed).decode()

    def resume_waiting(self) -> list[str]:
        """Take up the embedded walks that waited for verdicts when their process ended. Returns their ids."""
        return self.checkpoints.adopt(self._redis_socket) if self._redis_socket else []

    def reindex(self) -> int:
        """Rebuild Redis's list of walks from the store, and return their number.

        A stored walk that counts as running, and that the ledger does not know, becomes an error.
        """
        with self._explained():
            for summary in self.archive.summaries():
                self.settled(summary)
            return self.archive.reindex()

    def replay(
        self, job: WalkJob, scenarios: Sequence[Scenario], login: Login | None = None
    ) -> list[ScenarioResult]:
        """Run each scenario in a fresh browser context. No walk is stored."""
        check_login(login)
        secrets = UrlSecrets(login)
        job = secrets.job(job)
        paths = [secrets.steps(resolved(one.steps, job.app_url), job.app_url) for one in scenarios]
        job, sealed = self._with_login(self.routed(job, login), secrets.login)
        writes = any(step.wrote for scenario in scenarios for step in scenario.steps)
        dismissed, checks_off = self._waived(job)
        workers = 1 if writes else job.config.workers
        config = job.config.model_copy(update={"workers": workers, "ignore": job.config.ignore + checks_off})
        job = job.model_copy(update={"walk_id": f"replay-{uuid.uuid4()}", "config": config})
        replays = [
            Replay(replay_id=f"scenario-{number}", asker="client", steps=steps, dismissed=dismissed)
            for number, steps in enumerate(paths)
        ]
        for replay, scenario in zip(replays, scenarios, strict=True):
            replay.gets_in = scenario.needs_login and scenario.got_in_by is not None
        is_judged = config.mining_verification == "polling"
        for replay in replays if is_judged else ():
            replay.watch, replay.screenshots = list(range(len(replay.steps))), True
        with self._explained():
            self.ledger.open(job, replays, datetime.now(UTC), mode="replay", sealed_login=sealed)
            try:
                self._await_end(job.walk_id, None)
            except KeyboardInterrupt:
                self.stop(job.walk_id)
                raise
            entry = self.ledger.entry(job.walk_id)
            answers = {m.replay_id: m for m in self.ledger.results(job.walk_id) if isinstance(m, Replayed)}
            files = self.archive.files(job.walk_id)
            shots = {
                name: {index: data for index, shot in m.after.items() if (data := files.get(shot.key))}
                for name, m in answers.items()
            }
            self.archive.delete(job.walk_id)
            self.ledger.forget(job.walk_id)
            results = {name: m.result for name, m in answers.items()}
            for number, replay in enumerate(replays if is_judged else ()):
                if result := results.get(replay.replay_id):
                    results[replay.replay_id] = judged_result(
                        self.checkpoints, job, number, scenarios[number], result, shots[replay.replay_id]
                    )
        reason = (entry and entry.error) or "The replay was called off before it ended."
        unanswered = ScenarioResult(outcome="blocked", reason=reason)
        return [
            noting_lost_secrets(results.get(one.replay_id) or unanswered, one.steps, secrets.login)
            for one in replays
        ]

    def _waived(self, job: WalkJob) -> tuple[list[str], list[IgnoreRule]]:
        from appwalker.releases.findings import Findings  # it loads the views, which a walk's start need not

        return Findings(self.archive, job.owner).waived(job.app_name)

    def _with_login(self, job: WalkJob, login: Login | None) -> tuple[WalkJob, bytes | None]:
        """A walk keeps a copy of its login, so a profile that changes does not change the walk."""
        login = login and login.model_copy(update={"steps": resolved(login.steps, job.app_url)})
        job = job.model_copy(update={"app_name": job.app_name or app_name_of(job.app_url)})
        if login and login.has_credentials:
            named = job.model_copy(update={"login_profile": job.login_profile or job.app_name})
            return named, self._vault.seal_login(login)
        if job.login_profile is None:
            return job, self._vault.seal_login(login) if login else None
        profile = self.profiles.get(job.owner, job.login_profile)
        if profile.origin != origin_of(job.app_url):
            raise AppWalkerError(f"The login profile is for {profile.origin}, and is sent nowhere else.")
        sealed = profile.sealed_login.encode()
        return job, self._vault.seal_login(login.onto(self._vault.unseal_login(sealed))) if login else sealed

    def _await_end(self, walk_id: str, timeout_s: float | None) -> bool:
        """True as well for a walk that the ledger does not have."""
        in_touch_at = time.monotonic()
        deadline = math.inf if timeout_s is None else in_touch_at + timeout_s
        while True:
            try:
                entry = self.ledger.entry(walk_id)
                if entry is None or entry.status != "running":
                    return True
                if self.ledger.await_end(walk_id, min(_BLOCK_S, deadline - time.monotonic())):
                    return True
                in_touch_at = time.monotonic()
            except REDIS_AWAY:
                with contextlib.suppress(StoreAway):
                    if self.archive.finished(walk_id):
                        return True
                if time.monotonic() - in_touch_at > _FLEET_OUTAGE_S or not self._may_return():
                    raise self._lost() from None
                time.sleep(RETRY_PAUSE_S)
            if time.monotonic() >= deadline:
                return False

    def _read_finished(self, walk_id: str) -> Walk | None:
        deadline = time.monotonic() + _FLEET_OUTAGE_S
        while time.monotonic() < deadline:
            with contextlib.suppress(StoreAway):
                return self.archive.finished(walk_id)
            time.sleep(RETRY_PAUSE_S)
        return self.archive.finished(walk_id)

    def _absent(self, entry: Entry) -> str | None:
        needed = [row.service for row in self.ledger.backlog(entry.job.walk_id)]
        members = self.roster.members() if needed else []
        for service in needed:
            names = {member.vm_name for member in members if member.service == service}
            if service == "actuator" and entry.job.vm_name and entry.job.vm_name not in names:
                return f"tester {entry.job.vm_name}"
            if not names:
                return service
        return None

    def _may_return(self) -> bool:
        return self._redis_socket is None or listens(self._redis_socket)

    def _lost(self) -> AppWalkerError:
        where = "The walk's own Redis" if self._redis_socket else "The Redis at APPWALKER_REDIS_URL"
        return AppWalkerError(f"{where} does not answer.")

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except REDIS_AWAY:
            raise self._lost() from None
