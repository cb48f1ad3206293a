"""`diff`, `baseline`, and the baseline of `walk --baseline`."""

from collections.abc import Callable
from pathlib import Path

from appwalker.errors import AppWalkerError, NotFound
from appwalker.records.baseline import PINNED, Baseline
from appwalker.records.job import WalkJob
from appwalker.records.walk import Walk
from appwalker.releases.baselines import baseline_of, check_same_app, file_text, read_file
from appwalker.releases.diffing import diff_of
from appwalker.releases.findings import Findings
from appwalker.releases.pins import Pins
from appwalker.settings import Settings, load_settings
from appwalker.storage.archive import Archive
from appwalker.storage.scenario_files import load_scenarios
from appwalker.storage.stores import is_key
from appwalker.views.outcome import SIGNAL_STATUS
from appwalker_services.cli import parsing
from appwalker_services.cli.out_folder import claim, replace_file
from appwalker_services.cli.summary import diff_summary
from appwalker_services.cli.terminal import clipped, counted, local_time, note, print_json, say, table


def baseline_for(reference: str, job: WalkJob, settings: Settings) -> Baseline:
    archive = Archive.of(settings)
    if reference == PINNED:
        try:
            baseline = Pins(archive.store, job.owner).get(job.app_name)
        except NotFound as error:
            raise NotFound(f"{error} --app names another; `appwalker baseline list` shows them.") from None
    else:
        baseline = _as_baseline(_side(reference, archive))
    check_same_app(baseline, job.app_name, job.app_url)
    return baseline


def diff(
    base_reference: str, new_reference: str, fail_on: str | None, out: Path | None, *, as_json: bool
) -> int:
    fail_on = fail_on and choice("--fail-on", fail_on, "blocker", "major", "minor", "never")
    archive = Archive.of(load_settings())
    base, new = _side(base_reference, archive), _side(new_reference, archive)
    if isinstance(new, Walk):
        new = Findings(archive, new.owner).current(new)
    result = diff_of(base, new, fail_on)
    if out:
        from appwalker.releases.formats.outputs import ci_files, diff_files

        readers = _reader(base_reference, base.walk_id, archive), _reader(new_reference, new.walk_id, archive)
        files = diff_files(result, new, *readers) | ci_files(new, result, fail_on)
        with claim(out) as folder:
            folder.refuse_foreign(files)
            folder.write(files.items(), remove_stale=False)
    if as_json:
        print_json(result.model_dump(mode="json"))
    else:
        for line in diff_summary(result):
            say(*line)
    if out:
        say(("Report: ", "bold"), str(out / "diff.html"), stderr=as_json)
    return SIGNAL_STATUS[result.signal]


def set_baseline(
    reference: str,
    app: str | None,
    notes: str,
    important: list[str],
    file: Path | None,
    owner: str,
    *,
    as_json: bool,
) -> int:
    archive = Archive.of(load_settings())
    baseline = _as_baseline(_side(reference, archive))
    for one in important:
        baseline.scenarios += load_scenarios(one) if _is_path(one) else [archive.scenario(one)]
    if file:
        _check_replaceable(file)
    if baseline.status == "stopped":
        note("That walk was stopped early, so what it did not reach will count as new.")
    return _show(Pins(archive.store, owner).set(baseline, app, notes), file, as_json=as_json)


def get_baseline(app: str | None, file: Path | None, owner: str, *, as_json: bool) -> int:
    pins = _pins(owner)
    found = [pins.get(app)] if app else pins.all()
    if len(found) != 1:
        raise AppWalkerError(
            f"{counted(len(found), 'app')} have a baseline; name one from `appwalker baseline list`"
        )
    if file:
        _check_replaceable(file)
    return _show(found[0], file, as_json=as_json)


def list_baselines(owner: str, *, as_json: bool) -> int:
    found = _pins(owner).all()
    if as_json:
        fields = {"app_name", "app_url", "walk_id", "set_at", "notes"}
        print_json([one.model_dump(mode="json", include=fields) for one in found])
    elif found:
        table(("APP", "WALK", "SET", "SCREENS", "FINDINGS", "NOTES"), [_row(one) for one in found])
    else:
        note("There is no baseline yet. `appwalker baseline set WALK` sets one.")
    return 0


def clear_baseline(app: str | None, owner: str) -> int:
    if not app:
        raise AppWalkerError("name the app whose baseline to clear; `appwalker baseline list` shows them")
    _pins(owner).clear(app)
    say(f"Cleared the baseline of {app}. Its walk stays.")
    return 0


def choice(flag: str, value: str, *choices: str) -> str:
    try:
        return parsing.one_of(*choices)(value)
    except ValueError as error:
        raise AppWalkerError(f"{flag}: {error}") from None


def _pins(owner: str) -> Pins:
    return Pins(Archive.of(load_settings()).store, owner)


def _is_path(reference: str) -> bool:
    return bool(reference) and (
        "/" in reference or reference.lower().endswith(".json") or Path(reference).exists()
    )


def _side(reference: str, archive: Archive) -> Baseline | Walk:
    if not reference.strip():
        raise AppWalkerError("give a walk's id, an --out folder or a baseline file")
    return read_file(Path(reference)) if _is_path(reference) else archive.walk(reference)


def _as_baseline(side: Baseline | Walk) -> Baseline:
    return baseline_of(side) if isinstance(side, Walk) else side


def _reader(reference: str, walk_id: str | None, archive: Archive) -> Callable[[str], bytes | None]:
    """Screenshots lie beside a walk.json, or else in the store."""
    from appwalker.releases.formats.outputs import stored_files

    path, stored = Path(reference), stored_files(archive.store, walk_id)
    folder = path if path.is_dir() else path.parent

    def read(name: str) -> bytes | None:
        is_here = path.exists() and is_key(name) and (folder / name).is_file()
        return (folder / name).read_bytes() if is_here else stored(name)

    return read


def _check_replaceable(file: Path) -> None:
    if file.is_dir():
        raise AppWalkerError(f"--file: {file} is a folder")
    if file.exists() and file.stat().st_size and not isinstance(_read_or_none(file), Baseline):
        raise AppWalkerError(f"--file: {file} is in the way, and is no baseline that can be read; move it")


def _read_or_none(file: Path) -> Baseline | Walk | None:
    try:
        return read_file(file)
    except AppWalkerError:
        return None


def _show(baseline: Baseline, file: Path | None, *, as_json: bool) -> int:
    if file:
        replace_file(file, file_text(baseline).encode())
    if as_json:
        print_json(baseline.model_dump(mode="json"))
        return 0
    parts = (
        (baseline.screens, "screen"),
        (baseline.findings, "finding"),
        (baseline.scenarios, "important scenario"),
    )
    source = f"walk {baseline.walk_id}" if baseline.walk_id else "from a file"
    say(
        f"The baseline of {baseline.app_name} is {source}: ",
        ", ".join(counted(len(x), n) for x, n in parts),
        ".",
    )
    for line in filter(None, (baseline.notes, file and f"Wrote {file}.")):
        say(str(line))
    return 0


def _row(one: Baseline) -> tuple[str, ...]:
    when = local_time(one.set_at) if one.set_at else "-"
    counts = str(len(one.screens)), str(len(one.findings))
    return (clipped(one.app_name, 60), one.walk_id or "(a file)", when, *counts, clipped(one.notes, 40))
