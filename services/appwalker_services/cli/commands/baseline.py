"""Set, get, list or clear what `walk --baseline` compares with."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from appwalker.errors import AppWalkerError
from appwalker_services.cli.parameters import WALK_OR_BASELINE, AppFlag, JsonFlag, OwnerFlag, argument, flag
from appwalker_services.cli.terminal import clipped, counted, local_time, note, print_json, say, table

if TYPE_CHECKING:
    from appwalker.records.baseline import Baseline
    from appwalker.releases.pins import Pins

_File = Annotated[Path | None, flag("--file --out FILE", "Write it as a small file to commit.")]

command = typer.Typer()


@command.command("set")
def set_baseline(
    walk: Annotated[str, argument("WALK", WALK_OR_BASELINE)],
    app: AppFlag = None,
    notes: Annotated[str, flag("--notes TEXT", "Why this walk.")] = "",
    important: Annotated[
        list[str] | None, flag("--important SCENARIO", "A scenario that must pass: its id, file or folder.")
    ] = None,
    file: _File = None,
    owner: OwnerFlag = "local",
    json: JsonFlag = False,
) -> None:
    """Make a walk its app's baseline."""
    from appwalker.storage.scenario_files import load_scenarios
    from appwalker_services.cli.history import archive, find_baseline, is_path

    baseline = find_baseline(walk)
    for one in important or []:
        baseline.scenarios += load_scenarios(one) if is_path(one) else [archive().scenario(one)]
    _check_replaceable(file)
    if baseline.status == "stopped":
        note("That walk was stopped early, so what it did not reach will count as new.")
    _show(_pins(owner).set(baseline, app, notes), file, as_json=json)


@command.command("get")
def get_baseline(
    name: Annotated[str | None, argument("APP", "Default: the only one there is.")] = None,
    app: AppFlag = None,
    file: _File = None,
    owner: OwnerFlag = "local",
    json: JsonFlag = False,
) -> None:
    """Show an app's baseline."""
    found = [_pins(owner).get(app)] if (app := name or app) else _pins(owner).all()
    if len(found) != 1:
        apps = counted(len(found), "app")
        raise AppWalkerError(f"{apps} have a baseline; name one from `appwalker baseline list`")
    _check_replaceable(file)
    _show(found[0], file, as_json=json)


@command.command("list")
def list_baselines(owner: OwnerFlag = "local", json: JsonFlag = False) -> None:
    """List the baselines."""
    found = _pins(owner).all()
    if json:
        print_json(found, include={"app_name", "app_url", "walk_id", "set_at", "notes"})
    else:
        empty = "There is no baseline yet. `appwalker baseline set WALK` sets one."
        table(("APP", "WALK", "SET", "SCREENS", "FINDINGS", "NOTES"), map(_row, found), empty)


@command.command("clear")
def clear_baseline(
    name: Annotated[str | None, argument("APP")] = None, app: AppFlag = None, owner: OwnerFlag = "local"
) -> None:
    """Remove an app's baseline. Its walk stays."""
    if not (app := name or app):
        raise AppWalkerError("name the app whose baseline to clear; `appwalker baseline list` shows them")
    _pins(owner).clear(app)
    say(f"Cleared the baseline of {app}. Its walk stays.")


def _pins(owner: str) -> "Pins":
    from appwalker.releases.pins import Pins
    from appwalker_services.cli.history import archive

    return Pins(archive().store, owner)


def _check_replaceable(file: Path | None) -> None:
    from appwalker.records.baseline import Baseline
    from appwalker.releases.baselines import read_file

    if file and file.is_dir():
        raise AppWalkerError(f"--file: {file} is a folder")
    if file and file.exists() and file.stat().st_size:
        with suppress(AppWalkerError):
            if isinstance(read_file(file), Baseline):
                return
        raise AppWalkerError(f"--file: {file} is in the way, and is no baseline that can be read; move it")


def _show(baseline: "Baseline", file: Path | None, *, as_json: bool) -> None:
    from appwalker.releases.baselines import file_text
    from appwalker_services.cli.out_folder import replace_file

    if file:
        replace_file(file, file_text(baseline).encode())
    if as_json:
        print_json(baseline)
        return
    screens, findings = counted(len(baseline.screens), "screen"), counted(len(baseline.findings), "finding")
    scenarios = counted(len(baseline.scenarios), "important scenario")
    source = f"walk {baseline.walk_id}" if baseline.walk_id else "from a file"
    say(f"The baseline of {baseline.app_name} is {source}: {screens}, {findings}, {scenarios}.")
    for line in filter(None, (baseline.notes, file and f"Wrote {file}.")):
        say(str(line))


def _row(one: "Baseline") -> tuple[str, ...]:
    when = local_time(one.set_at) if one.set_at else "-"
    counts = str(len(one.screens)), str(len(one.findings))
    return (clipped(one.app_name, 60), one.walk_id or "(a file)", when, *counts, clipped(one.notes, 40))
