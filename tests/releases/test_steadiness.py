"""Whole apps: an unchanged one diffs to nothing, and a changed one to exactly its changes."""

import pytest

from appwalker.records.config import WalkConfig
from appwalker.records.job import WalkJob
from appwalker.releases.baselines import baseline_of
from appwalker.releases.diffing import diff_of
from appwalker_services.garden.bugs import BUGS
from appwalker_services.garden.server import serve
from tests.support.real_apps import real_app

pytestmark = [pytest.mark.acceptance, pytest.mark.timeout(4 * 3600)]

FIXED = {"sum-week", "forecast-api", "sort-unwired"}
PLANTED = {"restock-click", "workshop-date"}


def walked(client, url, name, baseline=None, **config):
    job = WalkJob(app_url=url, app_name=name, config=WalkConfig(time_limit_s=3600, **config))
    return client.wait(client.submit(job, baseline=baseline))


def garden_walk(client, fixed=(), baseline=None, **config):
    with serve(fixed) as garden:
        return walked(client, garden.url, "garden", baseline, **config)


def changes(diff):
    lists = {name: value for name, value in diff if isinstance(value, list)}
    del lists["findings_persistent"], lists["notes"]
    return {name: value for name, value in lists.items() if value}


def planted(findings):
    return sorted(next((bug.id for bug in BUGS if bug.matches(one)), one.message) for one in findings)


@pytest.fixture(scope="module")
def before(client):
    return garden_walk(client, PLANTED)


def test_three_bugs_fixed_and_two_planted_is_exactly_the_diff(client, before):
    diff = garden_walk(client, FIXED, baseline_of(before)).diff

    assert (planted(diff.findings_resolved), planted(diff.findings_new)) == (sorted(FIXED), sorted(PLANTED))
    assert changes(diff).keys() == {"findings_new", "findings_resolved", "reasons"}
    assert diff.signal == "fail"


def test_a_tenth_of_the_gardens_budget_is_inconclusive(client, before):
    diff = garden_walk(client, PLANTED, baseline_of(before), max_actions=before.totals.actions // 10).diff

    assert (diff.signal, diff.findings_resolved) == ("inconclusive", [])


def test_ten_walks_of_a_fresh_garden_diff_to_nothing(client):
    first = garden_walk(client)

    for number in range(9):
        walk = garden_walk(client, baseline=baseline_of(first) if number % 2 else None)
        assert changes(diff_of(first, walk)) == {}


@pytest.mark.parametrize(("name", "path"), [("datasette", "/"), ("adminlte", "/index.html")])
def test_two_walks_of_a_real_app_diff_to_nothing(client, name, path):
    """A limit in actions cuts both walks at the same place, which one in time would not."""
    walks = []
    for _ in range(2):
        with real_app(name) as url:
            walks.append(walked(client, url + path, name, max_actions=400))

    assert len(walks[0].states) > 5
    assert changes(diff_of(*walks)) == {}
