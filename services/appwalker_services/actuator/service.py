"""The actuator service: takes a message, gives its job a browser, and returns what the job saw."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import repeat

from appwalker.missions.logins import log_in, log_out, logs_in
from appwalker.model import model_for
from appwalker.records.evidence import Evidence
from appwalker.records.exploration import Run, Tally, Trial
from appwalker.records.job import WalkJob
from appwalker.records.mission import MissionResult
from appwalker.records.walk import BROWSERS_FAILED
from appwalker.runtime.cores import LoadMeter, usable_cores
from appwalker.runtime.ledger import Ledger
from appwalker.runtime.messages import (
    CheckEvidence,
    CheckMission,
    CheckReplay,
    CleanedUp,
    CleanUp,
    Expand,
    Expanded,
    Message,
    MissionEnded,
    Replay,
    RunExpectation,
    RunMission,
    Tallied,
)
from appwalker.runtime.remote_calls import CallQueue
from appwalker.runtime.service import Service, Work
from appwalker.settings import Settings
from appwalker.web.scope import Scope
from appwalker_services.actuator import platforms
from appwalker_services.actuator.allowance import FEWEST, MEGABYTES_TO_STAY, Allowance
from appwalker_services.actuator.driver import DriverError, Platform, PlatformLost
from appwalker_services.actuator.jobs.clean_up import Cleaning
from appwalker_services.actuator.jobs.expand.expansion import Expansion
from appwalker_services.actuator.jobs.job import BrowserJob
from appwalker_services.actuator.jobs.remote.sessions import RemoteSessions
from appwalker_services.actuator.jobs.replay import ReplayJob
from appwalker_services.actuator.login.session import SeparateSession
from appwalker_services.actuator.login.walls import offers_only_login, ways_past
from appwalker_services.actuator.pool import BrowserSlot, Pool, SharedBrowser
from appwalker_services.actuator.session.job_log import WalkFailure
from appwalker_services.actuator.session.session import Session

_EXPECTATIONS_WRITE = "expectations write"


class ActuatorService(Service):
    name = "actuator"
    model_threads = 2

    def __init__(self, settings: Settings, launch: Callable[[], Platform] | None = None) -> None:
        self._settings = settings
        self._launch = launch or partial(platforms.launch, settings)
        most = settings.most_contexts
        has_one_each = settings.redis_url or settings.headed
        self._pool = Pool(most, most if has_one_each else max(FEWEST, int(usable_cores()) // 2), self._launch)
        self._pools = {platforms.CHROMIUM: self._pool}
        self._adding_pool = threading.Lock()
        self.drives = platforms.drives(settings)
        self.takes_any_job = not settings.redis_url or platforms.CHROMIUM in self.drives
        self._allowance = Allowance(most)
        self._load = LoadMeter()
        self._remote_sessions = RemoteSessions(settings, self._launch)
        self._mission_slots: list[BrowserSlot] = []
        self._closed = False

    def warm(self, started: Sequence[platforms.StartedBrowser] = ()) -> None:
        """Start the browsers now, in the background. Where some are `started`, the rest wait for work."""
        own = [] if self._settings.browser == "none" else self._pool_of(self._settings.browser).browsers
        for browser, process in zip(own, started or repeat(None), strict=False):
            browser.start(partial(platforms.launch, self._settings, process) if process else None)

    @cached_property
    def browser_version(self) -> str | None:
        if self._settings.browser == "none":
            return None
        with self._pool_of(self._settings.browser).slot("") as slot:
            return slot.platform().version

    def allowance(self, busy: int) -> int | None:
        """A fleet's tester uses all of its browsers. A given number says that app and memory can take it."""
        if self._settings.redis_url or self._settings.most_contexts <= FEWEST:
            return None
        self._pool.close_idle_contexts()
        load, answer_times = self._load.read(), list(self._pool.answer_times)
        if self._settings.has_browser_count:
            load, answer_times = load._replace(megabytes=0), []
        self._pool.is_heavy = load.megabytes > MEGABYTES_TO_STAY
        return self._allowance.adjust(time.monotonic(), busy, load, answer_times)

    def attend(self, line: CallQueue, ledger: Ledger) -> None:
        self._remote_sessions.attend(line, ledger)

    def close(self) -> None:
        self._closed = True
        self._remote_sessions.close()
        pooled = [browser for pool in list(self._pools.values()) for browser in pool.browsers]
        for browser in [*pooled, *(slot.browser for slot in list(self._mission_slots))]:
            browser.close()

    def handle(self, message: Message, work: Work) -> Sequence[Message]:
        if self._closed:
            raise PlatformLost("The actuator is shutting down.")
        name = platforms.name_for(work.job, self._settings)
        is_apart = isinstance(message, RunMission) and name == platforms.CHROMIUM
        with self._mission_slot() if is_apart else self._pool_of(name).slot(work.job.walk_id) as slot:
            job = BrowserJob(work, slot.platform, *slot.begin(work))
            try:
                results = self._results(message, job)
            except (PlatformLost, DriverError):
                slot.end(has_failed=True)
                raise
            return [job.cache.redactor.record(result) for result in results]

    def give_up(self, message: Message, reason: str) -> Sequence[Message] | None:
        reason = f"{BROWSERS_FAILED} ({reason})"
        if isinstance(message, Replay):
            return [CheckReplay(replay=message, run=Run(blocked_at=0, blocked_reason=reason))]
        if isinstance(message, CleanUp):
            return [CleanedUp(obstacle=reason)]
        if isinstance(message, RunMission | RunExpectation):
            name, goal = message.card.name, message.card.goal
            result = MissionResult(
                name=name, goal=goal, outcome="not_run", end="error", reason=f"It was broken off: {reason}."
            )
            return [MissionEnded(name=message.name, result=result)]
        if not isinstance(message, Expand):
            return None
        trials = [Trial(key=action.key, result="unreachable", reason=reason) for action in message.actions]
        tally = Tally(notes=[f"Some controls of {message.url or 'the start page'} were given up: {reason}."])
        return [Expanded(seq=message.seq, trials=trials, tally=tally), CheckEvidence(seq=message.seq)]

    def _pool_of(self, name: str) -> Pool:
        with self._adding_pool:
            if name not in self._pools:
                slots = platforms.slots_of(name, self._settings)
                self._pools[name] = Pool(slots, slots, partial(platforms.launch_other, name, self._settings))
            return self._pools[name]

    def _results(self, message: Message, job: BrowserJob) -> list[Message]:
        if not (isinstance(message, Replay) and message.gets_in is False):
            job.join_walk()
        match message:
            case Expand():
                self._remote_sessions.note(job.work, message)
                return self._expand(message, job)
            case Replay():
                return self._replay(message, job)
            case RunMission() | RunExpectation():
                return self._run_mission(message, job)
            case CleanUp():
                return self._clean_up(message, job)
        raise TypeError(f"The actuator takes no {message.kind} message.")

    def _expand(self, message: Expand, job: BrowserJob) -> list[Message]:
        trials: list[Trial] = []
        evidence: list[Evidence] = []

        def explore(session: Session) -> None:
            nonlocal trials, evidence
            expansion = Expansion(session, message)
            trials, evidence = expansion.trials.trials, expansion.trials.evidence
            expansion.run()

        job.explore(explore)
        if job.login is None and _may_need_login(message, trials, job.work.job) and not job.get_in():
            job.explore(explore)
        expanded = Expanded(seq=message.seq, tester=self._settings.vm_name, trials=trials, tally=job.tally())
        actions = sum(trial.actions for trial in trials)
        return [expanded, CheckEvidence(seq=message.seq, evidence=evidence, actions=actions)]

    def _replay(self, message: Replay, job: BrowserJob) -> list[Message]:
        run = Run(blocked_at=0, blocked_reason="the replay was called off")

        def replay(session: Session) -> None:
            nonlocal run
            if job.login and log_out(message.steps):
                session = SeparateSession(session.surface, job.login)
            run = ReplayJob(session, message).carry_out()
            if message.asker == "client" and job.work.job.config.clean_up:  # no walk will do it
                with contextlib.suppress(WalkFailure):
                    Cleaning(CleanUp(records=job.log.added)).carry_out(session)

        if message.gets_in and (obstacle := job.get_in()):
            run.blocked_reason = f"it needs a login, and could not get one as its walk did: {obstacle}"
        elif message.is_trial:
            with job.log.phase("experiment"):
                job.explore(replay)
        else:
            with _undisturbed(job.work, bool(message.expected)), job.log.phase("proof"):
                job.prove(replay, logs_itself_in=log_in(message.steps), locates_hangs=message.locates_hangs)
        if (tally := job.tally()).fatal:
            run = Run(blocked_at=0, blocked_reason=tally.fatal.message)
        return [CheckReplay(replay=message, run=run), Tallied(replay_id=message.replay_id, tally=tally)]

    def _clean_up(self, message: CleanUp, job: BrowserJob) -> list[Message]:
        cleaning = Cleaning(message)

        def clean(session: Session) -> None:
            session.reset()
            cleaning.carry_out(session)

        with job.log.phase("clean-up"):
            job.explore(clean)
        done = job.tally()
        # What goes wrong here is told with the records that stay, and fails no walk.
        tally = Tally(writes=done.writes, added=done.added, seconds_by_phase=done.seconds_by_phase)
        obstacle = done.fatal.message if done.fatal else ""
        return [CleanedUp(left=cleaning.left, removed=cleaning.removed, obstacle=obstacle, tally=tally)]

    def _run_mission(self, message: RunMission | RunExpectation, job: BrowserJob) -> list[Message]:
        from appwalker_services.actuator.jobs.mission.runner import MissionRunner

        card, is_expectation = message.card, isinstance(message, RunExpectation)
        runner = MissionRunner(card, model_for(self._settings, job.work) if card.needs_model else None)

        def carry_out(session: Session) -> None:
            if job.login and log_out(card.steps):
                session = SeparateSession(session.surface, job.login)
            runner.carry_out(session)

        if runner.can_begin:
            with _undisturbed(job.work, isinstance(message, RunExpectation) and message.alone):
                job.prove(carry_out, logs_itself_in=logs_in(card), resets=is_expectation)
        if is_expectation and job.log.writes:
            job.work.board.set(_EXPECTATIONS_WRITE, "yes")
        tally = job.tally() if runner.can_begin else Tally()
        ended = MissionEnded(name=message.name, result=runner.result(tally.fatal), tally=tally)
        return [CheckMission(name=message.item_id, evidence=runner.log.evidence, card=card, pursued=ended)]

    @contextlib.contextmanager
    def _mission_slot(self) -> Iterator[BrowserSlot]:
        """A browser outside the pool, since a mission spends most of its time waiting for its model."""
        slot = BrowserSlot(SharedBrowser(self._launch))
        self._mission_slots.append(slot)
        try:
            yield slot
        finally:
            self._mission_slots.remove(slot)
            slot.browser.close()


def _undisturbed(work: Work, is_wanted: bool) -> contextlib.AbstractContextManager[object]:
    """Expectations count rows and read totals, which another's writes to the server would move."""
    is_needed = is_wanted and work.board.get(_EXPECTATIONS_WRITE)
    return work.board.lock(_EXPECTATIONS_WRITE) if is_needed else contextlib.nullcontext()


def _may_need_login(message: Expand, trials: list[Trial], job: WalkJob) -> bool:
    """As far as the page shows by itself, so that most apps that are open to guests cost no load."""
    is_start = not message.path and [one.step.value for one in message.actions] == [job.app_url]
    page = trials[0].page if is_start and trials else None
    if page is None:
        return False
    return offers_only_login(page) or ways_past(page, Scope([*Scope.of(job).origins, page.url])) is not None
