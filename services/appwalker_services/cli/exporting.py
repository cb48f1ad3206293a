"""`export`: findings as tests that need no App Walker."""

from pathlib import Path

from appwalker.errors import AppWalkerError
from appwalker.records.finding import Finding
from appwalker.records.scenario import Scenario
from appwalker.records.walk import Walk
from appwalker.settings import load_settings
from appwalker_services.cli.history import finished_walk
from appwalker_services.cli.out_folder import claim
from appwalker_services.cli.terminal import note, say


def export(reference: str, finding_ids: list[str], folder: Path) -> int:
    from appwalker_services.emitter.exports import export_files

    walk = finished_walk(reference, load_settings())
    saved = [each.finding_id for each in walk.findings if each.scenario_id]
    saved += [each.scenario_id for each in walk.missions if each.scenario_id]
    scenarios = scenarios_of(walk, finding_ids or saved)
    if not scenarios:
        note("The walk has no blocker or major. For another finding, give its id from `appwalker show`.")
        return 0
    files = {name: text.encode() for scenario in scenarios for name, text in export_files(scenario).items()}
    with claim(folder) as out:
        out.refuse_foreign(name for name, data in files.items() if not _holds(folder / name, data))
        out.write(files.items(), remove_stale=False)
    for name in files:
        say(str(folder / name))
    return 0


def scenarios_of(walk: Walk, finding_ids: list[str]) -> list[Scenario]:
    from appwalker_services.emitter.scenarios import scenario_for, scenario_of_mission

    finished = [each for each in walk.missions if each.outcome == "finished"]
    missions = {name: each for each in finished for name in (each.name, each.scenario_id)}
    return [
        scenario_of_mission(walk, missions[name])
        if name in missions
        else scenario_for(walk, _finding(walk, name))
        for name in finding_ids
    ]


def _finding(walk: Walk, start: str) -> Finding:
    found = [each for each in walk.findings if start in (each.finding_id, each.scenario_id)]
    found = found or [each for each in walk.findings if start and each.finding_id.startswith(start)]
    if len(found) != 1:
        cause = f"{len(found)} findings that start with" if found else "no finding"
        raise AppWalkerError(f"walk {walk.walk_id} has {cause} {start!r}; `appwalker show` lists the ids")
    return found[0]


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data
