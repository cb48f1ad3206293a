from concurrent.futures import ThreadPoolExecutor

import pytest

from appwalker.records.config import WalkConfig
from appwalker.records.job import WalkJob
from appwalker.records.scenario import Scenario
from appwalker.records.step import Step
from tests.support.servers import until

PAGE = """<h1>Shed</h1><button id="go" onclick="this.textContent = 'Gone'; fetch('/went')">Go</button>"""


def test_a_walk_without_polling_asks_nothing(client, site, walk):
    walked = walk(site('<h1>Shed</h1><button onclick="shears.cut()">Cut</button>'), fuzz="off")
    assert len(walked.scenario_ids) == 1
    assert client.checkpoints.of_walk(walked.walk_id) == []


@pytest.mark.parametrize(
    ("verdicts", "shown", "outcome", "step"),
    [
        (["pass", "skip"], "Gone", "passed", None),
        (["pass", "fail"], "Gone", "failed", 1),
        (["investigate"], "Gone", "blocked", 0),
        (["pass", "pass"], "Not there", "failed", 2),
    ],
)
def test_a_judge_rules_on_each_step_of_a_replay(client, site, verdicts, shown, outcome, step):
    app = site({"/": PAGE, "/went": "ok"})
    steps = [
        Step(action_type="open_url", value=app.url + "/"),
        Step(action_type="click", selector="#go"),
        Step(action_type="assert_text", value=shown),
    ]
    job = WalkJob(
        app_url=app.url,
        owner=app.url,
        config=WalkConfig(mining_verification="polling", checkpoint_timeout_s=60),
    )
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(client.replay, job, [Scenario(steps=steps)])
        for index, verdict in enumerate(verdicts):
            (asked,) = until(lambda: client.checkpoints.pending(owner=job.owner), 120)
            assert (asked.kind, asked.context.step) == ("replay", index)
            assert client.checkpoints.screenshot(asked.checkpoint_id).startswith(b"\xff\xd8")
            assert asked.walk_id not in client.ledger.running_walks()
            client.checkpoints.submit(asked.checkpoint_id, verdict)
        (result,) = running.result()
    assert (result.outcome, result.step) == (outcome, step)
    assert len(app.asked("/went")) == 1
    assert client.checkpoints.pending(owner=job.owner) == []
