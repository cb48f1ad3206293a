"""Walks: start, read, list and stop them."""

import contextlib
import io
import zipfile
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime

from appwalker.api.replies import ListedWalk, ShownState, StateControl, Stopped, WalkPage
from appwalker.api.requests import NewWalk, WalkQuery
from appwalker.client import Client, Progress
from appwalker.errors import AppWalkerError
from appwalker.model.modes import Mode
from appwalker.records.baseline import Baseline
from appwalker.records.job import WalkJob
from appwalker.records.login import Login
from appwalker.records.walk import State, Walk
from appwalker.releases.baselines import check_same_app
from appwalker.releases.findings import Findings
from appwalker.releases.journal import enter_in_history
from appwalker.releases.opening import baseline_for
from appwalker.releases.recount import Recount
from appwalker.runtime.ledger import Ledger
from appwalker.runtime.messages import Assemble
from appwalker.secrets.urls import without_secrets
from appwalker.settings import Settings
from appwalker.storage.archive import Summary, blank_walk
from appwalker.storage.connection import NAMESPACE, REDIS_AWAY, local_redis
from appwalker.storage.results import is_result
from appwalker.storage.stores import StoreAway, StoreError
from appwalker.storage.vault import Vault
from appwalker.views.reviews import with_reviews
from appwalker_services.gateway.operations import live
from appwalker_services.gateway.operations.additions import Additions
from appwalker_services.gateway.operations.admission import Admission, check_fields, job_of
from appwalker_services.gateway.operations.listing import Listing
from appwalker_services.gateway.paging import counts
from appwalker_services.gateway.refusals import Conflict, Invalid, NoSuchRecord, TooMany
from appwalker_services.gateway.users import User

_END_WAIT_S = 2.5
"""Less than the timeout of a Redis socket."""
_LOCK_S = 30
_LONGEST_PATH = 255


