"""Show each check's precision, switch one for an app, or list those installed."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated

from appwalker.errors import AppWalkerError
from appwalker_services.cli.parameters import AppFlag, JsonFlag, OwnerFlag, flag
from appwalker_services.cli.terminal import clipped, note, print_json, table

if TYPE_CHECKING:
    from appwalker.records.history import Precision


def command(
    app: AppFlag = None,
    on: Annotated[str | None, flag("--on CHECK", "Switch a check on again.")] = None,
    off: Annotated[str | None, flag("--off CHECK", "Switch a check off.")] = None,
    installed: Annotated[
        bool, flag("--installed", "List the checks and experiments on this machine.")
    ] = False,
    owner: OwnerFlag = "local",
    json: JsonFlag = False,
) -> None:
    from appwalker_services.cli import history

    if installed:
        _list_installed(json)
        return
    findings = history.findings(owner)
    if on and off:
        raise AppWalkerError("give --on or --off, not both")
    if check := on or off:
        by_app = findings.precision(app)
        apps = [name for name, rows in by_app.items() if app or check in (row.check for row in rows)]
        if len(apps) != 1:
            raise AppWalkerError(f"the check {check!r} has reported on {len(apps)} apps; name one with --app")
        findings.switch(apps[0], check, on=bool(on))
    by_app = findings.precision(app)
    if json:
        print_json(by_app)
    else:
        heading = ("APP", "CHECK", "REAL", "FALSE", "DUPLICATE", "PRECISION", "STATE")
        table(heading, (_row(name, row) for name, rows in by_app.items() for row in rows))


def _list_installed(as_json: bool) -> None:
    from appwalker_services.diagnostics.registry import discover

    registry = discover()
    kinds: dict[str, Mapping[str, object]] = {"check": registry.checks, "experiment": registry.experiments}
    rows = [
        {"name": name, "kind": kind, "about": registry.about_all[name]}
        for kind, members in kinds.items()
        for name in members
    ]
    for line in registry.notes:
        note(line)
    if as_json:
        print_json(rows)
    else:
        table(
            ("NAME", "KIND", "ABOUT"),
            ((row["name"], row["kind"], clipped(row["about"], 110)) for row in rows),
        )


def _row(app: str, row: "Precision") -> tuple[str, ...]:
    counts = map(str, (row.real, row.false, row.duplicates))
    share = "-" if row.precision is None else f"{row.precision:.0%}"
    return (clipped(app, 40), row.check, *counts, share, "on" if row.enabled else f"off: {row.reason}")
