"""`serve` and `token`, as --help shows them. `serving` and `token_keeping` do their work."""

from typing import Annotated

import typer

_PANEL = "Server"


def serve(
    port: Annotated[
        int,
        typer.Option(metavar="N", min=0, max=65535, envvar="APPWALKER_PORT", help="0 picks a free one."),
    ] = 8750,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", envvar="APPWALKER_HOST", help="0.0.0.0 serves other machines.")
    ] = "127.0.0.1",
) -> int:
    """Serve the REST API, MCP and the dashboard: on their own, or as the fleet's gateway."""
    from appwalker_services.cli import serving

    return serving.serve(host, port)


def create_token(
    user: Annotated[str, typer.Argument(metavar="USER")],
    admin: Annotated[
        bool, typer.Option("--admin", help="It sees all records, and may act as anyone.")
    ] = False,
) -> int:
    """Make a token, and print it this once."""
    from appwalker_services.cli import token_keeping

    return token_keeping.create(user, admin=admin)


def list_tokens(
    json: Annotated[bool, typer.Option("--json", help="Print only JSON on stdout.")] = False,
) -> int:
    """List the tokens' ids and users."""
    from appwalker_services.cli import token_keeping

    return token_keeping.show(as_json=json)


def revoke_token(
    which: Annotated[
        str, typer.Argument(metavar="TOKEN|ID|USER", help="A user's name revokes all of theirs.")
    ],
) -> int:
    """Revoke a token, and sign out the browsers that used it."""
    from appwalker_services.cli import token_keeping

    return token_keeping.revoke(which)


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel=_PANEL)(serve)
    token = typer.Typer(help="Create, list and revoke the server's access tokens.")
    token.command("create")(create_token)
    token.command("list")(list_tokens)
    token.command("revoke")(revoke_token)
    app.add_typer(token, name="token", rich_help_panel=_PANEL)
