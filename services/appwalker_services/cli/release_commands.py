"""The commands about releases as --help shows them. Each imports its work only when it runs."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from appwalker_services.cli.options import variable_of

_ADDRESS = re.compile(r"://|^[\w.-]+:\d+(?:/|$)")


def _option(*flags: str, help: str, metavar: str | None = None, variable: str | None = None) -> Any:
    envvar = variable_of(variable) if variable else None
    return typer.Option(*flags, help=help, metavar=metavar, envvar=envvar, show_envvar=False)


_SIDE = "A walk's id, an --out folder, or a baseline file."
_Walk = Annotated[str, typer.Argument(metavar="WALK", help="A walk's id, the start of it, or its folder.")]
_Json = Annotated[bool, _option("--json", help="Print only JSON on stdout.", variable="json")]
_App = Annotated[str | None, _option("--app", help="The app's name.", metavar="NAME", variable="app")]
_AppArgument = Annotated[str | None, typer.Argument(metavar="APP", help="Default: the only one there is.")]
_Owner = Annotated[str, _option("--owner", help="Whose records.", metavar="NAME", variable="owner")]
_File = Annotated[
    Path | None, _option("--file", "--out", help="Write it as a small file to commit.", metavar="FILE")
]
_Repo = Annotated[str | None, _option("--repo", help="Default: APPWALKER_GITHUB_REPO.", metavar="OWNER/NAME")]
_LOCAL = "local"


def with_baseline_value(arguments: Sequence[str]) -> list[str]:
    """`--baseline` may stand alone, which the parser cannot express."""
    return [
        "--baseline=pinned"
        if one == "--baseline" and (after.startswith("-") or _ADDRESS.search(after))
        else one
        for one, after in zip(arguments, [*arguments[1:], "-"], strict=False)
    ]


def diff(
    base: Annotated[str, typer.Argument(metavar="BASE", help=_SIDE)],
    new: Annotated[str, typer.Argument(metavar="NEW", help=_SIDE)],
    fail_on: Annotated[
        str | None,
        _option("--fail-on", help="Default: the new walk's.", metavar="SEVERITY", variable="fail_on"),
    ] = None,
    out: Annotated[Path | None, _option("--out", help="Write the reports here.", metavar="DIR")] = None,
    json: _Json = False,
) -> int:
    """Compare two walks. Exit 0 for pass, 1 for fail, 2 for inconclusive."""
    from appwalker_services.cli import comparing

    return comparing.diff(base, new, fail_on, out, as_json=json)


def set_baseline(
    walk: Annotated[str, typer.Argument(metavar="WALK", help=_SIDE)],
    app: _App = None,
    notes: Annotated[str, _option("--notes", help="Why this walk.", metavar="TEXT")] = "",
    important: Annotated[
        list[str] | None,
        _option("--important", help="A scenario that must pass: its id, file or folder.", metavar="SCENARIO"),
    ] = None,
    file: _File = None,
    owner: _Owner = _LOCAL,
    json: _Json = False,
) -> int:
    """Make a walk its app's baseline."""
    from appwalker_services.cli import comparing

    return comparing.set_baseline(walk, app, notes, important or [], file, owner, as_json=json)


def get_baseline(
    name: _AppArgument = None,
    app: _App = None,
    file: _File = None,
    owner: _Owner = _LOCAL,
    json: _Json = False,
) -> int:
    """Show an app's baseline."""
    from appwalker_services.cli import comparing

    return comparing.get_baseline(name or app, file, owner, as_json=json)


def list_baselines(owner: _Owner = _LOCAL, json: _Json = False) -> int:
    """List the baselines."""
    from appwalker_services.cli import comparing

    return comparing.list_baselines(owner, as_json=json)


def clear_baseline(
    name: Annotated[str | None, typer.Argument(metavar="APP")] = None,
    app: _App = None,
    owner: _Owner = _LOCAL,
) -> int:
    """Remove an app's baseline. Its walk stays."""
    from appwalker_services.cli import comparing

    return comparing.clear_baseline(name or app, owner)


