"""Rebuild Redis's list of walks from the object store."""

from appwalker_services.cli.terminal import counted, say


def command() -> None:
    from appwalker.client import Client

    with Client.of() as client:
        say(f"Indexed {counted(client.reindex(), 'walk')}.")
