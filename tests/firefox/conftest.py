import contextlib

import pytest

from appwalker.errors import AppWalkerError
from appwalker.settings import Settings
from appwalker_services.actuator.platforms import find_firefox, launch_other
from tests.support.browsing import Browsing
from tests.support.requires import missing


@pytest.fixture(scope="module")
def installed():
    try:
        find_firefox(Settings())
    except AppWalkerError as error:
        missing(str(error))


@pytest.fixture(scope="module")
def firefox(installed):
    with contextlib.closing(launch_other("firefox", Settings())) as running:
        yield running


@pytest.fixture
def in_firefox(firefox):
    """`in_firefox(site, login=None, **config)` gives a `Browsing` on its start page, with default rights."""
    with contextlib.ExitStack() as stack:

        def begin(site, login=None, **options):
            browsing = Browsing(firefox, site.url, login, **{"allow_edits": False, **options})
            stack.callback(lambda: browsing.surface.driver.close())
            browsing.open()
            return browsing

        yield begin
