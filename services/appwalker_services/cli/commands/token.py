"""Create, list and revoke the server's access tokens."""

from typing import TYPE_CHECKING, Annotated

import typer

from appwalker.errors import AppWalkerError
from appwalker_services.cli.parameters import argument, flag
from appwalker_services.cli.terminal import counted, print_json, say

if TYPE_CHECKING:
    from appwalker_services.gateway.tokens import Tokens

_Admin = Annotated[bool, flag("--admin", "It sees all records, and may act as anyone.")]
_Which = Annotated[str, argument("TOKEN|ID|USER", "A user's name revokes all of theirs.")]

command = typer.Typer()


@command.command("create")
def create_token(user: Annotated[str, argument("USER")], admin: _Admin = False) -> None:
    """Make a token, and print it this once."""
    print(_tokens().create(user, admin=admin))


@command.command("list")
def list_tokens(json: Annotated[bool, flag("--json", "Print only JSON on stdout.")] = False) -> None:
    """List the tokens' ids and users."""
    tokens = _tokens().all()
    if json:
        print_json(tokens, exclude={"sha256", "format_version"})
        return
    for token in tokens:
        say(f"{token.token_id}  {token.created_at:%Y-%m-%d}  {token.user}{'  (admin)' * token.admin}")
    if not tokens:
        say("There are no tokens; `appwalker token create USER` makes one.")


@command.command("revoke")
def revoke_token(which: _Which) -> None:
    """Revoke a token, and sign out the browsers that used it."""
    tokens = _tokens()
    one = tokens.find(which.strip()) or tokens.get(which)
    doomed = [one] if one else [token for token in tokens.all() if token.user == which]
    if not doomed:
        raise AppWalkerError("That is no token, token id or user with a token; see `appwalker token list`.")
    for token in doomed:
        tokens.revoke(token)
    say(f"Revoked {counted(len(doomed), 'token')} of {doomed[0].user}.")


def _tokens() -> "Tokens":
    """They are in the store, so no gateway has to run."""
    from appwalker_services.cli.history import checked_store
    from appwalker_services.gateway.tokens import Tokens

    return Tokens(checked_store())
