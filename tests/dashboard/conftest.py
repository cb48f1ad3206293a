import pytest

from appwalker.settings import Settings
from tests.dashboard.stock import Account
from tests.support.gateways import serving
from tests.support.sites import Site


@pytest.fixture(scope="session")
def app():
    """The only address that the gateway lets a walk or a replay reach."""
    site = Site({"/*": "<h1>Orders</h1><p>All is well with the orders of this shop.</p>"})
    yield site
    site.close()


@pytest.fixture(scope="session")
def gateway(client, app):
    settings = Settings(allow_hosts=app.url.removeprefix("http://"), requests_per_minute=10**6)
    with serving(client, settings) as running:
        yield running


@pytest.fixture
def account(gateway, app):
    return Account(gateway, app.url)
