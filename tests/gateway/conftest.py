import pytest

from appwalker.settings import Settings
from appwalker_services.cli.embedded import embedded
from appwalker_services.emitter.service import EmitterService
from tests.support.gateways import serving

NOWHERE = "127.0.0.1:9"
"""For walks that no service takes up."""


@pytest.fixture(scope="module")
def gateway(client):
    """With the five services and real browsers."""
    with serving(client, Settings(requests_per_minute=10**6)) as running:
        yield running


@pytest.fixture(scope="module")
def operations_only(tmp_path_factory):
    """With no browser and no frontier, so a walk that is started here opens nothing."""
    settings = Settings(
        home=tmp_path_factory.mktemp("home"),
        allow_hosts=NOWHERE,
        requests_per_minute=10**6,
        max_running_walks=10**6,
    )
    with embedded(settings, services=[EmitterService()]) as client, serving(client, settings) as running:
        yield running
