"""One login: how it is had, and how to tell that it still holds."""

import re
from typing import NamedTuple

from pydantic import BaseModel

from appwalker.records.databases import Database
from appwalker.records.login import Login, SavedSession
from appwalker.records.step import Step
from appwalker.records.surface import Observation
from appwalker.secrets.redaction import holds_token
from appwalker.secrets.values import record_holds_token
from appwalker.text.masking import mask
from appwalker.web.login_pages import asks_for_login, entrances, is_login_wall, offers_logout
from appwalker.web.scope import Scope
from appwalker.web.urls import local_part, rough_route
from appwalker_services.actuator.driver import Cancelled
from appwalker_services.actuator.login.signing_in import LoginError, SigningIn
from appwalker_services.actuator.login.walls import look_of
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.placeholders import seconds_to_next_code
from appwalker_services.actuator.session.reachability import check_opened
from appwalker_services.actuator.session.session import Session
from appwalker_services.actuator.session.surface import Surface

_DENIALS = (401, 403, 419, 440)
_CALLS = ("document", "xhr", "fetch")
_REFRESH_TOKEN = re.compile(r"refresh.?token|\brefresh\b", re.IGNORECASE)


class LoginState(BaseModel):
    session: SavedSession
    home: str
    """Where the walk starts: the app's URL, unless that asks those who are logged in to log in."""
    probe: str
    """The page that shows whether the login holds."""
    steps: list[Step] = []
    number: int = 0
    """Counts the walk's logins, over all browsers."""
    in_memory: bool = False
    """No load of a page keeps the login."""
    rotates: bool = False
    """The app replaces its tokens, and may then refuse the old ones."""

    is_proven: bool = False
    """The app offers a password or a session to log out, or shows what it does not show a stranger."""

    # What the probe shows while the login holds.
    shows_logout: bool = False
    entrances: set[str] = set()
    denied: set[str] = set()
    walls: set[str] = set()
    """The looks of pages that ask for an account in other ways than by a login form."""

    def looks_out(self, page: Observation) -> bool:
        if offers_logout(page):
            return False
        if self.walls and look_of(page) in self.walls:
            return True
        return asks_for_login(page) or any(one.name not in self.entrances for one in entrances(page))

    def is_doubted_by(self, acted: Acted) -> bool:
        """Whether an action, on any page, met with what a lost login looks like."""
        if acted.evidence.met_injected_failure:
            return False
        if _denials(acted) - self.denied or was_sent_away(acted):
            return True
        return bool(acted.page and self.looks_out(acted.page))

    def holds(self, surface: Surface) -> bool:
        """In the browser as it is. Leaves the surface on the probe."""
        acted = _open(surface, self.probe)
        if self._is_missed_by(acted) and acted.page and not asks_for_login(acted.page):
            surface.linger()
            acted.page = surface.page
        return not self._is_missed_by(acted)

    def survives_reset(self, surface: Surface) -> bool:
        surface.reset(self.session)
        holds = self.holds(surface)
        if holds and self.rotates:
            self.renew(surface)
        return holds

    def renew(self, surface: Surface) -> None:
        """Take over the tokens that the app has replaced."""
        self.session = _refreshed(self.session, surface.driver.saved_session())
        surface.cache.redactor.learn_session(self.session)

    def _is_missed_by(self, probed: Acted) -> bool:
        lacks_logout = self.shows_logout and probed.page is not None and not offers_logout(probed.page)
        return lacks_logout or self.is_doubted_by(probed)

    def learn_signs(self, probed: Acted) -> None:
        self.denied = _denials(probed)
        if probed.page:
            self.shows_logout = offers_logout(probed.page)
            self.entrances = {one.name for one in entrances(probed.page)}


