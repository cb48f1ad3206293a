"""`python -m appwalker_services.garden [--port N] [--fixed]` serves the garden until Ctrl-C."""

import argparse
import contextlib
import threading

from appwalker.errors import AppWalkerError
from appwalker_services.garden.server import serve


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m appwalker_services.garden", description="Serve a small app with known bugs."
    )
    parser.add_argument("--port", type=int, default=0, help="the port on 127.0.0.1 (default: a free one)")
    parser.add_argument("--fixed", action="store_true", help="fix every bug")
    options = parser.parse_args()
    try:
        with contextlib.suppress(KeyboardInterrupt), serve(options.fixed, options.port) as garden:
            print(garden.url, flush=True)
            threading.Event().wait()
    except AppWalkerError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
