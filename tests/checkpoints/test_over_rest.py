from concurrent.futures import ThreadPoolExecutor

import pytest

from appwalker.api.client import GatewayClient, GatewayError
from appwalker.records.scenario import Scenario
from appwalker.records.step import Step
from appwalker.settings import Settings
from tests.support.checkpoints import a_checkpoint
from tests.support.gateways import serving


@pytest.fixture(scope="module")
def gateway(client):
    with serving(client, Settings(max_running_walks=1)) as running:
        yield running


@pytest.fixture
def api(gateway, request):
    """`api(name)` is the client of a user who is new in this test."""

    def connect(name):
        user = f"{name}-{request.node.name[5:40]}"
        made = GatewayClient(gateway.url, gateway.operations.tokens.create(user), user)
        request.addfinalizer(made.close)
        made.user = user
        return made

    return connect


def status_of(call, *arguments, **options):
    with pytest.raises(GatewayError) as refused:
        call(*arguments, **options)
    return refused.value.status


def test_only_the_owner_sees_and_answers_a_checkpoint(client, api):
    ann, bob = api("ann"), api("bob")
    name = client.checkpoints.ask(a_checkpoint("replay-r", ann.user), b"jpeg").checkpoint_id

    assert (bob.pending_checkpoint().checkpoint, bob.checkpoints().total) == (None, 0)
    assert [status_of(call, name) for call in (bob.checkpoint, bob.checkpoint_screenshot)] == [404, 404]
    assert status_of(bob.submit_checkpoint, name, "pass") == 404
    assert status_of(bob.checkpoints, walk_id="replay-r") == 404

    assert ann.pending_checkpoint().checkpoint.screenshot_url.endswith(f"/{name}/screenshot")
    assert ann.checkpoint_screenshot(name) == b"jpeg"
    first = ann.submit_checkpoint(name, "investigate", "Odd")
    assert ann.submit_checkpoint(name, "investigate") == first
    assert status_of(ann.submit_checkpoint, name, "pass") == 409
    assert ann.checkpoints(walk_id="replay-r", status="resolved").checkpoints == [first]
    assert status_of(ann.pending_checkpoint, wait_seconds=26) == 422


def test_a_judged_run_waits_for_its_verdict_and_counts_as_running(api, site):
    ann, app = api("ann"), site("<h1>Shed</h1>")
    saved = ann.save_scenario(Scenario(steps=[Step(action_type="open_url", value=app.url)]))
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(ann.run_scenario, saved.scenario_id, mining_verification="polling")
        while not (asked := ann.pending_checkpoint(wait_seconds=25).checkpoint):
            assert not running.done(), running.result()
        try:
            assert status_of(ann.run_scenario, saved.scenario_id) == 429
        finally:
            ann.submit_checkpoint(asked.checkpoint_id, "fail", "The shed is empty.")
        result = running.result()
    assert (result.outcome, result.reason.endswith("The shed is empty.")) == ("failed", True)