def sign_in(surface: Surface, login: Login) -> LoginState:
    signing_in = _go_through(surface, login)
    app_url, landing, refusal = surface.cache.job.app_url, surface.driver.window.url, signing_in.refusal()
    session, landed = surface.driver.saved_session(), surface.observed()
    surface.cache.redactor.learn_session(session)
    state = LoginState(session=session, home=app_url, probe=app_url, steps=signing_in.steps)
    state.walls = surface.cache.walls
    state.entrances = {one.name for one in entrances(surface.page)} if surface.page else set()
    state.in_memory = not _find_home(surface, state, landing)
    state.rotates = _has_refresh_token(session) or state.session.origins != session.origins
    if refusal and not state.shows_logout and (state.in_memory or state.entrances):
        raise LoginError(refusal)
    gave_password = any(step.value == "{{password}}" for step in signing_in.steps)
    is_confirmed = gave_password and (state.shows_logout or offers_logout(landed))
    if state.in_memory and not is_confirmed and _is_dead_end(signing_in.last, landed):
        raise LoginError(
            f"{local_part(landing).partition('?')[0]} leads nowhere, and the app still asks to log in"
        )
    state.is_proven = is_confirmed or state.in_memory or _is_let_in(surface, state, [state.probe, landing])
    if state.entrances and not (state.is_proven or state.shows_logout or _holds_anything(session)):
        raise LoginError("the app still offers to log in, and shows what it shows a stranger")
    return state


def use_given(surface: Surface, login: Login) -> LoginState:
    """A saved login, or headers alone."""
    app_url, given = surface.cache.job.app_url, login.session or SavedSession()
    state = LoginState(session=given, home=app_url, probe=app_url, rotates=_has_refresh_token(given))
    probed = _visit(surface, state, app_url)
    if not _is_shut(probed):
        state.learn_signs(probed)
        state.is_proven = bool(login.session and state.shows_logout) or _is_let_in(surface, state, [app_url])
    seems_out = not (state.is_proven or state.shows_logout) and (state.entrances or state.denied)
    is_needed = login.session or (probed.page and is_login_wall(probed.page))
    if _is_shut(probed) or (is_needed and seems_out):
        what = "the saved login has expired" if login.session else "the headers were not accepted"
        raise LoginError(f"{what}: the app still asks to log in")
    if state.session != given and not state.rotates:
        # Many apps write their cookie anew with each answer, and still take the old one.
        state.rotates = not state.model_copy(update={"session": given}).survives_reset(surface)
    return state


def _go_through(surface: Surface, login: Login, *, with_new_code: bool = False) -> SigningIn:
    surface.reset(surface.cache.storage)
    signing_in = SigningIn(surface, login)
    try:
        signing_in.from_the_start()
    except LoginError:
        if with_new_code or not (signing_in.typed_code and login.totp_secret):
            raise
        # A code is good for one login, and an earlier one may have used it.
        if surface.work.cancelled.wait(seconds_to_next_code(login.totp_secret)):
            raise Cancelled from None
        return _go_through(surface, login, with_new_code=True)
    return signing_in


def _find_home(surface: Surface, state: LoginState, landing: str) -> bool:
    """False where no page takes the session."""
    app_url, found = state.home, False
    for url in dict.fromkeys((app_url, landing)):
        if not surface.scope.may_open(url):
            continue
        probed = _visit(surface, state, url)
        is_error = url != app_url and (probed.evidence.status or 200) >= 400
        if is_error or _is_shut(probed) or (probed.page and state.looks_out(probed.page)):
            continue
        state.home, state.probe, found = state.home if found else url, url, True
        state.learn_signs(probed)
        # A public start page looks the same to all, and the page that a login leads to seldom does.
        if state.shows_logout:
            break
    if state.home != app_url:
        note = f"The start page asks everyone to log in, so the walk began at {local_part(state.home)}."
        surface.job_log.notes.append(note)
    return found


def _visit(surface: Surface, state: LoginState, url: str) -> Acted:
    surface.reset(state.session)
    acted = _open(surface, url)
    if not _is_shut(acted):
        state.renew(surface)
    return acted


def _holds_anything(session: SavedSession) -> bool:
    return bool(session.cookies) or any(origin.size for origin in session.origins)


def _is_dead_end(sent: Acted | None, page: Observation) -> bool:
    """A login that lives in a page's memory posts no page, so this answer is the server's refusal."""
    answer = sent.document if sent else None
    return bool(answer and answer.method == "POST" and not answer.redirects) and len(page.controls) <= 1