def findings(app: _App = None, owner: _Owner = _LOCAL, json: _Json = False) -> int:
    """List the findings of all walks, each bug once."""
    from appwalker_services.cli import judging

    return judging.list_findings(app, owner, as_json=json)


def verdict(
    finding: Annotated[str, typer.Argument(metavar="FINDING", help="Its id, or the start of it.")],
    word: Annotated[
        str, typer.Argument(metavar="VERDICT", help="real, duplicate, not-a-bug, agent-mistake or none.")
    ],
    note: Annotated[str, _option("--note", help="Why.", metavar="TEXT")] = "",
    walk: Annotated[str | None, _option("--walk", help="A walk that has it.", metavar="WALK")] = None,
    app: _App = None,
    owner: _Owner = _LOCAL,
    json: _Json = False,
) -> int:
    """Judge a finding. Any verdict but `real` dismisses it in later walks too."""
    from appwalker_services.cli import judging

    return judging.judge(finding, word, note, walk, app, owner, as_json=json)


def checks(
    app: _App = None,
    on: Annotated[str | None, _option("--on", help="Switch a check on again.", metavar="CHECK")] = None,
    off: Annotated[str | None, _option("--off", help="Switch a check off.", metavar="CHECK")] = None,
    owner: _Owner = _LOCAL,
    json: _Json = False,
) -> int:
    """Show each check's precision, or switch one for an app."""
    from appwalker_services.cli import judging

    return judging.checks(app, on, off, owner, as_json=json)


def digest(
    app: _App = None,
    webhook: Annotated[
        str | None,
        _option("--webhook", help="Post it here. Default: APPWALKER_DIGEST_WEBHOOK.", metavar="URL"),
    ] = None,
    peek: Annotated[bool, _option("--peek", help="Only show it: send nothing, and leave it new.")] = False,
    owner: _Owner = _LOCAL,
    json: _Json = False,
) -> int:
    """Print what is new since the last digest, as Markdown."""
    from appwalker_services.cli import judging

    return judging.digest(app, webhook, owner, peek=peek, as_json=json)


def tickets(
    walk: _Walk,
    finding_ids: Annotated[
        list[str] | None, typer.Argument(metavar="FINDING", help="Default: all that are not dismissed.")
    ] = None,
    tracker: Annotated[str, _option("--tracker", help="github, jira or linear.", metavar="NAME")] = "github",
    project: Annotated[
        str | None, _option("--project", help="Jira's project key, or Linear's team id.", metavar="KEY")
    ] = None,
    min_severity: Annotated[
        str, _option("--min-severity", help="The mildest.", metavar="SEVERITY")
    ] = "minor",
    post: Annotated[
        bool, _option("--post", help="File those that were judged real on GitHub, once each.")
    ] = False,
    repo: _Repo = None,
    json: _Json = False,
) -> int:
    """Print a walk's findings as a tracker's JSON payloads. Nothing is sent without --post."""
    from appwalker_services.cli import judging

    if post:
        return judging.file_issues(walk, finding_ids or [], tracker, repo, as_json=json)
    return judging.tickets(walk, finding_ids or [], tracker, project, min_severity)


def comment(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Markdown, such as a walk's summary.md.")],
    pull_request: Annotated[int, typer.Option("--pr", help="The pull request's number.", min=1, metavar="N")],
    name: Annotated[
        str, _option("--name", help="One comment is kept for each name.", metavar="NAME")
    ] = "walk",
    repo: _Repo = None,
) -> int:
    """Write one comment on a GitHub pull request, or bring it up to date."""
    from appwalker_services.cli import judging

    return judging.comment(file, pull_request, name, repo)


def register(app: typer.Typer) -> None:
    baseline = typer.Typer(help="Set, get, list or clear what `walk --baseline` compares with.")
    commands = {"set": set_baseline, "get": get_baseline, "list": list_baselines, "clear": clear_baseline}
    for name, command in commands.items():
        baseline.command(name)(command)  # type: ignore[type-var]
    app.add_typer(baseline, name="baseline")
    for one in (diff, findings, verdict, checks, digest, tickets, comment):
        app.command()(one)
