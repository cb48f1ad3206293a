import pytest

from appwalker.records.config import WalkConfig
from appwalker.records.job import WalkJob
from appwalker_services.garden.server import serve
from tests.support.fleet import ProcessFleet, result_of
from tests.support.servers import free_port


@pytest.mark.acceptance
@pytest.mark.timeout(2700)
def test_one_two_and_four_testers_find_the_same_in_a_fresh_garden():
    results, port = [], free_port()
    with ProcessFleet(browsers=1) as fleet:
        fleet.start("frontier", "diagnostics", "deduper", "emitter")
        for count in (1, 2, 4):
            fleet.start(*["actuator"] * (count - len(fleet.of("actuator"))))
            with serve(port=port) as garden:
                config = WalkConfig(workers=count, time_limit_s=800)
                walk = fleet.client.walk(WalkJob(app_url=f"{garden.url}/", config=config))
                assert garden.harm() == {}
            print(count, walk.finished_at - walk.started_at, walk.totals, walk.testers)
            assert (walk.status, len(walk.testers)) == ("completed", count)
            assert walk.end_reason != "time_limit"
            results.append(result_of(walk))
    assert results[0].findings
    assert results[1].findings == results[0].findings
    assert results[2].findings == results[0].findings
    screens = [{screen_id for _, _, _, screen_id, _ in result.states} for result in results]
    assert screens[0] == screens[1] == screens[2]
