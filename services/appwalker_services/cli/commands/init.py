"""Write a commented appwalker.toml."""

from importlib.resources import files

from appwalker.errors import AppWalkerError
from appwalker_services.cli.terminal import say


def command() -> None:
    from appwalker_services.cli.config_file import DEFAULT_PATH

    try:
        with DEFAULT_PATH.open("xb") as file:
            file.write((files("appwalker_services.cli") / "template.toml").read_bytes())
    except FileExistsError:
        raise AppWalkerError(f"{DEFAULT_PATH} already exists, and was left as it is") from None
    except OSError as error:
        raise AppWalkerError(f"cannot write {DEFAULT_PATH}: {error.strerror}") from None
    say(f"Wrote {DEFAULT_PATH}. Every line in it is a comment until you change it.")
