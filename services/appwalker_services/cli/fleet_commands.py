"""The commands for looking after a fleet, as --help shows them. `upkeep` does their work."""

from typing import Annotated

import typer

from appwalker_services.cli.layers import with_options
from appwalker_services.cli.options import Group, Options, variable_of

_PANEL = "Fleet"
_Json = Annotated[
    bool,
    typer.Option("--json", help="Print only JSON on stdout.", envvar=variable_of("json"), show_envvar=False),
]
_Owner = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The profile's owner.", envvar=variable_of("owner"), show_envvar=False),
]


def testers(json: _Json = False) -> int:
    """List the fleet's testers."""
    from appwalker_services.cli import upkeep

    return upkeep.testers(as_json=json)


def dead_letters(
    clear: Annotated[bool, typer.Option("--clear", help="Forget them once they are listed.")] = False,
    json: _Json = False,
) -> int:
    """List the JSON jobs that were refused, with the reasons."""
    from appwalker_services.cli import upkeep

    return upkeep.dead_letters(clear=clear, as_json=json)


def reindex() -> int:
    """Rebuild Redis's list of walks from the object store."""
    from appwalker_services.cli import upkeep

    return upkeep.reindex()


def prune(
    older_than: Annotated[str, typer.Option(metavar="AGE", help="Like 12h, 30d or 8w.")] = "30d",
    app: Annotated[str | None, typer.Option(metavar="NAME", help="Only this app's walks.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would go.")] = False,
    json: _Json = False,
) -> int:
    """Remove old walks. Baselines and running walks stay."""
    from appwalker_services.cli import upkeep

    return upkeep.prune(older_than, app, dry_run=dry_run, as_json=json)


@with_options(Group.APP, Group.LOGIN, url=True)
def save_profile(options: Options) -> int:
    """Encrypt a login and store it, under the app's name or --profile."""
    from appwalker_services.cli import upkeep

    return upkeep.save_profile(options)


def list_profiles(owner: _Owner = None, json: _Json = False) -> int:
    """List stored logins, without their secrets."""
    from appwalker_services.cli import upkeep

    return upkeep.list_profiles(owner, as_json=json)


def delete_profile(name: Annotated[str, typer.Argument(metavar="NAME")], owner: _Owner = None) -> int:
    """Delete a stored login."""
    from appwalker_services.cli import upkeep

    return upkeep.delete_profile(name, owner)


def register(app: typer.Typer) -> None:
    for command in (testers, dead_letters, reindex, prune):
        app.command(rich_help_panel=_PANEL)(command)
    profile = typer.Typer(help="Save, list and delete encrypted logins.")
    profile.command("save")(save_profile)
    profile.command("list")(list_profiles)
    profile.command("delete")(delete_profile)
    app.add_typer(profile, name="profile", rich_help_panel=_PANEL)
