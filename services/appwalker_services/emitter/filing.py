"""Fits a walk's scenarios among those that earlier walks have stored."""

from appwalker.records.expectation import ExpectationResult
from appwalker.records.finding import Finding
from appwalker.records.mission import MissionResult
from appwalker.records.scenario import Scenario
from appwalker.runtime.messages import Publish
from appwalker.storage.archive import Archive
from appwalker.text.masking import digest
from appwalker.web.urls import origin_of
from appwalker_services.emitter.scenarios import SCENARIO_ID_DIGITS


def filed(message: Publish, archive: Archive) -> Publish:
    """With the ids that they are stored under. Copies of those that were withdrawn are removed."""
    for wrong in message.withdrawn:
        archive.withdraw(_id_for(wrong, archive))
    ids = {one.scenario_id: _id_for(one, archive) for one in message.scenarios}
    if all(old == new for old, new in ids.items()):
        return message
    moved = message.model_copy(deep=True)
    walk = moved.walk
    holders: list[Scenario | Finding | MissionResult | ExpectationResult] = []
    holders += [*moved.scenarios, *walk.findings, *walk.missions, *walk.expectations]
    for one in holders:
        if one.scenario_id:
            one.scenario_id = ids.get(one.scenario_id, one.scenario_id)
    walk.scenario_ids = [ids.get(one, one) for one in walk.scenario_ids]
    return moved


def _id_for(scenario: Scenario, archive: Archive) -> str:
    """An id stays with the address that first had it."""
    known, origin = archive.stored_scenario(scenario.scenario_id), origin_of(scenario.app_url)
    if known is None or origin_of(known.app_url) == origin:
        return scenario.scenario_id
    return digest(scenario.scenario_id, origin, length=SCENARIO_ID_DIGITS)
