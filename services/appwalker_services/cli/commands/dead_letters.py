"""List the JSON jobs that were refused, with the reasons."""

from typing import Annotated

from appwalker_services.cli.parameters import JsonFlag, flag
from appwalker_services.cli.terminal import clipped, counted, local_time, note, print_json, say

_Clear = Annotated[bool, flag("--clear", "Forget them once they are listed.")]


def command(clear: _Clear = False, json: JsonFlag = False) -> None:
    from appwalker.client import Client

    with Client.of() as client:
        letters = client.inbox.dead_letters(clear=clear)
    if json:
        print_json(letters)
        return
    for letter in letters:
        say((local_time(letter.refused_at), "dim"), "  ", (letter.reason, "bold"))
        say("    ", clipped(letter.job, 300))
    note(counted(len(letters), "dead letter") + (" cleared." if clear else "."))
