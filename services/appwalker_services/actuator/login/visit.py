"""A stranger's steps from the start page, each under the leash, and what they have sent."""

from collections.abc import Callable

from appwalker.records.login import Login
from appwalker.records.step import Step
from appwalker.records.surface import Control, Observation
from appwalker_services.actuator.login.signing_in import LoginError
from appwalker_services.actuator.login.walls import look_of
from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.placeholders import Placeholders
from appwalker_services.actuator.session.session import Session
from appwalker_services.actuator.session.surface import Surface

MAX_CLICKS = 3


class GuestVisit:
    def __init__(self, surface: Surface) -> None:
        self.surface = surface
        self.steps: list[Step] = []
        self.walls: set[str] = set()
        """The looks of the pages that it has sought its way through."""
        self.has_sent = False
        """A step has posted something to the app."""
        self.may_repeat = True
        """No step has written, or had a request held, so the steps do no harm as a login scenario."""

    @property
    def page(self) -> Observation:
        return self.surface.observed()

    def begin(self) -> None:
        if len(self.steps) == 1 and self.steps == self.surface.trail:
            return
        self.surface.reset()
        self.steps, self.has_sent, self.may_repeat = [], False, True
        self.do(Step(action_type="open_url", value=self.surface.cache.job.app_url))

    def seek(
        self, is_there: Callable[[Observation], object], ways: Callable[[Observation], list[Control]]
    ) -> bool:
        clicked: set[tuple[str, str]] = set()
        while True:
            page, look = self.page, look_of(self.page)
            way = next((one for one in ways(page) if (look, one.selector) not in clicked), None)
            if is_there(page) or way:
                self.walls.add(look)
            if is_there(page) or way is None or len(clicked) == MAX_CLICKS:
                return bool(is_there(page))
            clicked.add((look, way.selector))
            self.do(way.step("click"), may_be_missing=True)

    def do(self, step: Step, *, may_be_missing: bool = False) -> Acted:
        acted = Session(self.surface).act(step)
        if acted.result == "done":
            self.steps += acted.steps
        elif not may_be_missing:
            raise LoginError(acted.obstacle or acted.reason)
        if step.action_type != "open_url":
            calls = (one for one in acted.evidence.requests if one.is_call and not one.held)
            posts = (one for one in calls if one.method != "GET" and self.surface.scope.is_app(one.url))
            self.has_sent = self.has_sent or acted.step.wrote or any(posts)
            self.may_repeat = self.may_repeat and not (acted.step.wrote or acted.evidence.held)
        return acted

    def type_as(self, login: Login) -> None:
        """From now on placeholders stand for this login, and its password is hidden."""
        cache = self.surface.cache
        cache.redactor.learn_login(login)
        self.surface.placeholders = Placeholders(cache.with_url_secrets(login))
