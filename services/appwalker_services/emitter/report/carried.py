"""The scenarios and tests that `report.html` holds, so that it can be handed on alone."""

import base64
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from appwalker.records.scenario import Scenario
from appwalker.records.walk import Walk
from appwalker.storage.results import scenario_paths
from appwalker.storage.stores.documents import to_json
from appwalker.views.findings import Card
from appwalker_services.emitter.scenarios import file_name, scenario_for

MAX_CARRIED_BYTES = 1_500_000


@dataclass(frozen=True)
class CarriedFile:
    format: str
    path: str
    uri: str = ""
    """Empty where it found no room."""

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


class Carried:
    """The worst findings' come first. One with no tests gets a scenario, to make them from."""

    def __init__(
        self,
        walk: Walk,
        cards: Sequence[Card],
        scenarios: Sequence[Scenario],
        read: Callable[[str], bytes | None],
    ) -> None:
        self._read = read
        self._room = MAX_CARRIED_BYTES
        self.by_card: dict[int, list[CarriedFile]] = {}
        for card in (one for one in cards if one.scenario or not one.finding.by_model):
            if self._room > 0:
                scenario = card.scenario or scenario_for(walk, card.finding)
                self.by_card[card.number] = self._files(scenario, has_tests=bool(card.scenario))
        self.by_scenario = {
            one.scenario_id: self._files(one, has_tests=True) for one in scenarios if not one.finding_id
        }

    def _files(self, scenario: Scenario, *, has_tests: bool) -> list[CarriedFile]:
        paths = scenario_paths(file_name(scenario.name) or "scenario", scenario.app_url)
        own = to_json(scenario, in_short=True)
        files = [self._file("JSON", paths.pop("JSON"), own)]
        for name, path in paths.items() if has_tests else ():
            files.append(self._file(name, path, self._read(path) if self._room > 0 else None))
        return files

    def _file(self, name: str, path: str, data: bytes | None) -> CarriedFile:
        if data is None or self._room <= 0:
            return CarriedFile(name, path)
        uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
        self._room -= len(uri)
        return CarriedFile(name, path, uri)
