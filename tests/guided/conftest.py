import pytest

from appwalker.settings import Settings
from appwalker_services.cli.embedded import embedded
from tests.support.gateways import serving
from tests.support.scripted_model import ScriptedModel


@pytest.fixture(scope="module")
def model():
    with ScriptedModel() as server:
        yield server


@pytest.fixture(scope="module")
def gateway(client, model, tmp_path_factory):
    """With services of its own, which have a model. `client` skips the test where there is no browser."""
    settings = Settings(home=tmp_path_factory.mktemp("home"), model_cache=False, **model.settings)
    with embedded(settings) as own, serving(own, settings) as started:
        yield started
