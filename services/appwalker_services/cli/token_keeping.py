"""`token`: it needs only the store, so it works whether or not a gateway runs."""

from appwalker.errors import AppWalkerError
from appwalker.settings import load_settings
from appwalker.storage.stores import open_store
from appwalker_services.cli.terminal import counted, print_json, say
from appwalker_services.gateway.tokens import Tokens


def create(user: str, *, admin: bool) -> int:
    print(_tokens().create(user, admin=admin))
    return 0


def show(*, as_json: bool) -> int:
    tokens = _tokens().all()
    if as_json:
        print_json([token.model_dump(mode="json", exclude={"sha256", "format_version"}) for token in tokens])
        return 0
    for token in tokens:
        say(
            f"{token.token_id}  {token.created_at:%Y-%m-%d}  {token.user}{'  (admin)' if token.admin else ''}"
        )
    if not tokens:
        say("There are no tokens; `appwalker token create USER` makes one.")
    return 0


def revoke(which: str) -> int:
    tokens = _tokens()
    one = tokens.find(which.strip()) or tokens.get(which)
    doomed = [one] if one else [token for token in tokens.all() if token.user == which]
    if not doomed:
        raise AppWalkerError("That is no token, token id or user with a token; see `appwalker token list`.")
    for token in doomed:
        tokens.revoke(token)
    say(f"Revoked {counted(len(doomed), 'token')} of {doomed[0].user}.")
    return 0


def _tokens() -> Tokens:
    store = open_store(load_settings())
    store.check()
    return Tokens(store)
