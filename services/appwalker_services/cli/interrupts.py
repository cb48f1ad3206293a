"""Ctrl-C, SIGTERM and a closed terminal: the first asks for an orderly end, and a second leaves at once."""

import contextlib
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from typing import NoReturn

INTERRUPTED = 130
ECHO_S = 0.2
"""A launcher such as make or uv passes on a signal that the terminal has already delivered."""

_SHOW_CURSOR = b"\x1b[?25h\n"


def on_signals(handler: Callable[..., object]) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, handler)


def leave(*_: object) -> NoReturn:
    """At once, with one line. Browsers and Redis end with this process."""
    try:
        os.write(2, b"appwalker: interrupted\n")
    finally:
        os._exit(INTERRUPTED)


@contextlib.contextmanager
def interruption() -> Iterator[threading.Event]:
    """Gives an event that the first signal sets."""
    asked = threading.Event()
    arrivals: list[float] = []

    def handle(*_: object) -> None:
        arrivals.append(time.monotonic())
        if len(arrivals) == 1:
            asked.set()
        elif arrivals[-1] - arrivals[0] > ECHO_S:
            if os.isatty(2):
                os.write(2, _SHOW_CURSOR)
            os._exit(INTERRUPTED)  # browsers and Redis end with this process

    # Under nohup a hang-up is ignored, and stays so.
    hang_up = [] if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN else [signal.SIGHUP]
    previous = {number: signal.signal(number, handle) for number in (signal.SIGINT, signal.SIGTERM, *hang_up)}
    try:
        yield asked
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
