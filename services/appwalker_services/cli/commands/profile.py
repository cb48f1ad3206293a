"""Save, list and delete encrypted logins."""

from typing import TYPE_CHECKING, Annotated

import typer

from appwalker.errors import AppWalkerError
from appwalker_services.cli.layers import with_options
from appwalker_services.cli.options import Group, Options
from appwalker_services.cli.parameters import JsonFlag, argument, flag
from appwalker_services.cli.terminal import local_time, print_json, say, table

if TYPE_CHECKING:
    from appwalker.storage.vault import Profiles

_Owner = Annotated[str | None, flag("--owner NAME", "The profile's owner.", "owner")]

command = typer.Typer()


@command.command("save")
@with_options(Group.APP, Group.LOGIN, url=True)
def save_profile(options: Options) -> None:
    """Encrypt a login and store it, under the app's name or --profile."""
    from appwalker.settings import load_settings
    from appwalker.storage.vault import Vault
    from appwalker.web.urls import origin_of
    from appwalker_services.cli.jobs import job_for, login_for

    if not options.url:
        raise AppWalkerError("give the app's URL, like `appwalker profile save https://app.example`")
    settings = load_settings()
    job = job_for(options.url, options, settings)
    login = login_for(options.url, options, job)
    if login is None:
        raise AppWalkerError("give a login to save: --username and APPWALKER_PASSWORD, --session or --header")
    sealed, name = Vault.of(settings).seal_login(login), job.login_profile or job.app_name
    _profiles().save(job.owner, name, origin_of(job.app_url), sealed)
    say(f"Saved the profile {name} of {job.owner}, for {origin_of(job.app_url)}.")


@command.command("list")
def list_profiles(owner: _Owner = None, json: JsonFlag = False) -> None:
    """List stored logins, without their secrets."""
    found = _profiles().all(owner)
    if json:
        print_json(found, exclude={"sealed_login", "format_version"})
    else:
        rows = [(one.owner, one.name, one.origin, local_time(one.saved_at)) for one in found]
        table(("OWNER", "NAME", "ORIGIN", "SAVED"), rows, "No login is stored.")


@command.command("delete")
def delete_profile(name: Annotated[str, argument("NAME")], owner: _Owner = None) -> None:
    """Delete a stored login."""
    owner = owner or "local"
    if not _profiles().delete(owner, name):
        raise AppWalkerError(f"{owner} has no profile {name!r}; see `appwalker profile list`")
    say(f"Deleted the profile {name} of {owner}.")


def _profiles() -> "Profiles":
    from appwalker.storage.vault import Profiles
    from appwalker_services.cli.history import checked_store

    return Profiles(checked_store())
