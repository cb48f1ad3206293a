"""Goes through a login, by the user's scenario or from the user name and password alone."""

import base64
from urllib.parse import urljoin

from appwalker.identity import look_of
from appwalker.login_pages import LoginForm, entrances, login_form, offers_logout
from appwalker.records.login import Login
from appwalker.records.step import Step
from appwalker.records.surface import Observation
from appwalker.urls import local_part, origin_of
from appwalker_services.actuator.aftermath import Care
from appwalker_services.actuator.reachability import check_opened
from appwalker_services.actuator.surface import Acted, Surface

MAX_PAGES = 8
_USUAL_PATHS = ("/login", "/signin", "/users/sign_in", "/accounts/login/")


class LoginError(Exception):
    """The message names the cause."""


class SigningIn:
    def __init__(self, surface: Surface, login: Login) -> None:
        self._surface = surface
        self._login = login
        self._app_url = surface.stay.job.app_url
        self.steps: list[Step] = []
        self.entrances: set[str] = set()
        """The labels of the ways in that were offered."""

    def from_the_start(self) -> None:
        steps, url = self._login.steps, self._login.login_url or self._app_url
        if not steps or steps[0].action_type != "open_url":
            opened = self._do(Step(action_type="open_url", value=url))
            if opened.evidence.status == 401 and not steps and not login_form(self._page):
                self._use_basic_auth(url)
                return
        self.from_here()

    def from_here(self) -> None:
        if not self._login.steps:
            self._find_the_way()
            return
        for step in self._login.steps:
            if not step.is_assertion:
                self._do(step)
            elif step.action_type == "assert_text" and (step.value or "") not in self._surface.frames.text():
                raise LoginError(f'after its steps the page does not show "{step.value}"')
        form = login_form(self._page)
        if form and form.password and not offers_logout(self._page):
            raise LoginError(self._rejection("the login form is still shown after the scenario's steps"))

    @property
    def _page(self) -> Observation:
        return self._surface.page or Observation(url=self._surface.context.tab.url)

    def _find_the_way(self) -> None:
        given: set[str] = set()
        clicked: set[str] = set()
        paths = [] if self._login.login_url else list(_USUAL_PATHS)
        for _ in range(MAX_PAGES):
            form = login_form(self._page, under_way=bool(given))
            if "password" in given and (not form or offers_logout(self._page)):
                return
            ways_in = [one for one in entrances(self._page) if not one.submits or not form]
            self.entrances.update(one.name for one in ways_in)
            if form:
                self._submit(form, given)
            elif way := next((one for one in ways_in if one.selector not in clicked), None):
                clicked.add(way.selector)
                self._do(way.step("click"))
            elif paths and not given:
                self.steps.clear()
                self._do(Step(action_type="open_url", value=urljoin(self._app_url, paths.pop(0))))
            else:
                break
        if given:
            raise LoginError(self._rejection("no password was asked for after the user name"))
        raise LoginError("no login form was found. Name its page with --login-url, or use --login-scenario")

    def _submit(self, form: LoginForm, given: set[str]) -> None:
        scope, url = self._surface.context.gate.scope, self._page.url
        if not (scope.is_app(url) or origin_of(url) == origin_of(self._login.login_url or "")):
            raise LoginError(
                f"its form is on {origin_of(url)}, outside the app. Name that with --allow-origin, "
                "or save a login with `appwalker login`"
            )
        if form.code and not form.password and not self._login.totp_secret:
            raise LoginError("the app asks for a one-time code, and no TOTP secret was given")
        wanted = {
            "username": form.user if self._login.username else None,
            "password": form.password,
            "totp": form.code if self._login.totp_secret else None,
        }
        fields = {name: control for name, control in wanted.items() if control}
        if not fields:
            raise LoginError("the app asks for a user name, and none was given")
        if list(fields)[-1] in given:
            raise LoginError(self._rejection("the app did not accept it"))
        for name, control in fields.items():
            self._do(control.step("fill", "{{" + name + "}}"))
        given.update(fields)
        look = look_of(self._page)
        if form.code and not login_form(self._page, under_way=True):
            return  # the last digit sent the form
        self._do(
            form.submit.step("click") if form.submit else list(fields.values())[-1].step("press", "Enter")
        )
        if look_of(self._page) == look and not self._page.complaints:
            self._surface.linger()

    def _use_basic_auth(self, url: str) -> None:
        stay = self._surface.stay
        pair = f"{self._login.username or ''}:{self._login.password or ''}"
        token = base64.b64encode(pair.encode()).decode()
        stay.redactor.learn(token)
        stay.headers["Authorization"] = f"Basic {token}"
        self._surface.context.gate.watch(self._surface.context.tab.session)
        if self._do(Step(action_type="open_url", value=url)).evidence.status == 401:
            raise LoginError("the app answers 401 to the user name and password")
        self.steps.clear()

    def _do(self, step: Step) -> Acted:
        acted = self._surface.act(step, Care.ARRIVE, trusted=True)
        if step.action_type == "open_url":
            check_opened(acted, with_status=False)
        if acted.result != "done":
            raise LoginError(f"a step could not be carried out: {acted.reason}")
        self.steps += acted.steps
        return acted

    def _rejection(self, fallback: str) -> str:
        said = next(iter(self._page.complaints), None)
        where = local_part(self._page.url).partition("?")[0]
        return f'{where} says "{said[:160]}"' if said else f"{fallback} (at {where})"
