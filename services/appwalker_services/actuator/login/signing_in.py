"""Goes through a login, by the user's scenario or from the user name and password alone."""

import base64
import time
from collections.abc import Callable
from urllib.parse import urljoin

from appwalker.records.login import Login
from appwalker.records.step import Step
from appwalker.records.surface import Observation
from appwalker.web import login_pages
from appwalker.web.identity import fingerprint_of
from appwalker.web.login_pages import LoginForm, entrances, login_form, offers_logout
from appwalker.web.urls import local_part, origin_of
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.after_action import Capture
from appwalker_services.actuator.session.reachability import check_opened
from appwalker_services.actuator.session.session import Session
from appwalker_services.actuator.session.step_loop import run_steps
from appwalker_services.actuator.session.submits import WatchedForm
from appwalker_services.actuator.session.surface import Surface

MAX_PAGES = 14
_MAX_MENUS = 3
_LINGER_S = 5.0
_LINGER_PAUSE_S = 0.2
_USUAL_PATHS = ("login", "/login", "/signin", "/users/sign_in", "/accounts/login/", "/auth/login")


class LoginError(Exception):
    """The message names the cause."""


class SigningIn:
    def __init__(self, surface: Surface, login: Login, capture: Capture = Capture.PAGE) -> None:
        """`capture` is for the steps that may end the login, so that the page behind it is audited."""
        self._surface = surface
        self._session = Session(surface)
        self._login = login
        self._capture = capture
        self._app_url = surface.cache.job.app_url
        self._given: set[str] = set()
        """The placeholders that were typed."""
        self._clicked: set[str] = set()
        self.steps: list[Step] = []
        self.last: Acted | None = None
        self._form: WatchedForm | None = None
        """As it was before the last step."""

    def from_the_start(self) -> None:
        steps, url = self._login.steps, self._login.login_url or self._app_url
        if not steps or steps[0].action_type != "open_url":
            opened = self._do(Step(action_type="open_url", value=url))
            if opened.evidence.status == 200:
                self._linger_while(lambda: not self._page.controls)
            wants_basic_auth = opened.evidence.status == 401 or opened.failure == "authentication"
            if wants_basic_auth and not (steps or login_form(self._page) or entrances(self._page)):
                if not self._use_basic_auth(url):
                    self._seek_or_explain("the app answers 401 to the user name and password")
                return
        self.from_here()

    def by_single_sign_on(self, url: str) -> None:
        """The provider may still know the browser, and send it straight back."""
        self.last = self._session.act(Step(action_type="open_url", value=url), self._capture, trusted=True)
        if login_pages.asks_for_login(self._page):
            self.from_here()

    def from_here(self) -> None:
        if self._login.steps:
            self._follow_scenario()
        else:
            self._find_the_way()

    @property
    def typed_code(self) -> bool:
        return any("{{totp}}" in (step.value or "") for step in self.steps)

    def refusal(self) -> str | None:
        """For where the form is gone, and yet nothing shows that the login worked."""
        if not (self.last and self._form) or offers_logout(self._page):
            return None
        sent = self._form.judge(self.last, self._surface.page, is_login=True)
        post = next((one for one in self.last.evidence.requests if one.method == "POST"), None)
        status = (post.status or 0) if post and not post.redirects else 0
        if sent.outcome != "rejected" and not (sent.outcome == "broke" and status >= 500):
            return None
        if post and status >= 400 and all(one.origin == "server" for one in sent.complaints):
            return f"{local_part(post.url).partition('?')[0]} answers {status}"
        return f'{self._where} says "{sent.complaints[0].message[:160]}"' if sent.complaints else sent.reason

    @property
    def _page(self) -> Observation:
        return self._surface.page or Observation(url=self._surface.driver.window.url)

    @property
    def _where(self) -> str:
        return local_part(self._page.url).partition("?")[0]

    def _follow_scenario(self) -> None:
        done = run_steps(self._surface, self._login.steps, lambda _, step: self._do(step), check=self._unmet)
        if done.obstacle:
            raise LoginError(self._rejection(done.obstacle))
        if any(one.field and one.field.kind == "password" for one in self._page.controls):
            self._surface.linger()
        if self._asks_for_password():
            raise LoginError(self._rejection("the login form is still shown after the scenario's steps"))

    def _unmet(self, step: Step) -> str | None:
        text, driver = step.value or "", self._surface.driver
        if step.action_type != "assert_text" or text in driver.text():
            return None
        self._surface.linger()
        return None if text in driver.text() else f'after its steps the page does not show "{text}"'

    def _asks_for_password(self) -> bool:
        form = login_form(self._page)
        return bool(form and form.password and not offers_logout(self._page))

    def _seek_or_explain(self, cause: str) -> None:
        try:
            self._find_the_way()
        except LoginError:
            if self._given:
                raise
            raise LoginError(cause) from None

    def _find_the_way(self) -> None:
        urls = [urljoin(self._app_url, path) for path in _USUAL_PATHS]
        urls = [] if self._login.login_url else list(dict.fromkeys(urls))
        for _ in range(MAX_PAGES):
            if form := self._next_form():
                self._submit(form)
            elif "password" in self._given:
                return
            elif self._go_further():
                continue
            elif urls and not self._given:
                self.steps.clear()
                self._do(Step(action_type="open_url", value=urls.pop(0)))
            else:
                break
        if self._given:
            raise LoginError(self._rejection("no password was asked for after the user name"))
        raise LoginError(
            "no login form was found. Name its page with --login-url, use --login-scenario, "
            "or for single sign-on save a login with `appwalker login`"
        )

    def _next_form(self) -> LoginForm | None:
        page = self._page
        if "password" not in self._given:
            form = login_form(page, under_way=bool(self._given), sought=not entrances(page))
            # A first step may send a code or a link unless the password is asked for.
            return None if form and not form.password and self._unclicked_way_to_password() else form
        form = login_form(page, under_way=True)
        if form and form.code and not form.password:
            return form  # this page may offer to log out, too
        return None if offers_logout(page) else form

    def _unclicked_way_to_password(self) -> bool:
        ways = login_pages.ways_to_password(self._page)
        return any(way.selector not in self._clicked and not way.submits for way in ways)

    def _go_further(self) -> bool:
        """Towards a form: by an entrance, or else by a menu that may hold one."""
        page = self._page
        ways = [*login_pages.ways_to_password(page), *entrances(page)]
        menus = [] if self._given else login_pages.account_menus(page)[:_MAX_MENUS]
        for control in (*ways, *menus):
            if control.selector not in self._clicked:
                self._clicked.add(control.selector)
                acted = self._session.act(control.step("click"), trusted=control in ways)
                if acted.result == "done":
                    self.steps += acted.steps
                    return True
        return False

    def _submit(self, form: LoginForm) -> None:
        login, scope, url = self._login, self._surface.scope, self._page.url
        if not (scope.is_app(url) or origin_of(url) == origin_of(login.login_url or "")):
            raise LoginError(
                f"its form is on {origin_of(url)}, outside the app. Name that with --login-url, "
                "or save a login with `appwalker login`"
            )
        if form.code and not form.password and not login.totp_secret:
            raise LoginError("the app asks for a one-time code, and no TOTP secret was given")
        if form.user and not login.username and not (form.user.field and form.user.field.value):
            raise LoginError("the app asks for a user name, and none was given")
        wanted = {
            "username": form.user if login.username else None,
            "password": form.password,
            "totp": form.code if login.totp_secret else None,
        }
        fields = {name: control for name, control in wanted.items() if control}
        if not fields or fields.keys() <= self._given:
            raise LoginError(self._rejection("the app did not accept it"))
        for box in form.consents:
            self._do(box.step("check"))
        look = fingerprint_of(self._page)
        for name, control in fields.items():
            self._do(control.step("fill", "{{" + name + "}}"))
            self._given.add(name)
        if "totp" in fields and (fingerprint_of(self._page) != look and not self._next_form()):
            return  # the last digit sent the form
        look, last = fingerprint_of(self._page), list(fields.values())[-1]
        self._do(form.submit.step("click") if form.submit else last.step("press", "Enter"))
        self._linger_while(
            lambda: fingerprint_of(self._page) == look or ("password" in fields and self._asks_for_password())
        )

    def _linger_while(self, is_waiting: Callable[[], bool]) -> None:
        """Only a message on the page says at once that there is nothing to wait for."""
        deadline = time.monotonic() + _LINGER_S
        while is_waiting() and time.monotonic() < deadline:
            self._surface.linger()
            if self._page.complaints or self._surface.work.cancelled.wait(_LINGER_PAUSE_S):
                return

    def _use_basic_auth(self, url: str) -> bool:
        cache = self._surface.cache
        if any(name.lower() == "authorization" for name in self._login.headers):
            return False
        pair = f"{self._login.username or ''}:{self._login.password or ''}"
        token = base64.b64encode(pair.encode()).decode()
        cache.redactor.learn(token)
        cache.headers["Authorization"] = f"Basic {token}"
        self._surface.driver.apply_headers()
        opened = self._do(Step(action_type="open_url", value=url))
        if opened.evidence.status == 401 or opened.failure:
            del cache.headers["Authorization"]
            return False
        self.steps.clear()
        return True

    def _do(self, step: Step) -> Acted:
        is_on_the_way = step.action_type in ("open_url", "check") or step.value == "{{username}}"
        key = next((one.form for one in self._page.controls if one.selector == step.selector), "")
        form = None if step.action_type == "open_url" else WatchedForm(self._surface, key)
        acted = self._session.act(step, Capture.PAGE if is_on_the_way else self._capture, trusted=True)
        if step.action_type == "open_url" and acted.failure != "authentication":
            check_opened(acted, with_status=False)
        if acted.result != "done":
            raise LoginError(self._rejection(f"a step could not be carried out: {acted.reason}"))
        self.steps += acted.steps
        self.last, self._form = acted, form
        return acted

    def _rejection(self, fallback: str) -> str:
        if said := next(iter(self._page.alerts + self._page.complaints), None):
            return f'{self._where} says "{said[:160]}"'
        return self.refusal() or f"{fallback} (at {self._where})"
