"""The stored scenarios of one app."""

from appwalker.records.scenario import Scenario
from appwalker.storage.archive import Archive
from appwalker.web.urls import origin_of

_RECENT_WALKS = 100


def app_scenarios(archive: Archive, owner: str, app_name: str) -> list[Scenario]:
    return [one for one in archive.scenarios() if (one.owner, one.app_name) == (owner, app_name)]


def one_of_each(archive: Archive, owner: str, app_name: str, base_url: str | None) -> list[Scenario]:
    """Of those that walks wrote at several addresses, the one at `base_url`, or else at the last walked."""
    scenarios = app_scenarios(archive, owner, app_name)
    walked = (one.app_url for one in archive.walks(app_name, limit=_RECENT_WALKS) if one.owner == owner)
    origins = [origin_of(url) for url in (base_url or "", *walked, *(one.app_url for one in scenarios))]
    chosen: dict[str, str] = {}
    for one in sorted(scenarios, key=lambda one: origins.index(origin_of(one.app_url))):
        chosen.setdefault(one.scenario_id if one.edited else one.name, one.scenario_id)
    ids = set(chosen.values())
    return [one for one in scenarios if one.scenario_id in ids]
