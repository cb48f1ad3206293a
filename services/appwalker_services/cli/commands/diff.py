"""Compare two walks. Exit 0 for pass, 1 for fail, 2 for inconclusive."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from appwalker_services.cli.parameters import WALK_OR_BASELINE, JsonFlag, argument, choice, flag
from appwalker_services.cli.terminal import print_json, say


def command(
    base: Annotated[str, argument("BASE", WALK_OR_BASELINE)],
    new: Annotated[str, argument("NEW", WALK_OR_BASELINE)],
    fail_on: Annotated[str | None, flag("--fail-on SEVERITY", "Default: the new walk's.", "fail_on")] = None,
    out: Annotated[Path | None, flag("--out DIR", "Write the reports here.")] = None,
    json: JsonFlag = False,
) -> int:
    from appwalker.records.walk import Walk
    from appwalker.releases.diffing import diff_of
    from appwalker.views.outcome import SIGNAL_STATUS
    from appwalker_services.cli import history, out_folder, summary

    fail_on = fail_on and choice("--fail-on", fail_on, "blocker", "major", "minor", "never")
    before, after = history.walk_or_baseline(base), history.walk_or_baseline(new)
    if isinstance(after, Walk):
        after = history.findings(after.owner).current(after)
    result = diff_of(before, after, fail_on)
    if out:
        from appwalker.releases.formats.outputs import ci_files, diff_files

        readers = _reader(Path(base), before.walk_id), _reader(Path(new), after.walk_id)
        files = diff_files(result, after, *readers) | ci_files(after, result, fail_on)
        with out_folder.claim(out) as folder:
            folder.refuse_foreign(files)
            folder.write(files.items(), remove_stale=False)
    if json:
        print_json(result)
    else:
        for line in summary.diff_summary(result):
            say(*line)
    if out:
        say(("Report: ", "bold"), str(out / "diff.html"), stderr=json)
    return SIGNAL_STATUS[result.signal]


def _reader(path: Path, walk_id: str | None) -> Callable[[str], bytes | None]:
    """Screenshots lie beside a walk.json, or else in the store."""
    from appwalker.releases.formats.outputs import stored_files
    from appwalker.storage.stores import is_key
    from appwalker_services.cli.history import archive

    stored, folder = stored_files(archive().store, walk_id), path if path.is_dir() else path.parent

    def read(name: str) -> bytes | None:
        is_here = path.exists() and is_key(name) and (folder / name).is_file()
        return (folder / name).read_bytes() if is_here else stored(name)

    return read
