"""The actuator service: the only code that touches a browser. It captures, and never judges."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import repeat

from appwalker.errors import AppWalkerError
from appwalker.missions.logins import log_in, logs_in
from appwalker.model import model_for
from appwalker.records.exploration import Fatal, Run, Tally, Trial
from appwalker.records.mission import MissionResult
from appwalker.records.walk import BROWSERS_FAILED
from appwalker.runtime.ledger import Ledger
from appwalker.runtime.messages import (
    CheckEvidence,
    CheckMission,
    CheckReplay,
    Expand,
    Expanded,
    Message,
    MissionEnded,
    Replay,
    RunMission,
    Tallied,
)
from appwalker.runtime.remote_calls import CallQueue
from appwalker.runtime.service import Service, Work
from appwalker.settings import Settings
from appwalker_services.actuator.drivers.chromium.cdp import BrowserLost, CdpError, NoAnswer
from appwalker_services.actuator.drivers.chromium.context import BrowserContext
from appwalker_services.actuator.drivers.chromium.process import Chromium
from appwalker_services.actuator.drivers.chromium.script_engine import watch_scripts
from appwalker_services.actuator.drivers.chromium.tab import Cancelled
from appwalker_services.actuator.jobs.expand.expansion import Expansion
from appwalker_services.actuator.jobs.remote.sessions import RemoteSessions
from appwalker_services.actuator.jobs.replay import ReplayJob
from appwalker_services.actuator.login.manager import LoginManager
from appwalker_services.actuator.pool import BrowserSlot, Pool
from appwalker_services.actuator.session.job_log import JobLog, WalkFailure
from appwalker_services.actuator.session.session import Session
from appwalker_services.actuator.session.surface import Surface
from appwalker_services.actuator.session.walk_cache import WalkCache


class ActuatorService(Service):
    name = "actuator"
    model_threads = 2

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._vm_name = settings.vm_name
        self._pool = Pool(settings)
        self._remote_sessions = RemoteSessions(settings)
        self._mission_slots: list[BrowserSlot] = []
        self._closed = False

    def warm(self, started: Sequence[Chromium] = ()) -> None:
        """Start the browsers now, in the background. Where some are `started`, the rest wait for work."""
        for slot, process in zip(self._pool.slots, started or repeat(None), strict=False):
            slot.start(process)

    @cached_property
    def browser_version(self) -> str:
        with self._pool.slot("") as slot:
            return str(slot.browser.about["product"])

    def attend(self, line: CallQueue, ledger: Ledger) -> None:
        self._remote_sessions.attend(line, ledger)

    def close(self) -> None:
        self._closed = True
        self._remote_sessions.close()
        for slot in [*self._pool.slots, *self._mission_slots]:
            slot.close()

    def handle(self, message: Message, work: Work) -> Sequence[Message]:
        if self._closed:
            raise BrowserLost("The actuator is shutting down.")
        is_mission = isinstance(message, RunMission)
        with self._mission_slot() if is_mission else self._pool.slot(work.job.walk_id) as slot:
            cache, login_manager = slot.begin(work)
            try:
                if isinstance(message, Expand):
                    self._remote_sessions.note(work, message)
                    results = self._expand(message, work, slot, cache, login_manager)
                elif isinstance(message, Replay):
                    results = self._replay(message, work, slot, cache, login_manager)
                elif isinstance(message, RunMission):
                    results = self._pursue(message, work, slot, cache, login_manager)
                else:
                    raise TypeError(f"The actuator takes no {message.kind} message.")
            except (BrowserLost, CdpError, NoAnswer):
                slot.close()
                raise
            return [cache.redactor.record(result) for result in results]

    def give_up(self, message: Message, reason: str) -> Sequence[Message] | None:
        reason = f"{BROWSERS_FAILED} ({reason})"
        if isinstance(message, Replay):
            return [CheckReplay(replay=message, run=Run(blocked_at=0, blocked_reason=reason))]
        if isinstance(message, RunMission):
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

    def _expand(
        self,
        message: Expand,
        work: Work,
        slot: BrowserSlot,
        cache: WalkCache,
        login_manager: LoginManager | None,
    ) -> list[Message]:
        job_log, trials, evidence = JobLog(), [], []

        def explore() -> None:
            nonlocal trials, evidence
            surface = Surface(cache, work, job_log, lambda: cache.warm_context(slot.browser), is_proof=False)
            expansion = Expansion(Session(surface, login_manager), message)
            trials, evidence = expansion.trials.trials, expansion.trials.evidence
            expansion.run()
            _park(surface, login_manager)

        tally = _tally_of(explore, work, job_log, login_manager)
        if tally.fatal or work.cancelled.is_set():
            cache.leave()
        expanded = Expanded(seq=message.seq, tester=self._vm_name, trials=trials, tally=tally)
        return [expanded, CheckEvidence(seq=message.seq, evidence=evidence)]

    def _replay(
        self,
        message: Replay,
        work: Work,
        slot: BrowserSlot,
        cache: WalkCache,
        login_manager: LoginManager | None,
    ) -> list[Message]:
        job_log, run = JobLog(), Run(blocked_at=0, blocked_reason="the replay was called off")
        login_manager = None if log_in(message.steps) else login_manager

        def prove() -> None:
            nonlocal run
            with job_log.phase("proof"):
                surface = Surface(cache, work, job_log, fresh, is_proof=True)
                replaying = ReplayJob(Session(surface, login_manager), message)
                replaying.carry_out()
                run = replaying.run
                if login_manager:
                    login_manager.keep(surface)

        with _fresh_contexts(cache, slot, locates_hangs=message.locates_hangs) as fresh:
            tally = _tally_of(prove, work, job_log, login_manager)
        if tally.fatal:
            run = Run(blocked_at=0, blocked_reason=tally.fatal.message)
        return [CheckReplay(replay=message, run=run), Tallied(replay_id=message.replay_id, tally=tally)]

    def _pursue(
        self,
        message: RunMission,
        work: Work,
        slot: BrowserSlot,
        cache: WalkCache,
        login_manager: LoginManager | None,
    ) -> list[Message]:
        from appwalker_services.actuator.jobs.mission.runner import MissionRunner

        card, job_log = message.card, JobLog()
        login_manager = None if logs_in(card) else login_manager
        runner = MissionRunner(card, model_for(self._settings, work) if card.needs_model else None)

        def pursue() -> None:
            surface = Surface(cache, work, job_log, fresh, is_proof=True)
            runner.carry_out(Session(surface, login_manager))
            if login_manager:
                login_manager.keep(surface)

        with _fresh_contexts(cache, slot, locates_hangs=False) as fresh:
            tally = _tally_of(pursue, work, job_log, login_manager) if runner.can_begin else Tally()
        pursued = MissionEnded(name=message.name, result=runner.result(tally.fatal), tally=tally)
        mission_log = runner.mission_log
        return [
            CheckMission(
                name=message.item_id,
                evidence=mission_log.evidence,
                card=card,
                pursued=pursued,
            )
        ]

    @contextlib.contextmanager
    def _mission_slot(self) -> Iterator[BrowserSlot]:
        """A browser outside the pool, since a mission spends most of its time waiting for its model."""
        slot = BrowserSlot(self._settings)
        self._mission_slots.append(slot)
        try:
            yield slot
        finally:
            self._mission_slots.remove(slot)
            slot.close()


@contextlib.contextmanager
def _fresh_contexts(
    cache: WalkCache, slot: BrowserSlot, *, locates_hangs: bool
) -> Iterator[Callable[[], BrowserContext]]:
    """Gives a way to get a context that has not been used."""
    contexts: list[BrowserContext] = []

    def fresh() -> BrowserContext:
        if not contexts or contexts[-1].origins or not contexts[-1].is_fit:
            contexts.append(cache.new_context(slot.browser))
            if locates_hangs:
                watch_scripts(contexts[-1])
            for used in contexts[-2:-1]:
                used.dispose()
        return contexts[-1]

    try:
        yield fresh
    finally:
        for context in contexts[-1:]:
            context.dispose()


def _tally_of(
    job: Callable[[], None], work: Work, job_log: JobLog, login_manager: LoginManager | None
) -> Tally:
    fatal = None
    try:
        job()
    except Cancelled:
        pass
    except WalkFailure as failure:
        fatal = failure.fatal
    except AppWalkerError as error:
        fatal = Fatal(reason="no_browser", message=str(error))
    tally = job_log.tally()
    tally.fatal = fatal
    if fatal:
        work.board.halt(fatal.reason)
    if login_manager:
        tally.logged_in, tally.login_steps = login_manager.is_in, login_manager.steps
    for write in tally.writes:
        write.maybe_repeated = work.attempt > 1
    return tally


def _park(surface: Surface, login_manager: LoginManager | None) -> None:
    """A page that is left open would go on polling and drawing."""
    context = surface.context
    with surface.job_log.phase("reset"), contextlib.suppress(CdpError):
        if login_manager:
            login_manager.keep(surface)
        if context.is_fit:
            surface.leave_page()
        if context.is_fit:
            surface.job_log.functions += surface.cache.functions.take(context)
            surface.blank()
    if not context.is_fit:
        surface.cache.leave()
