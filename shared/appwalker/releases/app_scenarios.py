"""The stored scenarios of one app."""

from appwalker.records.scenario import Scenario
from appwalker.storage.archive import Archive


def app_scenarios(archive: Archive, owner: str, app_name: str) -> list[Scenario]:
    return [one for one in archive.scenarios() if (one.owner, one.app_name) == (owner, app_name)]
