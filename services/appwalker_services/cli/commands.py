"""The commands as --help shows them. Each imports its work only when it runs, to keep start-up quick."""

from pathlib import Path
from typing import Annotated, Any

import typer

from appwalker_services.cli.layers import with_options
from appwalker_services.cli.options import Group, Options, variable_of
from appwalker_services.cli.terminal import say

_IN_A_BROWSER = (Group.SCOPE, Group.LEASH, Group.LOGIN, Group.BROWSER, Group.OUTPUT)
_WALKING = (Group.APP, Group.EXPLORING, Group.RESULTS, *_IN_A_BROWSER)


def _own(flag: str, help: str, *, variable: str | None = None, **more: Any) -> Any:
    """An option that only one command has."""
    envvar = variable_of(variable or flag.removeprefix("--").replace("-", "_"))
    return typer.Option(flag, help=help, envvar=envvar, show_envvar=False, **more)


_Walk = Annotated[str, typer.Argument(metavar="WALK", help="A walk's id, the start of it, or its folder.")]
_Json = Annotated[bool, _own("--json", "Print only JSON on stdout.")]


@with_options(*_WALKING, url=True)
def walk(options: Options) -> int:
    """Explore an app, prove its bugs, and write a report."""
    from appwalker_services.cli import walking

    return walking.walk(options)


@with_options(*_WALKING, url=True)
def submit(
    options: Options,
    walk_id: Annotated[
        str | None, _own("--id", "The walk's id. Submitting it twice starts one walk.", metavar="ID")
    ] = None,
    wait: Annotated[bool, _own("--wait", "Follow the walk to its end.")] = False,
) -> int:
    """Hand a walk to the fleet and print its id."""
    from appwalker_services.cli import walking

    return walking.submit(options, walk_id, wait=wait)


@with_options(Group.REPLAY, *_IN_A_BROWSER)
def replay(
    options: Options,
    scenario: Annotated[
        str, typer.Argument(metavar="SCENARIO", help="A scenario's id, file or folder, or a finding's id.")
    ],
    walk: Annotated[str | None, _own("--walk", "The walk that holds the finding.", metavar="WALK")] = None,
) -> int:
    """Run scenarios. They fail while their bugs are there."""
    from appwalker_services.cli import replaying

    return replaying.replay(scenario, walk, options)


@with_options(*_IN_A_BROWSER, url=True)
def walkthrough(
    options: Options,
    folder: Annotated[
        Path | None, _own("--folder", "The form's source, to read its rules.", metavar="DIR")
    ] = None,
    entry: Annotated[Path | None, _own("--entry", "The page's file in --folder.", metavar="FILE")] = None,
    form: Annotated[
        str,
        _own(
            "--form",
            "A part of the form's heading or button. Default: the main form.",
            metavar="TEXT",
            show_default=False,
        ),
    ] = "",
    value: Annotated[
        list[str] | None,
        _own("--value", "A field's value, by its name or label. Repeatable.", metavar="FIELD=TEXT"),
    ] = None,
    expect: Annotated[
        str,
        _own(
            "--expect", "What the page says once it has taken the form.", metavar="TEXT", show_default=False
        ),
    ] = "",
    retries: Annotated[
        int, _own("--retries", "Corrections for each page of the form.", min=0, max=20, metavar="N")
    ] = 3,
    negative: Annotated[
        bool, _own("--negative", "Check that each rule rejects a value that breaks it.")
    ] = False,
    analyze_only: Annotated[
        bool, _own("--analyze-only", "Print the fields, rules and inputs; submit nothing.")
    ] = False,
    out: Annotated[
        Path | None,
        _own("--out", "Default: a new folder in appwalker-out/.", variable="walkthrough_out", metavar="DIR"),
    ] = None,
) -> int:
    """Fill in one form, correct it until it is accepted, and write a report and a trace."""
    from appwalker_services.cli import walkthrough as command

    flags = command.Flags(folder, entry, form, value or [], retries, negative, analyze_only, out, expect)
    return command.walk_through(options, flags)


def export(
    walk: _Walk,
    findings: Annotated[
        list[str] | None,
        typer.Argument(metavar="FINDING", help="Finding ids. Default: every finding that has a scenario."),
    ] = None,
    out: Annotated[Path, _own("--out", "Where the tests go.", variable="export_out", metavar="DIR")] = Path(
        "appwalker-tests"
    ),
) -> int:
    """Write findings as pytest, Playwright and Maestro tests."""
    from appwalker_services.cli import exporting

    return exporting.export(walk, findings or [], out)


@with_options(Group.EXPLORING, Group.BROWSER, Group.RESULTS, Group.OUTPUT, config=False)
def demo(
    options: Options,
    score: Annotated[bool, _own("--score", "Hold the findings against the planted bugs.")] = False,
    fixed: Annotated[bool, _own("--fixed", "Use the garden with every bug fixed.")] = False,
    serve: Annotated[bool, _own("--serve", "Only serve the garden, until Ctrl-C.")] = False,
    port: Annotated[
        int,
        _own("--port", "The garden's port. 0 picks a free one.", variable="demo_port", min=0, max=65535),
    ] = 0,
) -> int:
    """Walk the garden, a small app with planted bugs."""
    from appwalker_services.cli import demonstration

    if serve:
        return demonstration.serve_garden(fixed=fixed, port=port, scored=score)
    return demonstration.walk_garden(options, fixed=fixed, port=port, scored=score)


def login(
    url: Annotated[str, typer.Argument(metavar="URL", help="The app, or its login page.")],
    out: Annotated[Path, _own("--out", "Where the login goes.", variable="login_out", metavar="FILE")] = Path(
        "appwalker-session.json"
    ),
) -> int:
    """Log in by hand in a browser, and save the login for --session."""
    from appwalker_services.cli import saving_login

    return saving_login.login(url, out)


def list_walks(
    app: Annotated[str | None, _own("--app", "Only this app's walks.", metavar="NAME")] = None,
    status: Annotated[
        str | None, _own("--status", "Only running, completed, stopped or error.", metavar="STATUS")
    ] = None,
    limit: Annotated[int, _own("--limit", "The most walks to list.", min=1, metavar="N")] = 20,
    json: _Json = False,
) -> int:
    """List walks, the newest first."""
    from appwalker_services.cli import history

    return history.list_walks(app, status, limit, as_json=json)


def show(walk: _Walk, json: _Json = False) -> int:
    """Show a walk's findings, or its progress while it runs."""
    from appwalker_services.cli import history

    return history.show(walk, as_json=json)


def stop(walk: _Walk) -> int:
    """End a running walk. It still writes its report."""
    from appwalker_services.cli import history

    return history.stop(walk)


def init() -> int:
    """Write a commented appwalker.toml."""
    from appwalker_services.cli.config_file import DEFAULT_PATH, write_template

    write_template(DEFAULT_PATH)
    say(f"Wrote {DEFAULT_PATH}. Every line in it is a comment until you change it.")
    return 0


def doctor(json: _Json = False) -> int:
    """Say what App Walker finds on this machine, and what is missing."""
    from appwalker_services.cli import checkup

    return checkup.doctor(as_json=json)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        say(f"appwalker {version('appwalker')}")
        raise typer.Exit


def _program(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Holds the options that come before a command."""


def register(app: typer.Typer) -> None:
    app.callback(help=app.info.help)(_program)
    for command in (walk, walkthrough, replay, export, demo, login, submit, show, stop, init, doctor):
        app.command()(command)
    app.command("list")(list_walks)
