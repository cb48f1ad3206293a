"""App Walker walks its own dashboard."""

import pytest

from appwalker.api.releases import NewBaseline
from appwalker.api.requests import WalkQuery
from appwalker.records.config import WalkConfig
from appwalker.records.job import WalkJob
from appwalker.records.login import Cookie, Login, SavedSession
from tests.dashboard.stock import screenshot
from tests.support.checkpoints import a_checkpoint
from tests.support.walks import routes


@pytest.mark.acceptance
@pytest.mark.timeout(1500)
def test_it_finds_nothing_above_info(client, account, tmp_path):
    """The walk fills in and posts the forms. The gateway's allow-list names only the test's own site."""
    stored = [account.store(), account.store()]
    for walk in stored:
        account.add_report(walk)
    account.operations.releases.set_baseline(account.user, NewBaseline(walk_id=stored[0].walk_id))
    for _ in range(2):
        client.checkpoints.ask(a_checkpoint(stored[1].walk_id, account.user.id, 3600), screenshot())
    login = Login(session=SavedSession(cookies=[Cookie(name="appwalker_session", value=account.cookie)]))
    config = WalkConfig(max_states=120, time_limit_s=420)

    walk = client.walk(WalkJob(app_url=account.url, app_name="dashboard", config=config), login)

    (tmp_path / "walk.json").write_text(walk.model_dump_json(indent=1))
    assert [f"{one.url}: {one.message}" for one in walk.findings if one.severity != "info"] == []
    assert routes(walk) >= {
        "/",
        "/new-walk",
        "/findings",
        "/scenarios",
        "/releases",
        "/checkpoints",
        "/testers",
    }
    assert {"findings", "scenarios", "comparison", "tickets", "report.html"} <= {
        route.rpartition("}/")[2].partition("?")[0] for route in routes(walk) if "}/" in route
    }
    started = account.operations.walks.page(account.user, WalkQuery(limit=200)).walks
    assert all(one.app_url.startswith(account.app_url) for one in started)
