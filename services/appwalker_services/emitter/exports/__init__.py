"""A scenario as files that other tools run."""

from appwalker.records.scenario import Scenario


def export_files(scenario: Scenario) -> dict[str, str]:
    """Each file's text by its name."""
    return {f"{scenario.name}.json": scenario.model_dump_json(indent=2) + "\n"}
