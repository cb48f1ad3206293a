"""Keeps one browser logged in to one walk's app."""

import re
from contextlib import AbstractContextManager

from appwalker.identity import look_of
from appwalker.login_pages import asks_for_login, entrances, offers_logout
from appwalker.records.login import Login, SavedSession
from appwalker.records.step import Step
from appwalker.records.surface import Observation
from appwalker_services.actuator.aftermath import Care
from appwalker_services.actuator.notebook import WalkFailure
from appwalker_services.actuator.reachability import check_opened
from appwalker_services.actuator.signing_in import LoginError, SigningIn
from appwalker_services.actuator.storage import saved_session
from appwalker_services.actuator.surface import Acted, Surface

ONE_AT_A_TIME = "Logins evict each other or rotate, so one browser worked at a time, proofs included."
_ROTATING = re.compile(r"refresh", re.IGNORECASE)

# On the walk's board.
_LOCK, _SESSION, _HOME, _LOGINS, _ALONE = "login", "session", "home", "logins", "one browser"


class Keeper:
    """Each browser has a login of its own where it can, so that none sees another's basket or messages."""

    def __init__(self, login: Login, app_url: str) -> None:
        self._login = login
        self._app_url = app_url
        self._can_sign_in = bool(login.steps or login.password)
        self._session: SavedSession | None = None
        self._number = 0
        self._entrances: set[str] = set()
        self._rotates = False
        self._harmless: set[str] = set()
        self.home = app_url
        """Where the walk starts: the app's URL, unless that is the login form for those logged in too."""
        self.in_memory = False
        """No load of a page keeps the login."""
        self.steps: list[Step] = []

    def reset(self, surface: Surface) -> None:
        """Give the surface a clean browser that is logged in."""
        board = surface.work.board
        if self._session is None:
            with board.lock(_LOCK), surface.notebook.phase("login"):
                self._establish(surface, "login_failed")
        elif board.get(_ALONE) and not surface.trail:
            self._adopt_shared(surface)
        else:
            self.keep(surface)
        surface.reset(self._session)

    def keep(self, surface: Surface) -> None:
        """Take over the tokens that the app has replaced."""
        if not (self._rotates and self._session and surface.trail and surface.context.is_fit):
            return
        if surface.page is None or not self._looks_out(surface.page):
            self._remember(surface, _refreshed(self._session, saved_session(surface.frames)))

    def after(self, surface: Surface, acted: Acted) -> None:
        """Where the login lives in memory, each new document needs it again."""
        if not (self.in_memory and acted.evidence.new_document and surface.context.is_fit):
            return
        surface.page = surface.page or surface.frames.observe()
        if self._looks_out(surface.page):
            trail = list(surface.trail)
            try:
                SigningIn(surface, self._login).from_here()
            except LoginError as error:
                raise WalkFailure(
                    "login_lost", f"The login was lost, and failed when repeated: {error}."
                ) from None
            surface.trail = trail
            acted.page, acted.evidence.url = surface.page, surface.page.url
            acted.evidence.look = look_of(surface.page)

    def suspects(self, acted: Acted) -> bool:
        if acted.evidence.look in self._harmless:
            return False
        denied = any(one.status == 401 and not one.ambient for one in acted.evidence.requests)
        return denied or bool(acted.page and self._looks_out(acted.page))

    def is_lost(self, surface: Surface, acted: Acted) -> bool:
        """Leaves the surface somewhere else."""
        if self.in_memory:
            return bool(acted.page and self._looks_out(acted.page))
        lost = not self._is_in(surface, self.home)
        if not lost and acted.page and self._looks_out(acted.page):
            self._harmless.add(acted.evidence.look)
        return lost

    def recover(self, surface: Surface, *, unexplained: bool) -> None:
        """`unexplained`: no action of this browser's can have ended the login."""
        board = surface.work.board
        with board.lock(_LOCK), surface.notebook.phase("login"):
            if unexplained:
                self._rotates = True
                if int(board.get(_LOGINS) or 0) != self._number:
                    self._go_alone(surface)
            if not self.in_memory:
                self._establish(surface, "login_lost")

    def undisturbed(self, surface: Surface) -> AbstractContextManager[object]:
        """Keeps the other browsers from logging in."""
        return surface.work.board.lock(_LOCK)

    def note_eviction(self, surface: Surface, number: int) -> None:
        """An action that seemed to end login `number` did not: another browser's login may have."""
        self._rotates = True
        if self._number > number + 1 or not self._can_sign_in:
            self._go_alone(surface)

    @property
    def number(self) -> int:
        """Counts the walk's logins, over all browsers."""
        return self._number

    def _establish(self, surface: Surface, failure: str) -> None:
        board, login = surface.work.board, self._login
        # A one-time code is good for one login, so that login is shared.
        shares = board.get(_ALONE) or login.totp_secret or not self._can_sign_in
        if shares and self._adopt_shared(surface) and self._holds(surface, self.home):
            return
        try:
            if not (login.session or not self._can_sign_in) or not self._use_given(surface):
                self._sign_in(surface)
        except LoginError as error:
            if failure == "login_lost":
                raise WalkFailure("login_lost", f"The login was lost for good: {error}.") from None
            raise WalkFailure("login_failed", f"The login failed: {error}.") from None
        self._number = int(board.get(_LOGINS) or 0) + 1
        board.set(_LOGINS, str(self._number))
        board.set(_HOME, self.home)

    def _use_given(self, surface: Surface) -> bool:
        given = self._login.session or SavedSession()
        self._remember(surface, given)
        holds = self._holds(surface, self._app_url)
        page = surface.page
        if holds and self._login.session and page and entrances(page) and not offers_logout(page):
            surface.reset()
            holds = self._open(surface, self._app_url).evidence.look != look_of(page)
        if holds and self._session != given and not self._can_sign_in:
            self._go_alone(surface)
        if not holds and not self._can_sign_in:
            what = "the saved login has expired" if self._login.session else "the headers were not accepted"
            raise LoginError(f"{what}: the app still asks to log in")
        return holds

    def _sign_in(self, surface: Surface) -> None:
        surface.reset()
        signing_in = SigningIn(surface, self._login)
        signing_in.from_the_start()
        self.steps, landing = signing_in.steps, surface.context.tab.url
        still_offered = {one.name for one in entrances(surface.page)} if surface.page else set()
        self._entrances = signing_in.entrances - still_offered
        self._remember(surface, saved_session(surface.frames))
        holding = next((url for url in (self._app_url, landing) if self._holds(surface, url)), None)
        self.home, self.in_memory = holding or self._app_url, holding is None

    def _holds(self, surface: Surface, url: str) -> bool:
        surface.reset(self._session)
        holds = self._is_in(surface, url)
        self.keep(surface)
        return holds

    def _is_in(self, surface: Surface, url: str) -> bool:
        acted = self._open(surface, url)
        if acted.outside and not acted.evidence.new_document:
            return False  # sent off to single sign-on
        check_opened(acted, with_status=False)
        return acted.evidence.status != 401 and not (acted.page and self._looks_out(acted.page))

    def _open(self, surface: Surface, url: str) -> Acted:
        return surface.act(Step(action_type="open_url", value=url), Care.ARRIVE)

    def _looks_out(self, page: Observation) -> bool:
        offered = bool(self._entrances) and any(one.name in self._entrances for one in entrances(page))
        return asks_for_login(page) or (offered and not offers_logout(page))

    def _remember(self, surface: Surface, session: SavedSession) -> None:
        self._session, text = session, session.model_dump_json()
        self._rotates = self._rotates or bool(_ROTATING.search(text))
        surface.stay.redactor.learn_session(session)
        surface.work.board.set(_SESSION, text)

    def _adopt_shared(self, surface: Surface) -> bool:
        board = surface.work.board
        if (text := board.get(_SESSION)) and (home := board.get(_HOME)):
            self._remember(surface, SavedSession.model_validate_json(text))
            self.home, self._number = home, int(board.get(_LOGINS) or 0)
            return True
        return False

    def _go_alone(self, surface: Surface) -> None:
        surface.work.board.set(_ALONE, "yes")
        surface.work.board.limit_browsers(1)
        surface.notebook.notes.append(ONE_AT_A_TIME)


def _refreshed(known: SavedSession, live: SavedSession) -> SavedSession:
    """The known names with their present values. What the walk itself has stored stays out."""
    fresh = known.model_copy(deep=True)
    values = {cookie.name: cookie for cookie in live.cookies}
    fresh.cookies = [
        values[one.name] if one.name in values and values[one.name].value != one.value else one
        for one in known.cookies
    ]
    for origin in fresh.origins:
        for now in (one for one in live.origins if one.origin == origin.origin):
            origin.local = {name: now.local.get(name, value) for name, value in origin.local.items()}
            origin.session = {name: now.session.get(name, value) for name, value in origin.session.items()}
    return fresh
