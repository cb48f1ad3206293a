"""The actuator service: the only code that touches a browser. It captures, and never judges."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import repeat

from appwalker.errors import AppWalkerError
from appwalker.ledger import Ledger
from appwalker.messages import (
    Examine,
    Expand,
    Expanded,
    Judge,
    JudgeReplay,
    Message,
    Pursue,
    Pursued,
    Replay,
    Tallied,
)
from appwalker.missions.logins import log_in, logs_in
from appwalker.model import model_for
from appwalker.open_browsers import Line
from appwalker.records.exploration import Fatal, Run, Tally, Trial
from appwalker.records.mission import MissionResult
from appwalker.records.walk import BROWSERS_FAILED
from appwalker.service import Service, Work
from appwalker.settings import Settings
from appwalker_services.actuator.cdp import BrowserLost, CdpError, NoAnswer
from appwalker_services.actuator.chromium import Chromium
from appwalker_services.actuator.context import Context
from appwalker_services.actuator.expansion import Expansion
from appwalker_services.actuator.keeper import Keeper
from appwalker_services.actuator.lounge import Lounge
from appwalker_services.actuator.notebook import Notebook, WalkFailure
from appwalker_services.actuator.pool import Pool, Seat
from appwalker_services.actuator.replaying import Replaying
from appwalker_services.actuator.scripts_run import watch_scripts
from appwalker_services.actuator.stay import Stay
from appwalker_services.actuator.surface import Surface
from appwalker_services.actuator.tab import Cancelled
from appwalker_services.actuator.visitor import Visitor


class ActuatorService(Service):
    name = "actuator"
    thinkers = 2

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._vm_name = settings.vm_name
        self._pool = Pool(settings)
        self._lounge = Lounge(settings)
        self._mission_seats: list[Seat] = []
        self._closed = False

    def warm(self, started: Sequence[Chromium] = ()) -> None:
        """Start the browsers now, in the background. Where some are `started`, the rest wait for work."""
        for seat, process in zip(self._pool.seats, started or repeat(None), strict=False):
            seat.start(process)

    @cached_property
    def browser_version(self) -> str:
        with self._pool.seat("") as seat:
            return str(seat.browser.about["product"])

    def attend(self, line: Line, ledger: Ledger) -> None:
        self._lounge.attend(line, ledger)

    def close(self) -> None:
        self._closed = True
        self._lounge.close()
        for seat in [*self._pool.seats, *self._mission_seats]:
            seat.close()

    def handle(self, message: Message, work: Work) -> Sequence[Message]:
        if self._closed:
            raise BrowserLost("The actuator is shutting down.")
        is_mission = isinstance(message, Pursue)
        with self._mission_seat() if is_mission else self._pool.seat(work.job.walk_id) as seat:
            stay, keeper = seat.begin(work)
            try:
                if isinstance(message, Expand):
                    self._lounge.note(work, message)
                    results = self._expand(message, work, seat, stay, keeper)
                elif isinstance(message, Replay):
                    results = self._replay(message, work, seat, stay, keeper)
                elif isinstance(message, Pursue):
                    results = self._pursue(message, work, seat, stay, keeper)
                else:
                    raise TypeError(f"The actuator takes no {message.kind} message.")
            except (BrowserLost, CdpError, NoAnswer):
                seat.close()
                raise
            return [stay.redactor.record(result) for result in results]

    def give_up(self, message: Message, reason: str) -> Sequence[Message] | None:
        reason = f"{BROWSERS_FAILED} ({reason})"
        if isinstance(message, Replay):
            return [JudgeReplay(replay=message, run=Run(blocked_at=0, blocked_reason=reason))]
        if isinstance(message, Pursue):
            name, goal = message.card.name, message.card.goal
            result = MissionResult(
                name=name, goal=goal, outcome="not_run", end="error", reason=f"It was broken off: {reason}."
            )
            return [Pursued(name=message.name, result=result)]
        if not isinstance(message, Expand):
            return None
        trials = [Trial(key=action.key, result="unreachable", reason=reason) for action in message.actions]
        tally = Tally(notes=[f"Some controls of {message.url or 'the start page'} were given up: {reason}."])
        return [Expanded(seq=message.seq, trials=trials, tally=tally), Judge(seq=message.seq)]

    def _expand(
        self, message: Expand, work: Work, seat: Seat, stay: Stay, keeper: Keeper | None
    ) -> list[Message]:
        notebook, trials, evidence = Notebook(), [], []

        def explore() -> None:
            nonlocal trials, evidence
            surface = Surface(stay, work, notebook, lambda: stay.warm_context(seat.browser), is_proof=False)
            expansion = Expansion(Visitor(surface, keeper), message)
            trials, evidence = expansion.trials.trials, expansion.trials.evidence
            expansion.run()
            _park(surface, keeper)

        tally = _tally_of(explore, work, notebook, keeper)
        if tally.fatal or work.cancelled.is_set():
            stay.leave()
        expanded = Expanded(seq=message.seq, tester=self._vm_name, trials=trials, tally=tally)
        return [expanded, Judge(seq=message.seq, evidence=evidence)]

    def _replay(
        self, message: Replay, work: Work, seat: Seat, stay: Stay, keeper: Keeper | None
    ) -> list[Message]:
        notebook, run = Notebook(), Run(blocked_at=0, blocked_reason="the replay was called off")
        keeper = None if log_in(message.steps) else keeper

        def prove() -> None:
            nonlocal run
            with notebook.phase("proof"):
                surface = Surface(stay, work, notebook, fresh, is_proof=True)
                replaying = Replaying(Visitor(surface, keeper), message)
                replaying.carry_out()
                run = replaying.run
                if keeper:
                    keeper.keep(surface)

        with _fresh_contexts(stay, seat, locates_hangs=message.locates_hangs) as fresh:
            tally = _tally_of(prove, work, notebook, keeper)
        if tally.fatal:
            run = Run(blocked_at=0, blocked_reason=tally.fatal.message)
        return [JudgeReplay(replay=message, run=run), Tallied(replay_id=message.replay_id, tally=tally)]

    def _pursue(
        self, message: Pursue, work: Work, seat: Seat, stay: Stay, keeper: Keeper | None
    ) -> list[Message]:
        from appwalker_services.actuator.pursuit import Pursuit

        card, notebook = message.card, Notebook()
        keeper = None if logs_in(card) else keeper
        pursuit = Pursuit(card, model_for(self._settings, work) if card.needs_model else None)

        def pursue() -> None:
            surface = Surface(stay, work, notebook, fresh, is_proof=True)
            pursuit.carry_out(Visitor(surface, keeper))
            if keeper:
                keeper.keep(surface)

        with _fresh_contexts(stay, seat, locates_hangs=False) as fresh:
            tally = _tally_of(pursue, work, notebook, keeper) if pursuit.can_begin else Tally()
        pursued = Pursued(name=message.name, result=pursuit.result(tally.fatal), tally=tally)
        journey = pursuit.journey
        return [
            Examine(
                name=message.item_id,
                evidence=journey.evidence,
                excused=journey.excused,
                card=card,
                pursued=pursued,
            )
        ]

    @contextlib.contextmanager
    def _mission_seat(self) -> Iterator[Seat]:
        """A browser outside the pool, since a mission spends most of its time waiting for its model."""
        seat = Seat(self._settings)
        self._mission_seats.append(seat)
        try:
            yield seat
        finally:
            self._mission_seats.remove(seat)
            seat.close()


@contextlib.contextmanager
def _fresh_contexts(stay: Stay, seat: Seat, *, locates_hangs: bool) -> Iterator[Callable[[], Context]]:
    """Gives a way to get a context that has not been used."""
    contexts: list[Context] = []

    def fresh() -> Context:
        if not contexts or contexts[-1].origins or not contexts[-1].is_fit:
            contexts.append(stay.new_context(seat.browser))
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


def _tally_of(job: Callable[[], None], work: Work, notebook: Notebook, keeper: Keeper | None) -> Tally:
    fatal = None
    try:
        job()
    except Cancelled:
        pass
    except WalkFailure as failure:
        fatal = failure.fatal
    except AppWalkerError as error:
        fatal = Fatal(reason="no_browser", message=str(error))
    tally = notebook.tally()
    tally.fatal = fatal
    if fatal:
        work.board.halt(fatal.reason)
    if keeper:
        tally.logged_in, tally.login_steps = keeper.is_in, keeper.steps
    for write in tally.writes:
        write.maybe_repeated = work.attempt > 1
    return tally


def _park(surface: Surface, keeper: Keeper | None) -> None:
    """A page that is left open would go on polling and drawing."""
    context = surface.context
    with surface.notebook.phase("reset"), contextlib.suppress(CdpError):
        if keeper:
            keeper.keep(surface)
        if context.is_fit:
            surface.leave_page()
        if context.is_fit:
            surface.notebook.functions += surface.stay.functions.take(context)
            surface.blank()
    if not context.is_fit:
        surface.stay.leave()