def _is_let_in(surface: Surface, state: LoginState, urls: list[str]) -> bool:
    """Whether one of these pages shows the login what it does not show a stranger."""
    for url in filter(surface.scope.may_open, dict.fromkeys(urls)):
        ours, theirs = _view(surface, _visit(surface, state, url)), _view_of_stranger(surface, url)
        # A page's text may be another at each load.
        if ours.signs != theirs.signs or (ours != theirs and theirs == _view_of_stranger(surface, url)):
            return True
    return False


class _View(NamedTuple):
    signs: tuple[bool, set[str], set[str]]
    """Whether it is shut, what was denied, and the offers to log in."""
    look: str
    text: str


def _view(surface: Surface, opened: Acted) -> _View:
    page, is_shut = opened.page, _is_shut(opened) or opened.failure is not None
    signs = is_shut, _denials(opened), {one.name for one in entrances(page)} if page else set()
    return _View(signs, opened.evidence.look, mask(surface.driver.text()) if page and not is_shut else "")


def _view_of_stranger(surface: Surface, url: str) -> _View:
    headers = surface.cache.headers
    given = dict(headers)
    headers.clear()
    try:
        surface.reset()
        return _view(surface, Session(surface).act(Step(action_type="open_url", value=url)))
    finally:
        headers.update(given)
        if given and surface.driver.is_fit:
            surface.driver.apply_headers()


def _open(surface: Surface, url: str) -> Acted:
    acted = Session(surface).act(Step(action_type="open_url", value=url))
    if not (was_sent_away(acted) or acted.evidence.status == 401):
        check_opened(acted, with_status=False)
    return acted


def _is_shut(acted: Acted) -> bool:
    page = acted.page
    is_denied = acted.evidence.status in _DENIALS and not (page and offers_logout(page))
    return is_denied or was_sent_away(acted) or bool(page and asks_for_login(page))


def was_sent_away(acted: Acted) -> bool:
    """To single sign-on, as an address that carries the way back shows."""
    opened = acted.step.action_type == "open_url"
    return any(opened or re.search(r"redirect_uri|SAMLRequest|service=", url) for url in acted.outside)


def _denials(acted: Acted) -> set[str]:
    """The routes of the app that turned the action down."""
    app = Scope([acted.evidence.url])
    denied = (one for one in acted.evidence.requests if one.status in _DENIALS and not one.ambient)
    return {rough_route(one.url) for one in denied if one.kind in _CALLS and app.is_app(one.url)}


def _refreshed(known: SavedSession, live: SavedSession) -> SavedSession:
    """The known tokens with their present values. What the walk itself has stored stays out."""
    fresh = known.model_copy(deep=True)
    for index, cookie in enumerate(known.cookies):
        namesakes = [one for one in live.cookies if one.name == cookie.name]
        if namesakes and all(one.value != cookie.value for one in namesakes):
            now = max(namesakes, key=lambda one: (one.domain == cookie.domain, one.path == cookie.path))
            if now.http_only or holds_token(now.name, now.value):
                fresh.cookies[index] = now
    for origin in fresh.origins:
        for stored in (one for one in live.origins if one.origin == origin.origin):
            origin.local |= _tokens_of(stored.local, origin.local)
            origin.session |= _tokens_of(stored.session, origin.session)
            _refresh_records(origin.indexed_db, stored.indexed_db)
    return fresh


def _refresh_records(known: list[Database], live: list[Database]) -> None:
    tokens = {
        (database.name, store.name, key): record
        for database in live
        for store, key, record in database.entries()
        if record_holds_token(store, key, record)
    }
    for database in known:
        for store in database.stores:
            store.records = [
                tokens.get((database.name, store.name, store.key_of(one)), one) for one in store.records
            ]


def _tokens_of(live: dict[str, str], known: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in live.items() if name in known and holds_token(name, value)}


def _has_refresh_token(session: SavedSession) -> bool:
    return _REFRESH_TOKEN.search(session.model_dump_json()) is not None
