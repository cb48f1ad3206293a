"""What every job needs: a session in a warm or a fresh driver, and a tally of how it went."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from appwalker.errors import AppWalkerError
from appwalker.records.exploration import Fatal, Tally
from appwalker.runtime.app_process import await_reset
from appwalker.runtime.service import Work
from appwalker.storage.stores import StoreError
from appwalker_services.actuator.driver import Cancelled, DeviceTrouble, PageChanged, Platform
from appwalker_services.actuator.login.entry import obstacle_to_entry
from appwalker_services.actuator.login.manager import LoginManager
from appwalker_services.actuator.login.own_login import OwnLogin
from appwalker_services.actuator.login.session import session_on
from appwalker_services.actuator.session.job_log import JobLog, WalkFailure
from appwalker_services.actuator.session.outages import watching
from appwalker_services.actuator.session.session import Session
from appwalker_services.actuator.session.surface import Provide, Surface
from appwalker_services.actuator.session.walk_cache import LeashedDriver, WalkCache


@dataclass
class BrowserJob:
    work: Work
    platform: Callable[[], Platform]
    cache: WalkCache
    login: LoginManager | None
    own_login: OwnLogin
    log: JobLog = field(default_factory=JobLog)
    _fatal: Fatal | None = None

    def join_walk(self) -> None:
        """Take up the login that the walk has got by itself, if it has."""
        if self.login is None and not obstacle_to_entry(self.work.job):
            self.own_login.catch_up(self.work.board)
            self.login = self.own_login.manager

    def get_in(self) -> str | None:
        """Get a login where none was given. Returns why there is still none."""
        if self.login is None and (obstacle := obstacle_to_entry(self.work.job)):
            return obstacle
        if self.login is None and self.own_login.entry is None:
            self.explore(lambda session: self.own_login.seek(session.surface))
            self.join_walk()
        note = self.own_login.entry.note if self.own_login.entry else ""
        return None if self.login else note or "the app offers no demo account and no sign-up at its start"

    def explore(self, task: Callable[[Session], None]) -> None:
        """In the walk's warm driver."""
        with self._noting_failure():
            session = self._session(lambda: self.cache.warm_driver(self.platform()), is_proof=False)
            with watching(session.surface):
                task(session)
            self._park(session)
        if self._fatal or self.work.cancelled.is_set():
            self.cache.close()

    def prove(
        self,
        task: Callable[[Session], None],
        *,
        logs_itself_in: bool,
        locates_hangs: bool = False,
        resets: bool = True,
    ) -> None:
        """Each reset gives the task a driver that has not been used.

        With `resets`, the app's data is first put back, where the user has a command for that.
        """
        self.login = None if logs_itself_in else self.login
        drivers: list[LeashedDriver] = []

        def fresh() -> LeashedDriver:
            if not drivers or drivers[-1].is_used or not drivers[-1].driver.is_fit:
                drivers.append(self.cache.new_driver(self.platform(), locates_hangs=locates_hangs))
                for used in drivers[-2:-1]:
                    used.driver.close()
            return drivers[-1]

        try:
            with self._noting_failure():
                if resets:
                    self._reset_app()
                session = self._session(fresh, is_proof=True)
                with watching(session.surface):
                    task(session)
                session.keep_login()
        finally:
            for last in drivers[-1:]:
                last.driver.close()

    def tally(self) -> Tally:
        tally = self.log.tally()
        tally.fatal = self._fatal
        if self.login:
            tally.logged_in, tally.login_steps = self.login.is_in, self.login.steps
            tally.used_login = self.login.has_state
        self.own_login.enter_in(tally)
        for write in tally.writes:
            write.maybe_repeated = self.work.attempt > 1
        return tally

    def _reset_app(self) -> None:
        try:
            await_reset(self.work)
        except AppWalkerError as error:
            raise WalkFailure("unreachable", str(error)) from None

    def _session(self, provide: Provide, *, is_proof: bool) -> Session:
        return session_on(Surface(self.cache, self.work, self.log, provide, is_proof=is_proof), self.login)

    @contextlib.contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except Cancelled:
            pass
        except WalkFailure as failure:
            self._fatal = failure.fatal
        except DeviceTrouble as trouble:
            self._fatal = Fatal(reason="unreachable", message=str(trouble))
        except StoreError as error:
            self._fatal = Fatal(reason="internal_error", message=str(error))
        except AppWalkerError as error:
            self._fatal = Fatal(reason="no_browser", message=str(error))
        if self._fatal:
            self.work.board.halt(self._fatal.reason)

    def _park(self, session: Session) -> None:
        driver = session.surface.driver
        with self.log.phase("reset"), contextlib.suppress(PageChanged):
            session.keep_login()
            if driver.is_fit:
                driver.freeze()
            if driver.is_fit:
                self.log.functions += self.cache.functions.news(driver.functions_run())
                driver.blank()
                session.surface.collect()  # what the page has sent as it was left
        if not driver.is_fit:
            self.cache.close()
