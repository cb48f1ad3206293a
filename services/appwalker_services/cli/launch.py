"""The program's first lines. They load nothing, so that a Ctrl-C is met from the start."""

import os
import signal
import sys
from typing import NoReturn

INTERRUPTED = 130


def main() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, leave)
    from appwalker_services.cli import main as program

    program.main()


def leave(*_: object) -> NoReturn:
    """Browsers and Redis end with this process."""
    try:
        os.write(sys.stderr.fileno(), b"appwalker: interrupted\n")
    finally:
        os._exit(INTERRUPTED)
