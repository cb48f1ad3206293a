"""A scenario as files that other tools run."""

from appwalker.records.scenario import Scenario
from appwalker_services.emitter.exports.maestro import maestro_flow
from appwalker_services.emitter.exports.python import Python
from appwalker_services.emitter.exports.script import playwright_test
from appwalker_services.emitter.exports.typescript import TypeScript
from appwalker_services.emitter.scenarios import file_name


def export_files(scenario: Scenario) -> dict[str, str]:
    """Each file's text by its name."""
    name = file_name(scenario.name) or "scenario"
    scenario = scenario.model_copy(update={"name": name})
    return {
        f"{name}.json": scenario.model_dump_json(indent=2, exclude_none=True) + "\n",
        f"test_{name}.py": playwright_test(scenario, Python()),
        f"{name}.spec.ts": playwright_test(scenario, TypeScript()),
        f"{name}.maestro.yaml": maestro_flow(scenario),
    }
