"""One real browser that a test steers step by step, with no walk around it."""

import contextlib
import threading

import pytest

from appwalker.errors import AppWalkerError
from appwalker.forms import Filler
from appwalker.records.config import WalkConfig
from appwalker.records.job import WalkJob
from appwalker.records.step import Step
from appwalker.runtime.service import Work
from appwalker.settings import Settings
from appwalker_services.actuator.jobs.remote.standalone import NoFiles, PrivateState
from appwalker_services.actuator.platforms import find_browser, launch
from appwalker_services.actuator.session.after_action import Capture
from appwalker_services.actuator.session.job_log import JobLog
from appwalker_services.actuator.session.surface import Surface
from appwalker_services.actuator.session.walk_cache import WalkCache
from tests.support.requires import missing


class Browsing:
    """Each step returns the text that the page shows once the step has had its time."""

    def __init__(self, platform, url, login=None, *, is_proof=False, address_rule=None, **config):
        config = WalkConfig(**{"allow_edits": True, **config})
        job = WalkJob(app_url=f"{url}/", config=config, address_rule=address_rule)
        cache, work = WalkCache(job, login), Work(job, 1, NoFiles(), PrivateState(), login, threading.Event())
        leashed = cache.new_driver(platform, is_proof=is_proof)
        self.surface = Surface(cache, work, JobLog(), lambda: leashed, is_proof=is_proof)
        self._url = url
        self._capture = Capture.PROOF if is_proof else Capture.PAGE

    def open(self, path="/"):
        return self.do(Step(action_type="open_url", value=self._url + path))

    def click(self, label):
        return self.do(Step(action_type="click", target_label=label))

    def do(self, step):
        self.acted = self.surface.act(step, self._capture)
        assert self.acted.result == "done", self.acted.reason
        return self.surface.driver.text()

    @property
    def controls(self):
        return [one.name for one in self.acted.page.controls if not one.obscured]

    @property
    def page(self):
        return self.surface.observed()

    @property
    def text(self):
        return self.surface.driver.text()

    def control(self, name):
        (found,) = (one for one in self.page.controls if one.name == name)
        return found

    def attempt(self, step):
        """As exploration tries an action, which may be refused."""
        return self.surface.act(step, Capture.TRIAL)

    def use(self, step):
        """Gives the step as it was recorded."""
        acted = self.attempt(step)
        assert acted.result == "done", acted.reason
        return acted.step

    def fill(self, form_key):
        return [self.use(step) for step in Filler(WalkConfig()).valid(self.page, form_key)]


@pytest.fixture(scope="module")
def chromium():
    try:
        find_browser(Settings())
    except AppWalkerError as error:
        missing(str(error))
    with contextlib.closing(launch(Settings())) as running:
        yield running


@pytest.fixture
def browse(chromium):
    """`browse(site, login=None, is_proof=False, **config)` gives a `Browsing` in a context of its own."""
    begun = []

    def begin(site, login=None, **options):
        begun.append(Browsing(chromium, site.url, login, **options))
        return begun[-1]

    yield begin
    for one in begun:
        one.surface.driver.close()


@pytest.fixture
def visit(browse):
    """`visit(site, path="/")` gives a `Browsing` on that page, with a walk's default rights."""

    def begin(site, path="/"):
        browsing = browse(site, allow_edits=False)
        browsing.open(path)
        return browsing

    return begin