class Walks:
    def __init__(self, client: Client, settings: Settings, admission: Admission) -> None:
        self._client = client
        self._archive = client.archive
        self._admission = admission
        self._listing = Listing(client)
        self._recount = Recount(client.archive)
        self._most_running = settings.max_running_walks

    def start(self, user: User, request: NewWalk) -> Walk:
        """Answers at once, with the walk as it begins."""
        job = job_of(user, request)
        if request.explorer == "outside":
            check_fields(job)
            for name in ("missions", "expectations", "spec"):
                if getattr(job.config, name):
                    raise Invalid(name, "an outside explorer's walk carries out none")
            walk = blank_walk(without_secrets(job, None)[0], datetime.now(UTC))
            self._archive.announce(Summary(walk=walk, outside=True))
            return walk
        return self.begin(user, job, request.with_appium(request.login), request.mode)

    def begin(
        self,
        user: User,
        job: WalkJob,
        login: Login | None,
        mode: Mode | None,
        baseline: Baseline | None = None,
    ) -> Walk:
        job = self._admission.admit(job, login)
        self.check_running_limit(user)
        baseline = self._baseline(job) if job.baseline else baseline
        job = self._admission.settle(job, mode)
        with blaming_login(job):
            self._client.admit(job, login, baseline)
        return self.summary(user, job.walk_id).walk

    def summary(self, user: User, walk_id: str) -> Summary:
        """The ownership check for all that belongs to a walk. It is cheap: the walk has no lists."""
        summary = self._archive.summary(walk_id)
        if summary is None or not user.may_see(summary.walk.owner):
            raise NoSuchRecord("walk", walk_id)
        return Summary(walk=summary.current()) if summary.orphaned else self._client.settled(summary)

    def get(self, user: User, walk_id: str) -> Walk:
        """A running walk comes with its graph and its proven findings so far."""
        summary = self.summary(user, walk_id)
        walk = summary.walk
        if walk.status == "running":
            with self._client_of(summary) as client:
                walk = live.so_far(walk, client.ledger)
            walk.totals.pending_checkpoints = self.pending_checkpoints(walk)
        # Read last, since the ledger forgets the graph of a walk that ends meanwhile.
        walk = self._archive.finished(walk_id) or walk
        walk = Additions.read(self._archive.files(walk_id)).onto(walk)
        return Findings(self._archive, walk.owner).current(walk)

    def page(self, user: User, query: WalkQuery) -> WalkPage:
        walks, total = self._listing.page(None if user.admin else user.id, query)
        listed = [
            ListedWalk.model_validate(one, from_attributes=True) for one in self._recount.current(walks)
        ]
        for walk, row in zip(walks, listed, strict=True):
            if walk.status == "running" and (entry := self._client.ledger.entry(walk.walk_id)):
                row.totals = live.totals_of(entry.counters)
            row.totals.pending_checkpoints = self.pending_checkpoints(walk)
        return WalkPage(walks=listed, **counts(query, len(listed), total))

    def newest(self, user: User, limit: int) -> list[Walk]:
        """As they are listed, with the totals that they ended with."""
        return self._listing.page(None if user.admin else user.id, WalkQuery(limit=limit))[0]

    def progress(self, user: User, walk_id: str) -> Progress:
        summary = self.summary(user, walk_id)
        with self._client_of(summary) as client:
            progress = client.progress(walk_id)
        return progress.model_copy(update={"waiting_for": None}) if summary.outside else progress

    def stop(self, user: User, walk_id: str) -> Stopped:
        """The walk keeps what it has found. This waits a few seconds for its report."""
        summary = self.summary(user, walk_id)
        was_running = summary.walk.status == "running"
        if was_running and summary.outside:
            self._assemble(user, walk_id, stopped=True)
        elif was_running:
            with self._client_of(summary) as client:
                client.ledger.halt(walk_id, "stopped")
                client.ledger.await_end(walk_id, _END_WAIT_S)
        walk = self.summary(user, walk_id).walk
        status = "stopped" if walk.status == "running" else walk.status
        return Stopped(
            walk_id=walk_id, status=status, cancel_requested=was_running, finished_at=walk.finished_at
        )

    def finish(self, user: User, walk_id: str) -> Walk:
        """End an outside explorer's walk, which then gets its scenarios and report."""
        summary = self.summary(user, walk_id)
        if summary.walk.status == "running":
            if not summary.outside:
                raise Conflict("Only an outside explorer's walk can be finished; stop this one instead.")
            self._assemble(user, walk_id, stopped=False)
        return self.get(user, walk_id)

    def file(self, user: User, walk_id: str, path: str) -> bytes:
        """By its path below the walk's folder: `report.html`, a screenshot, `scenarios/NAME.json`."""
        self.summary(user, walk_id)
        fits = len(path.encode(errors="replace")) <= _LONGEST_PATH
        data = self._archive.files(walk_id).get(path) if fits else None
        if data is None:
            raise NoSuchRecord("file", path)
        return data

    def report(self, user: User, walk_id: str, links: Mapping[str, str]) -> bytes:
        """`report.html` with today's verdicts, and with these links in its bar."""
        return with_reviews(self.file(user, walk_id, "report.html"), self.get(user, walk_id), links)

    def zipped(self, user: User, walk_id: str) -> bytes:
        """What `--out` would write."""
        if (walk := self.get(user, walk_id)).status == "running":
            raise Conflict("The walk is still running: its files are written when it ends.")
        files, packed = self._archive.files(walk_id), io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name in filter(is_result, files.list()):
                data = files.get(name) or b""
                archive.writestr(name, with_reviews(data, walk, {}) if name == "report.html" else data)
        return packed.getvalue()

    def file_names(self, user: User, walk_id: str) -> list[str]:
        self.summary(user, walk_id)
        return self._archive.files(walk_id).list()

    def state(self, user: User, walk_id: str, state_id: str) -> ShownState:
        walk = self.get(user, walk_id)
        return ShownState(**_state(walk, state_id).model_dump(), control_fates=controls_of(walk, state_id))

    def screenshot(self, user: User, walk_id: str, state_id: str) -> bytes:
        path = _state(self.get(user, walk_id), state_id).screenshot
        if path is None:
            raise NoSuchRecord("screenshot of the state", state_id)
        return self.file(user, walk_id, path)

    def pending_checkpoints(self, walk: Walk) -> int:
        is_judged = walk.status == "running" and walk.config.mining_verification == "polling"
        return len(self._client.checkpoints.pending(walk.walk_id)) if is_judged else 0

    def check_running_limit(self, user: User) -> None:
        entries = map(self._client.ledger.entry, self._client.ledger.running_walks())
        running = sum(entry is not None and entry.job.owner == user.id for entry in entries)
        # A replay that waits for a verdict has left the ledger, and still holds one of the gateway's threads.
        running += sum(one.kind == "replay" for one in self._client.checkpoints.pending(owner=user.id))
        if running >= self._most_running:
            raise TooMany(
                f"You have {self._most_running} walks and replays running: wait for one, or stop it."
            )

    def is_open_to_its_explorer(self, user: User, walk_id: str) -> bool:
        return self.summary(user, walk_id).outside and not self._client.ledger.entry(walk_id)

    @contextlib.contextmanager
    def locked(self, walk_id: str, longest_s: float = _LOCK_S) -> Iterator[None]:
        """For a change to a stored walk, among all gateways."""
        lock = self._client.ledger.redis.lock(f"{NAMESPACE}editing:{walk_id}", longest_s, 0.01)
        if not lock.acquire(blocking_timeout=_LOCK_S / 2):
            raise TooMany("Too many changes to this walk are under way.", 1)
        try:
            yield
        finally:
            if lock.owned():
                lock.release()

    def _baseline(self, job: WalkJob) -> Baseline:
        try:
            baseline = baseline_for(self._archive, job)
            check_same_app(baseline, job.app_name, job.app_url)
        except (StoreAway, StoreError):
            raise
        except AppWalkerError as error:
            raise Invalid("baseline", str(error)) from None
        return baseline

    def _assemble(self, user: User, walk_id: str, *, stopped: bool) -> None:
        with self.locked(walk_id):
            walk = self.get(user, walk_id)
            walk.status, walk.end_reason = ("stopped", "stopped") if stopped else ("completed", "exhausted")
            walk.finished_at = datetime.now(UTC)
            walk.coverage.notes.append("An outside explorer made this walk. App Walker replayed none of it.")
            job = WalkJob.model_validate(walk.model_dump())
            walk = enter_in_history(self._archive.store, walk)
            self._client.ledger.open(job, [Assemble(walk=walk)], walk.started_at)
        self._client.ledger.await_end(walk_id, _END_WAIT_S)

    @contextlib.contextmanager
    def _client_of(self, summary: Summary) -> Iterator[Client]:
        """A walk that another terminal started has a Redis of its own."""
        if summary.redis_socket is None or self._client.ledger.entry(summary.walk.walk_id):
            yield self._client
            return
        with Client(Ledger(local_redis(summary.redis_socket)), self._archive, Vault(None)) as client:
            yield client


def controls_of(walk: Walk, state_id: str) -> list[StateControl]:
    """What the walk tried in a state and where it led, then what it left untried and why."""
    tried = [
        StateControl(
            label=one.target_label or "",
            selector=one.selector or "",
            fate="tried",
            outcome=one.outcome,
            to_state_id=one.to_state_id,
        )
        for one in walk.transitions
        if one.from_state_id == state_id
    ]
    untried = (one for one in walk.coverage.untried if one.state_id == state_id)
    return [*tried, *(StateControl.model_validate(one, from_attributes=True) for one in untried)]


@contextlib.contextmanager
def blaming_login(job: WalkJob) -> Iterator[None]:
    """Once a job is admitted, all that the client can still object to is its login."""
    try:
        yield
    except (StoreAway, StoreError):
        raise
    except AppWalkerError as error:
        if isinstance(error.__context__, REDIS_AWAY):
            raise error.__context__ from None
        raise Invalid("login_profile" if job.login_profile else "login", str(error)) from None


def _state(walk: Walk, state_id: str) -> State:
    for state in walk.states:
        if state.state_id == state_id:
            return state
    raise NoSuchRecord("state", state_id)
