"""Lets browsers take turns at writing, once a write has failed on the server.

Two writes at once may fail where one would not, as on SQLite. Such a failure is the walk's own doing, and
must not happen again in the proof.
"""

import contextlib
from collections.abc import Iterator

from appwalker_services.actuator.session.acted import Acted
from appwalker_services.actuator.session.surface import Surface

_HAS_FAILED, _TURN = "a write failed", "turn to write"


@contextlib.contextmanager
def turn_to_write(surface: Surface, *, may_write: bool = True) -> Iterator[None]:
    shared = surface.work.board
    with shared.lock(_TURN) if may_write and shared.get(_HAS_FAILED) else contextlib.nullcontext():
        yield


def note_failed_write(surface: Surface, acted: Acted) -> None:
    if any(one.is_write and (one.status or 0) >= 500 and not one.injected for one in acted.evidence.requests):
        surface.work.board.set(_HAS_FAILED, "yes")
