import pytest

from tests.support.toy_services import Fleet


@pytest.fixture
def fleet(redis_server, tmp_path):
    with Fleet(redis_server, tmp_path / "store") as started:
        yield started
