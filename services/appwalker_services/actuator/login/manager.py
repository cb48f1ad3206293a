"""Keeps one browser logged in to one walk's app."""

from appwalker.records.login import Login
from appwalker.records.step import Step
from appwalker_services.actuator.login.logout_controls import LogoutControls, name_of
from appwalker_services.actuator.login.signing_in import LoginError, SigningIn
from appwalker_services.actuator.login.state import LoginState, sign_in, use_given, was_sent_away
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.after_action import Capture
from appwalker_services.actuator.session.job_log import WalkFailure
from appwalker_services.actuator.session.pacing import Disturbed
from appwalker_services.actuator.session.session import Session
from appwalker_services.actuator.session.step_loop import run_steps
from appwalker_services.actuator.session.surface import Surface

ONE_AT_A_TIME = "Logins evict each other or rotate, so one browser worked at a time, proofs included."

# Names in the walk's shared state.
_LOCK, _NEWEST, _ALONE = "login", "newest login", "one browser"


class LoginManager:
    """Each browser has a login of its own where it can, so that none sees another's basket or messages."""

    def __init__(self, login: Login) -> None:
        self._login = login
        self._can_sign_in = bool(login.steps or login.password)
        self._state: LoginState | None = None
        self._is_lost = False
        self._rotates = False
        self._false_alarms: set[tuple[str, str]] = set()
        self.logout_controls = LogoutControls()

    @property
    def has_state(self) -> bool:
        return self._state is not None

    @property
    def is_in(self) -> bool:
        """Something has shown that the login took."""
        return self._state is not None and self._state.is_proven

    @property
    def steps(self) -> list[Step]:
        return self._state.steps if self._state else []

    @property
    def state(self) -> LoginState:
        assert self._state, "a reset comes first"
        return self._state

    def reset(self, surface: Surface) -> None:
        """Give the surface a clean browser that is logged in."""
        shared = surface.work.board
        if self._state is None or self._is_lost:
            with shared.lock(_LOCK), surface.job_log.phase("login"):
                if self._is_lost:
                    self._recover(surface)
                else:
                    self._enter(surface)
        elif not surface.trail and shared.get(_ALONE):
            self._state = _newest(surface) or self._state
        else:
            self.keep(surface)
        self.logout_controls.catch_up(shared)
        surface.reset(self.state.session)

    def log_in_apart(self, surface: Surface) -> None:
        """With a login that is shared with no other browser. Raises `Disturbed` where there can be none."""
        if not self._login.password or self._login.totp_secret:
            raise Disturbed("it needs a login of its own, which takes a password and no one-time code")
        try:
            with surface.job_log.phase("login"):
                surface.reset(sign_in(surface, self._login).session)
        except LoginError as error:
            raise Disturbed(f"it could not get a login of its own: {error}") from None

    def keep(self, surface: Surface) -> None:
        """Before the browser is cleared: take over the tokens that the app has replaced."""
        state = self._state
        if not (state and state.rotates and surface.trail and surface.driver.is_fit):
            return
        if not self._is_lost and not (surface.page and state.looks_out(surface.page)):
            state.renew(surface)
            if (newest := _newest(surface)) and newest.number == state.number:
                surface.work.board.set(_NEWEST, state.model_dump_json())

    def after(self, surface: Surface, acted: Acted, capture: Capture) -> None:
        """Where the login lives in memory, each new document needs it again."""
        is_load = acted.evidence.new_document or acted.step.action_type == "open_url"
        if not (self.state.in_memory and is_load and surface.driver.is_fit):
            return
        surface.page = surface.page or surface.driver.observe()
        if not (was_sent_away(acted) or self.state.looks_out(surface.page)):
            return
        trail, signing_in = list(surface.trail), SigningIn(surface, self._login, capture)
        try:
            if was_sent_away(acted):
                url = acted.document.url if acted.document and not acted.evidence.new_document else None
                signing_in.by_single_sign_on(url or acted.evidence.url)
            else:
                signing_in.from_here()
        except LoginError as error:
            raise WalkFailure("login_lost", f"The login was lost for good: {error}.") from None
        assert signing_in.last
        kept = ("control", "reach", "url_before", "effects")
        update = {name: getattr(acted.evidence, name) for name in kept} | {"new_document": True}
        acted.evidence = signing_in.last.evidence.model_copy(update=update)
        acted.page, acted.outside, surface.trail = surface.page, [], trail

    def check(self, surface: Surface, acted: Acted) -> bool:
        """Returns whether the surface is still where the action left it. Raises where the login is lost."""
        state, alarm = self.state, (name_of(acted.step), acted.evidence.look)
        if alarm in self._false_alarms or not state.is_doubted_by(acted):
            return True
        if not self._holds_now(surface):
            self._is_lost = True
            raise Disturbed("the login kept ending")
        # A login page that is open to all is where every link leads once the login is lost.
        self._false_alarms.add(alarm)
        return state.in_memory

    def _holds_now(self, surface: Surface) -> bool:
        if self.state.in_memory:
            return not (surface.page and self.state.looks_out(surface.page))
        return self.state.holds(surface)

    def _enter(self, surface: Surface) -> None:
        shared, login, newest = surface.work.board, self._login, _newest(surface)
        # A one-time code is good for one login, so that login is shared.
        shares = login.totp_secret or not self._can_sign_in or shared.get(_ALONE)
        if shares and newest and (newest.in_memory or newest.survives_reset(surface)):
            self._state = newest
        else:
            self._state = self._admit(surface, is_first=newest is None)
            self._state.number = newest.number + 1 if newest else 1
        self._state.rotates |= self._rotates
        shared.set(_NEWEST, self._state.model_dump_json())
        if shares and self._state.rotates:
            _go_alone(surface)

    def _admit(self, surface: Surface, *, is_first: bool) -> LoginState:
        try:
            if not self._can_sign_in:
                return use_given(surface, self._login)
            if self._login.session and is_first:
                try:
                    return use_given(surface, self._login)
                except LoginError:
                    surface.job_log.notes.append("The saved login has expired, so the walk logged in anew.")
            return sign_in(surface, self._login)
        except LoginError as error:
            if not self._is_lost:
                raise WalkFailure("login_failed", f"The login failed: {error}.") from None
            after = f' after "{last}"' if (last := self.logout_controls.latest) else ""
            raise WalkFailure("login_lost", f"The login was lost for good{after}: {error}.") from None

    def _recover(self, surface: Surface) -> None:
        """Log in again, and find out what ended the login, so that it does not happen again."""
        newest = _newest(surface)
        was_overtaken = newest is not None and newest.number != self.state.number
        if not self.state.in_memory:
            self._enter(surface)
        if was_overtaken and (surface.work.board.get(_ALONE) or self._evicts(surface)):
            _go_alone(surface)
        elif not self.logout_controls.identify(surface, lambda steps: self._ends_login(surface, steps)):
            # It has expired, or its tokens rotate under names that do not say so.
            self._rotates = self.state.rotates = True
            if not self._can_sign_in:
                _go_alone(surface)
        self._is_lost = False

    def _evicts(self, surface: Surface) -> bool:
        """Whether a new login ends the one before. Tried once in a walk."""
        earlier, shared = self.state, surface.work.board
        can_try = self._can_sign_in and not (earlier.in_memory or self._login.totp_secret)
        if not (can_try and shared.first("eviction")):
            return False
        self._enter(surface)
        return not earlier.survives_reset(surface)

    def _ends_login(self, surface: Surface, steps: list[Step]) -> bool:
        surface.reset(self.state.session)

        def act(_: int, step: Step) -> Acted:
            acted = Session(surface).act(step)
            if acted.result == "done":
                self.after(surface, acted, Capture.PAGE)
            return acted

        if run_steps(surface, steps, act).obstacle or not surface.driver.is_fit:
            return False
        if self._holds_now(surface):
            self.state.renew(surface)
            return False
        if not self.state.in_memory:
            self._enter(surface)
        return True


def manager_for(login: Login | None) -> LoginManager | None:
    """A secret in a URL is no login."""
    return LoginManager(login) if login and login.has_credentials else None


def _newest(surface: Surface) -> LoginState | None:
    if not (text := surface.work.board.get(_NEWEST)):
        return None
    state = LoginState.model_validate_json(text)
    surface.cache.redactor.learn_session(state.session)
    return state


def _go_alone(surface: Surface) -> None:
    surface.work.board.set(_ALONE, "yes")
    surface.work.board.limit_browsers(1)
    surface.job_log.notes.append(ONE_AT_A_TIME)
