"""Write a walk's findings, or a scenario's file, as pytest, Playwright and Maestro tests."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from appwalker.errors import AppWalkerError
from appwalker_services.cli.parameters import WalkArgument, argument, flag
from appwalker_services.cli.terminal import note, say

if TYPE_CHECKING:
    from appwalker.records.scenario import Scenario

_Findings = Annotated[
    list[str] | None, argument("FINDING", "Finding ids. Default: every finding that has a scenario.")
]
_Out = Annotated[Path, flag("--out DIR", "Where the tests go.", "export_out")]


def command(walk: WalkArgument, findings: _Findings = None, out: _Out = Path("appwalker-tests")) -> None:
    from appwalker_services.cli import out_folder
    from appwalker_services.emitter.exports import export_files

    scenarios = _scenarios(walk, findings or [])
    if not scenarios:
        note("The walk has no blocker or major. For another finding, give its id from `appwalker show`.")
        return
    files = {name: text.encode() for scenario in scenarios for name, text in export_files(scenario).items()}
    with out_folder.claim(out) as folder:
        folder.refuse_foreign(name for name, data in files.items() if not _holds(out / name, data))
        folder.write(files.items(), remove_stale=False)
    for name in files:
        say(str(out / name))


def _scenarios(reference: str, ids: list[str]) -> "list[Scenario]":
    """Of a walk, or the one in a scenario's file, as a ticket or a report carries it."""
    from appwalker.storage.scenario_files import load_scenarios
    from appwalker_services.cli import history

    try:
        walk = history.finished_walk(reference)
    except AppWalkerError:
        if Path(reference).is_file() and Path(reference).name != "walk.json":
            return load_scenarios(reference)
        raise
    saved = [each.finding_id for each in walk.findings if each.scenario_id]
    saved += [each.scenario_id for each in walk.missions if each.scenario_id]
    saved += [each.scenario_id for each in walk.expectations if each.scenario_id and not each.finding_id]
    return history.scenarios_of(walk, ids or saved)


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data
