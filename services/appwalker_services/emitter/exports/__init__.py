"""A scenario as files that other tools run."""

from collections.abc import Callable

from appwalker.records.scenario import Scenario
from appwalker.storage.results import scenario_paths
from appwalker.web.urls import is_device_url
from appwalker_services.emitter.exports.appium import appium_test
from appwalker_services.emitter.exports.maestro import maestro_flow
from appwalker_services.emitter.exports.maestro_app import maestro_app_flow
from appwalker_services.emitter.exports.python import Python
from appwalker_services.emitter.exports.script import playwright_test
from appwalker_services.emitter.exports.tvloop import tvloop_flow
from appwalker_services.emitter.exports.typescript import TypeScript
from appwalker_services.emitter.scenarios import file_name


def _as_json(scenario: Scenario) -> str:
    return scenario.model_dump_json(indent=2, exclude_none=True) + "\n"


_FOR_THE_WEB: dict[str, Callable[[Scenario], str]] = {
    "JSON": _as_json,
    "pytest": lambda scenario: playwright_test(scenario, Python()),
    "Playwright": lambda scenario: playwright_test(scenario, TypeScript()),
    "Maestro": maestro_flow,
}
_FOR_DEVICES: dict[str, Callable[[Scenario], str]] = {
    "JSON": _as_json,
    "pytest": appium_test,
    "Maestro": maestro_app_flow,
    "tvloop": tvloop_flow,
}


def export_files(scenario: Scenario) -> dict[str, str]:
    """Each file's text by its name."""
    name = file_name(scenario.name) or "scenario"
    scenario = scenario.model_copy(update={"name": name})
    writers = _FOR_DEVICES if is_device_url(scenario.app_url) else _FOR_THE_WEB
    paths = scenario_paths(name, scenario.app_url)
    return {path.partition("/")[2]: writers[format](scenario) for format, path in paths.items()}
