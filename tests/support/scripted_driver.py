"""A driver with no browser behind it: the app is a few Python functions, so a test takes milliseconds."""

import json
import threading
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from appwalker.leash import OutgoingRequest
from appwalker.records.audit import Audit
from appwalker.records.config import WalkConfig
from appwalker.records.evidence import Reach, Request
from appwalker.records.job import WalkJob
from appwalker.records.login import Cookie, SavedSession
from appwalker.records.surface import Observation
from appwalker.runtime.service import Work
from appwalker.settings import Settings
from appwalker_services.actuator.driver import (
    Capabilities,
    Changes,
    Driver,
    Events,
    Exchange,
    Impossible,
    Intercepted,
    Platform,
    Target,
    Window,
)
from appwalker_services.actuator.jobs.remote.standalone import NoFiles, PrivateState
from appwalker_services.actuator.service import ActuatorService
from tests.support.surfaces import APP, a_page


@dataclass
class ScriptedApp(Platform):
    """`pages` maps a path to a function of the driver, which gives an Observation or a path to redirect to.

    `controls` maps a label to a function of the driver, which is what using that control does.
    """

    pages: dict
    controls: dict = field(default_factory=dict)
    capabilities: Capabilities = field(default_factory=lambda: Capabilities(True, True))
    log: list = field(default_factory=list)
    """Each reset, and each step as `click Save` or `open_url /`."""
    received: list = field(default_factory=list)
    """The requests that the leash let through, as `GET /`."""
    version = "scripted"
    is_lost = False

    def open(self, options):
        return ScriptedDriver(self, options.leash)

    def close(self):
        pass

    def actuator(self, login=None, **config):
        """A function that hands a message to the real service, and returns its answers."""
        service = ActuatorService(Settings(browsers=1), launch=lambda: self)
        job = WalkJob(app_url=APP + "/", config=WalkConfig(**config))
        work = Work(job, 1, NoFiles(), PrivateState(), login, threading.Event())
        return lambda message: service.handle(message, work)


class ScriptedDriver(Driver):
    def __init__(self, app, leash):
        self.cancelled = threading.Event()
        self.cookies = {}
        self.memory = {}
        """Lost with the document. It holds what was typed, by label."""
        self._app, self._leash, self._answers = app, leash, {}
        self._history, self._status, self._documents = [], None, 0
        self._events, self._changes, self._is_fit = Events(), Changes(), True

    def send(self, method, path, *, is_page=False, status=200, answer=None):
        """Returns whether the request left."""
        url, kind = APP + path if path.startswith("/") else path, "document" if is_page else "fetch"
        outgoing = OutgoingRequest(method, url, kind)
        decision = self._leash.request(outgoing, is_page=is_page, page_url=self.window.url)
        left = not (decision.held or decision.leaves_app)
        request = Request(method=method, url=url, resource_type=kind, is_page=is_page)
        request.status = status if left else None
        self._events.exchanges.append(exchange := Exchange(request, finished=True))
        self._answers[exchange] = json.dumps(answer).encode()
        self._events.outside += [url] * decision.leaves_app
        if decision.held or decision.writes:
            self._events.intercepted.append(Intercepted(method, url, decision, request))
        self._app.received += [f"{method} {path}"] * left
        return left

    def load(self, path, method="GET"):
        page = self._app.pages.get(path)
        if not self.send(method, path, is_page=True, status=200 if page else 404):
            return
        self.memory = {}
        if isinstance(redirect := page and page(self), str):
            self.load(redirect)
            return
        self._history.append((path, method))
        self._status, self._documents = 200 if page else 404, self._documents + 1

    def remember(self, **values):
        """Change the page in place."""
        self.memory |= values
        self._changes.effects.append("dom")

    @property
    def window(self):
        url = APP + self._history[-1][0] if self._history else "about:blank"
        return Window("only", url, self._status, self._documents)

    @property
    def windows(self):
        return [self.window]

    @property
    def is_fit(self):
        return self._is_fit

    def observe(self):
        page = self._app.pages.get(urlsplit(self.window.url).path, lambda _: None)(self)
        page = page if isinstance(page, Observation) else a_page()
        return page.model_copy(update={"url": self.window.url})

    def audit(self):
        return Audit()

    def text(self):
        page = self.observe()
        return "\n".join([*(one.text for one in page.headings), *page.alerts])

    def screenshot(self, format="jpeg"):
        return None

    def locate(self, step):
        page = self.observe()
        found = [c for c in page.controls if c.selector == step.selector or c.name == step.target_label]
        others = [control for control in page.controls if control not in found[:1]]
        return Target(page.model_copy(update={"controls": found[:1] + others})) if found else None

    def aim(self, step, target):
        target.point, target.reach = (1, 1), Reach(listener="own")

    def perform(self, step, value, target):
        what = target.control.name if target else (value or "").removeprefix(APP)
        self._app.log.append(f"{step.action_type} {what}".strip())
        if step.action_type == "open_url":
            self.load(what)
        elif step.action_type == "reload":
            earlier = self._history[:-1]
            self.load(*self._history[-1])
            self._history = earlier + self._history[-1:]
        elif step.action_type == "back":
            if len(self._history) < 2:
                raise Impossible("there is no page to go back to")
            self._history.pop()
            self.load(*self._history.pop())
        elif step.action_type == "fill":
            self.memory[what] = value
        elif what in self._app.controls:
            self._app.controls[what](self)
        elif target and target.control.href:
            self.load(target.control.href.removeprefix(APP))

    def settle(self, patience):
        return False

    def changes(self):
        changes, self._changes = self._changes, Changes()
        return changes

    def events(self, *, keep=False):
        events, self._events = self._events, self._events if keep else Events()
        return events

    def bodies(self, exchanges, within_s):
        return {one: self._answers[one] for one in exchanges}

    def interrupt(self):
        self._is_fit = False
        return []

    def freeze(self):
        pass

    def reset(self, session):
        self._app.log.append("reset")
        self._history, self.memory = [], {}
        self.cookies = {cookie.name: cookie.value for cookie in session.cookies} if session else {}

    def saved_session(self):
        return SavedSession(cookies=[Cookie(name=name, value=value) for name, value in self.cookies.items()])

    def close(self):
        self._is_fit = False
