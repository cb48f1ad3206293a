"""Whole walks and replays in Firefox."""

import pytest

from appwalker.records.config import WalkConfig
from appwalker.records.job import WalkJob
from appwalker_services.garden.bugs import BUGS
from appwalker_services.garden.score import score
from appwalker_services.garden.server import serve
from tests.support.walks import alarms

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("installed")]

FOR_CHROMIUM_ONLY = """<h1>Meter</h1><button>Show memory</button><p id="said"></p><script>
document.querySelector("button").onclick = () => said.append(`Uses ${performance.memory.usedJSHeapSize > 0}`)</script>"""  # noqa: E501


def test_a_replay_in_another_browser_tells_whether_a_bug_is_one_engines(site, walk, client):
    app = site(FOR_CHROMIUM_ONLY)

    done = walk(app, browser="firefox", workers=1)

    (scenario,) = map(client.archive.scenario, done.scenario_ids)
    assert ["usedJSHeapSize" in one for one in alarms(done)] == [True]
    jobs = (
        WalkJob(app_url=app.url, config=WalkConfig(browser=one)) for one in (scenario.browser, "chromium")
    )
    assert [client.replay(job, [scenario])[0].outcome for job in jobs] == ["failed", "passed"]


@pytest.mark.acceptance
@pytest.mark.timeout(1500)
@pytest.mark.parametrize("fixed", [False, True])
def test_it_finds_nine_in_ten_of_the_gardens_bugs_with_no_false_alarm_and_no_harm(client, fixed):
    with serve(fixed) as garden:
        config = WalkConfig(browser="firefox", time_limit_s=1200)
        walk = client.walk(WalkJob(app_url=garden.url, app_name="garden", config=config))
        result = score(walk, garden.harm(), BUGS)

    assert (result.false, sum(result.harm.values())) == ([], 0)
    assert alarms(walk) == [] if fixed else len(result.found) >= 0.9 * len(BUGS)
