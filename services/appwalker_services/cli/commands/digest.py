"""Print what is new since the last digest, as Markdown."""

from typing import Annotated

from appwalker_services.cli.parameters import AppFlag, JsonFlag, OwnerFlag, flag
from appwalker_services.cli.terminal import note, print_json


def command(
    app: AppFlag = None,
    webhook: Annotated[
        str | None, flag("--webhook URL", "Post it here. Default: APPWALKER_DIGEST_WEBHOOK.")
    ] = None,
    peek: Annotated[bool, flag("--peek", "Only show it: send nothing, and leave it new.")] = False,
    owner: OwnerFlag = "local",
    json: JsonFlag = False,
) -> None:
    from appwalker.settings import load_settings
    from appwalker_services.cli.history import findings

    configured = load_settings().digest_webhook
    url = webhook or (configured.get_secret_value() if configured else None)
    made = findings(owner).digest(app, webhook=None if peek else url, peek=peek)
    if json:
        print_json(made)
    else:
        print(made.markdown, end="")
    if made.sent:
        note("Sent it to the webhook.")
