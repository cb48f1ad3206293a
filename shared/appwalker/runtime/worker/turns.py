"""Lets an item have its worker to itself.

An item that kills its worker takes down whatever runs beside it, and each death counts against them all.
So every item makes its last attempts alone, and only the guilty one is given up.
"""

import contextlib
import threading
from collections.abc import Iterator


class Turns:
    def __init__(self) -> None:
        self._entry = threading.Lock()
        self._inside = 0
        self._left = threading.Condition()

    @contextlib.contextmanager
    def take(self, *, alone: bool) -> Iterator[None]:
        if alone:
            with self._entry:
                with self._left:
                    self._left.wait_for(lambda: not self._inside)
                yield
            return
        with self._entry, self._left:
            self._inside += 1
        try:
            yield
        finally:
            with self._left:
                self._inside -= 1
                self._left.notify_all()
